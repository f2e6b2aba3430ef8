//! Steps a workgroup through its instructions.

use super::Launch;
use super::faults::{Finding, Problem};
use super::memory::Resource;
use super::subgroups::across_subgroups;
use super::workgroup::{OpenBlock, Workgroup};
use crate::error::Result;
use crate::executor::Program;
use crate::executor::program::{Action, Instruction, Spaces};

/// What decoding an instruction takes, in the units of `Instruction::cost`.
const DECODING_COST: u64 = 40;
/// This much work takes a few seconds. A limit on iterations alone would be too low for one thread that walks a large
/// array, or too high for hundreds of threads in a long loop body.
const DEFAULT_WORK_LIMIT: u64 = 1 << 33;

/// `run` returns this often, since a browser moves to a function's optimised code only when it is called again.
const INSTRUCTIONS_PER_TURN: u32 = 1 << 16;

#[derive(PartialEq, Eq)]
pub enum Pause {
    Finished,
    /// Its turn is over, or the launch has been stopped.
    Interrupted,
}

/// A workgroup during its turn.
pub struct Machine<'a> {
    pub program: &'a Program,
    pub launch: &'a mut Launch,
    pub resources: &'a mut [Resource],
    pub workgroup: &'a mut Workgroup,
    /// The turn ends after this many atomic instructions on storage.
    pub atomics_left: u32,
}

impl Machine<'_> {
    pub fn run(&mut self) -> Result<Pause> {
        let program = self.program;
        for _ in 0..INSTRUCTIONS_PER_TURN {
            if self.atomics_left == 0 {
                break;
            }
            let group = &mut *self.workgroup;
            let instruction = &program.code[group.next];
            let Instruction { action, inputs, outputs, cost, .. } = instruction;
            group.next += 1;
            group.work += DECODING_COST + u64::from(*cost) * group.active.span().len() as u64;
            match action {
                Action::Compute(formula) => {
                    group.with_registers(|it, active| it.compute(*formula, inputs, outputs[0], active.span()))
                }
                Action::Copy => group.with_registers(|registers, active| {
                    inputs.iter().zip(outputs).for_each(|(from, to)| registers.copy(*from, *to, active));
                }),
                Action::Zero { first, count } => group.with_registers(|registers, _| registers.zero(*first, *count)),
                Action::Pick { is_signed } => self.pick(instruction, *is_signed),

                Action::Open { length, .. } => group.open(*length),
                Action::Leave { depth, when } => group.leave(*depth, when.map(|value| (inputs[0], value))),
                Action::Join => group.join(),
                Action::Repeat | Action::Call { .. } => {
                    if self.is_endless(matches!(action, Action::Repeat)) {
                        break;
                    }
                    match action {
                        Action::Call { function } => self.workgroup.call(program.functions[*function]),
                        _ => self.workgroup.repeat(),
                    }
                }
                Action::Return => match group.returns.pop() {
                    Some(next) => group.next = next,
                    None => return Ok(Pause::Finished),
                },
                Action::Barrier(spaces) => self.barrier(*spaces),

                Action::Load(access) => self.load(instruction, access)?,
                Action::Store(access) => self.store(instruction, access)?,
                Action::Atomic(access, formula) => self.update_atomically(instruction, access, *formula),
                Action::ArrayLength(path) => self.array_length(instruction, path),
                Action::Texture(used) => self.use_texture(instruction, used)?,
                Action::Subgroup(action) => {
                    let width = self.launch.settings.subgroup_size.unwrap_or(1) as usize;
                    group.with_registers(|registers, active| {
                        across_subgroups(registers, active, width, instruction, *action)
                    });
                }

                Action::Assert => self.assert(instruction),
                Action::CheckNan { results } => self.check_nan(instruction, *results),
                Action::Print(printing) => self.print(instruction, printing),
            }
        }
        Ok(Pause::Interrupted)
    }

    /// The place of the instruction that is being executed.
    pub fn current(&self) -> usize {
        self.workgroup.next - 1
    }

    #[cold]
    pub fn report(&mut self, thread: usize, problem: Problem) {
        self.report_at(self.current(), thread, problem);
    }

    fn report_at(&mut self, instruction: usize, thread: usize, problem: Problem) {
        let thread = self.workgroup.global_id(self.program, self.workgroup.number, thread);
        self.launch.faults.add(Finding { site: self.program.code[instruction].site, thread, problem }, self.program);
    }

    fn barrier(&mut self, spaces: Spaces) {
        let Workgroup { barriers, active, .. } = &mut *self.workgroup;
        barriers.workgroup = barriers.workgroup.wrapping_add(spaces.workgroup.into());
        barriers.storage = barriers.storage.wrapping_add(spaces.storage.into());
        barriers.texture = barriers.texture.wrapping_add(spaces.texture.into());
        let (arrived, threads, first) = (active.list().len(), self.program.threads(), active.span().start);
        if arrived < threads {
            self.report(first, Problem::Barrier { arrived, threads });
        }
    }

    /// Counts an iteration or a call, and reports the fault if that was one too many.
    fn is_endless(&mut self, is_iteration: bool) -> bool {
        let Workgroup { active, iterations, work, blocks, .. } = &mut *self.workgroup;
        let limit = self.launch.settings.max_iterations;
        let culprit = match limit {
            None => (*work > DEFAULT_WORK_LIMIT).then(|| active.span().start),
            Some(limit) => active.iter().find(|&thread| {
                iterations[thread] += u64::from(is_iteration);
                iterations[thread] > limit
            }),
        };
        let Some(thread) = culprit else { return false };
        // The loop that happens to be running may be a short one inside the endless one, which has most of the work.
        let is_to_blame = |block: &&OpenBlock| {
            block.work_before <= *work / 2
                && matches!(self.program.code[block.start].action, Action::Open { is_loop: true, .. })
        };
        let blamed = blocks.iter().rev().find(is_to_blame).map(|block| block.start);
        self.report_at(blamed.unwrap_or(self.current()), thread, Problem::Endless { limit });
        true
    }

    fn assert(&mut self, Instruction { inputs, .. }: &Instruction) {
        let Workgroup { registers, active, .. } = &*self.workgroup;
        if let Some(thread) = active.iter().filter(|&thread| registers.get(inputs[0], thread) == 0).min() {
            self.report(thread, Problem::Assert);
        }
    }

    fn check_nan(&mut self, Instruction { inputs, .. }: &Instruction, results: usize) {
        let Workgroup { registers, active, .. } = &*self.workgroup;
        let has_nan = |all: &[u32], thread| all.iter().any(|it| f32::from_bits(registers.get(*it, thread)).is_nan());
        let (results, operands) = inputs.split_at(results);
        if let Some(thread) = active.iter().filter(|&it| has_nan(results, it) && !has_nan(operands, it)).min() {
            let operands = operands.iter().map(|it| f32::from_bits(registers.get(*it, thread))).collect();
            self.report(thread, Problem::Nan { operands });
        }
    }
}

