//! Subgroup operations. A subgroup is a run of consecutive threads, and those of them take part that are active.

use super::registers::Registers;
use super::threads::Threads;
use crate::executor::program::{Instruction, SubgroupAction, evaluate};

/// What a thread gets from one that is not active. WGSL leaves that open, and a zero would let a faulty sum pass.
const INDETERMINATE: u32 = 0x7fc0_dead;

pub fn across_subgroups(
    registers: &mut Registers,
    active: &Threads,
    width: usize,
    Instruction { inputs, outputs, .. }: &Instruction,
    action: SubgroupAction,
) {
    let (value, result) = (inputs[0], outputs[0]);
    for members in active.ascending().chunk_by(|a, b| a / width == b / width) {
        let (first, rest) = (registers.get(value, members[0]), &members[1..]);
        match action {
            SubgroupAction::Ballot => {
                let mut words = [0; 4];
                for &thread in members {
                    words[thread % width / 32] |= registers.get(value, thread) << (thread % width % 32);
                }
                for (output, word) in outputs.iter().zip(words) {
                    members.iter().for_each(|&thread| registers.set(*output, thread, word));
                }
            }
            SubgroupAction::BroadcastFirst => members.iter().for_each(|&thread| registers.set(result, thread, first)),
            SubgroupAction::Shuffle(source) => members.iter().for_each(|&thread| {
                let id = evaluate(source, &[(thread % width) as u32, registers.get(inputs[1], thread)]);
                let other = (thread - thread % width).saturating_add(id as usize);
                let word = members.binary_search(&other).map_or(INDETERMINATE, |_| registers.get(value, other));
                registers.set(result, thread, word);
            }),
            SubgroupAction::Reduce(combine) => {
                let all = rest.iter().fold(first, |all, &it| evaluate(combine, &[all, registers.get(value, it)]));
                members.iter().for_each(|&thread| registers.set(result, thread, all));
            }
            SubgroupAction::Scan { combine, identity, is_inclusive } => {
                let mut before = identity;
                for &thread in members {
                    let including = evaluate(combine, &[before, registers.get(value, thread)]);
                    registers.set(result, thread, if is_inclusive { including } else { before });
                    before = including;
                }
            }
        }
    }
}
