//! Gives operands their registers. Temporaries share a few, so that a long kernel's registers stay in the cache.

use super::code::Operand;
use crate::executor::program::{Action, Instruction, Register};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Registers {
    count: u32,
    constants: FxHashMap<u32, Register>,
}

impl Registers {
    /// Gives the first of `count` consecutive ones.
    pub fn reserve(&mut self, count: u32) -> Register {
        self.count += count;
        self.count - count
    }

    /// How many there are, and which hold constants.
    pub fn finish(self) -> (u32, Vec<(Register, u32)>) {
        (self.count, self.constants.into_iter().map(|(bits, register)| (register, bits)).collect())
    }

    /// For the code of one function. No instruction's output is one of its inputs.
    pub fn assign(&mut self, code: Vec<Instruction<Operand>>) -> Vec<Instruction> {
        let mut endings = endings(&code).into_iter().peekable();
        // Temporaries are numbered in the order in which they are written.
        let (mut assigned, mut free): (Vec<Register>, Vec<Register>) = (Vec::new(), Vec::new());
        let mut finished = Vec::with_capacity(code.len());
        for (place, Instruction { action, inputs, outputs, site, cost }) in code.into_iter().enumerate() {
            for _ in outputs.iter().filter(|output| matches!(output, Operand::Temporary(_))) {
                assigned.push(free.pop().unwrap_or_else(|| self.reserve(1)));
            }
            let [inputs, outputs] = [inputs, outputs].map(|all| all.iter().map(|it| self.of(*it, &assigned)).collect());
            finished.push(Instruction { action, inputs, outputs, site, cost });
            while let Some((_, temporary)) = endings.next_if(|(end, _)| *end <= place) {
                free.push(assigned[temporary]);
            }
        }
        finished
    }

    fn of(&mut self, operand: Operand, temporaries: &[Register]) -> Register {
        match operand {
            Operand::Fixed(register) => register,
            Operand::Temporary(number) => temporaries[number as usize],
            Operand::Constant(bits) => *self.constants.entry(bits).or_insert_with(|| {
                self.count += 1;
                self.count - 1
            }),
        }
    }
}

/// For each temporary, the place of the last instruction that needs it, and its own number. They are sorted by place.
fn endings(code: &[Instruction<Operand>]) -> Vec<(usize, usize)> {
    let (mut starts, mut endings) = (Vec::new(), Vec::<(usize, usize)>::new());
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (place, instruction) in code.iter().enumerate() {
        loops.pop_if(|(_, end)| *end < place);
        if let Action::Open { length, is_loop: true } = instruction.action {
            loops.push((place, place + length));
        }
        for input in &instruction.inputs {
            if let Operand::Temporary(number) = *input {
                // A value from before a loop is needed again in the next round, so it lasts until the loop's end.
                let around = loops.iter().find(|(start, _)| *start > starts[number as usize]);
                let end = &mut endings[number as usize].0;
                *end = around.map_or(place, |(_, end)| *end).max(*end);
            }
        }
        for _ in instruction.outputs.iter().filter(|output| matches!(output, Operand::Temporary(_))) {
            endings.push((place, starts.len()));
            starts.push(place);
        }
    }
    endings.sort_unstable();
    endings
}