/// Control flow. Between instructions, some thread is always active, or the next instruction is a `Join`.
impl Workgroup {
    fn open(&mut self, length: usize) {
        let start = self.next - 1;
        self.blocks.push(OpenBlock { start, end: start + length, work_before: self.work });
        if self.waiting.len() < self.blocks.len() {
            self.waiting.push(Vec::new());
        }
    }

    /// `condition` is a register, and the value that makes a thread leave.
    fn leave(&mut self, depth: usize, condition: Option<(u32, bool)>) {
        let waiting = &mut self.waiting[self.blocks.len() - 1 - depth];
        match condition {
            Some((register, value)) => self.active.leave_where(self.registers.row(register), value, waiting),
            None => self.active.leave_all(waiting),
        }
        self.skip_if_idle();
    }

    fn join(&mut self) {
        self.blocks.pop();
        self.active.rejoin(&mut self.waiting[self.blocks.len()]);
        self.skip_if_idle();
    }

    fn skip_if_idle(&mut self) {
        if let Some(block) = self.blocks.last().filter(|_| self.active.list().is_empty()) {
            self.next = block.end;
        }
    }

    fn repeat(&mut self) {
        self.next = self.blocks[self.blocks.len() - 1].start + 1;
    }

    fn call(&mut self, start: usize) {
        self.returns.push(std::mem::replace(&mut self.next, start));
    }
}
