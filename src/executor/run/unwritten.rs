//! Finds loads of bytes that nothing has written.
//!
//! In the app's kernel any such load is a fault. But the kernel around an `elementwise` snippet loads and stores every
//! element, whatever the snippet does with it. There, being unwritten travels with a value through the registers. It is
//! a fault only if the snippet itself loads the value, and an element that the snippet leaves alone stays unwritten.

use super::access::within_bounds;
use super::faults::{Place, Problem};
use super::machine::Machine;
use super::memory::Resource;
use super::registers::Registers;
use super::threads::Threads;
use super::workgroup::Workgroup;
use crate::executor::program::{Access, Action, Home, Instruction, Register, StoredScalar};
use std::ops::Range;

fn bytes_of(scalar: &StoredScalar, at: usize) -> Range<usize> {
    let start = at + scalar.offset as usize;
    start..start + if scalar.is_half { 2 } else { 4 }
}

impl Registers {
    /// For the registers that say which others are unwritten. Loads and stores see to the rest as they are executed.
    pub fn pass_on_unwritten(&mut self, Instruction { action, inputs, outputs, .. }: &Instruction, active: &Threads) {
        match action {
            Action::Copy => inputs.iter().zip(outputs).for_each(|(from, to)| self.copy(*from, *to, active)),
            Action::Zero { first, count } => self.zero(*first, *count),
            _ if outputs.is_empty() => {}
            _ => active.iter().for_each(|thread| {
                let any = inputs.iter().fold(0, |any, input| any | self.get(*input, thread));
                outputs.iter().for_each(|output| self.set(*output, thread, any));
            }),
        }
    }
}

impl Machine<'_> {
    /// After a load from a buffer that has unwritten bytes.
    pub fn check_written(&mut self, instruction: &Instruction, access: &Access) {
        let Some(marks) = marks_of(self.resources, self.program.variables[access.path.variable].home) else { return };
        let Workgroup { unwritten, active, offsets, .. } = &mut *self.workgroup;
        let mut culprit = None;
        for (scalar, output) in access.scalars.iter().zip(&instruction.outputs) {
            for (thread, at) in within_bounds(active, offsets) {
                if marks.get()[bytes_of(scalar, at)].iter().any(|&mark| mark != 0) {
                    match unwritten {
                        Some(unwritten) if !access.is_in_user_text => unwritten.set(*output, thread, 1),
                        _ => _ = culprit.get_or_insert(thread),
                    }
                }
            }
        }
        if let Some(thread) = culprit {
            let place = self.place_of(instruction, &access.path, thread);
            self.report(thread, Problem::Unwritten { place });
        }
    }

    /// After a load from a variable of the thread's own.
    pub fn check_own_written(&mut self, instruction: &Instruction, access: &Access) {
        let Workgroup { unwritten: Some(unwritten), registers, active, .. } = &mut *self.workgroup else { return };
        let is_unwritten = |&thread: &usize| instruction.outputs.iter().any(|output| unwritten.get(*output, thread) != 0);
        let culprit = active.iter().filter(|_| access.is_in_user_text).find(is_unwritten);
        if let Some(thread) = culprit {
            // One fault says it all, so what is computed from the value raises no more.
            instruction.outputs.iter().for_each(|output| unwritten.zero(*output, 1));
            let index = self.program.snippet_index.map(|register| registers.get(register, thread).into());
            let place = Place { variable: Some(access.path.variable), index, is_write: false };
            self.report(thread, Problem::Unwritten { place });
        }
    }

    /// After a store of `values` to a buffer that has unwritten bytes.
    pub fn note_written(&mut self, values: &[Register], access: &Access) {
        let Some(marks) = marks_of(self.resources, self.program.variables[access.path.variable].home) else { return };
        let (marks, Workgroup { unwritten, active, offsets, .. }) = (marks.get_mut(), &*self.workgroup);
        for (scalar, value) in access.scalars.iter().zip(values) {
            for (thread, at) in within_bounds(active, offsets) {
                let mark = unwritten.as_ref().map_or(0, |unwritten| unwritten.get(*value, thread) as u8);
                marks[bytes_of(scalar, at)].iter_mut().for_each(|byte| *byte &= mark.wrapping_neg());
            }
        }
    }
}

fn marks_of(resources: &mut [Resource], home: Home) -> Option<&mut super::Window> {
    match home {
        Home::Binding(slot) if let Resource::Buffer(memory) = &mut resources[slot] => memory.unwritten.as_mut(),
        _ => None,
    }
}
