//! Finds uses of bytes that nothing has written.
//!
//! As a rule, any load of such bytes is a fault. But a few of our own kernels load more than they use: `elementwise`
//! loads and stores each element whatever the snippet does with it, and GEMM reads whole quads at a matrix's edge. For
//! those, a workgroup has a twin, which computes everything again with each unwritten bit flipped. A value depends on
//! unwritten bytes if the twin's differs. That is a fault once the snippet loads the value, or it becomes a result.

use super::access::{stored, within_bounds};
use super::faults::{Place, Problem};
use super::machine::Machine;
use super::memory::{Resource, UNWRITTEN, read_scalar, write_scalar};
use super::registers::Registers;
use super::workgroup::Workgroup;
use crate::command::UnwrittenLoads;
use crate::executor::program::{Access, Formula, Home, Instruction, StoredScalar, evaluate};
use smallvec::SmallVec;
use std::ops::Range;

/// The twin's own values. It takes its branches and its addresses from the real workgroup.
pub struct Twin {
    pub registers: Registers,
    pub workgroup_memory: Vec<u8>,
}

fn bytes_of(scalar: &StoredScalar, at: usize) -> Range<usize> {
    let start = at + scalar.offset as usize;
    start..start + if scalar.is_half { 2 } else { 4 }
}

/// Sets the bits whose bytes are marked.
fn mask_of(marks: &[u8]) -> u32 {
    marks.iter().rev().fold(0, |mask, &mark| mask << 8 | u32::from(mark))
}

fn mark_differences(marks: &mut [u8], difference: u32) {
    marks
        .iter_mut()
        .zip(difference.to_le_bytes())
        .for_each(|(mark, byte)| *mark = if byte == 0 { 0 } else { UNWRITTEN });
}

fn marks_of(resources: &mut [Resource], home: Home) -> Option<&mut super::Window> {
    match home {
        Home::Binding(slot) if let Resource::Buffer(memory) = &mut resources[slot] => memory.unwritten.as_mut(),
        _ => None,
    }
}

impl Machine<'_> {
    /// Follows a load from a buffer or from workgroup memory.
    pub fn check_load(&mut self, instruction: &Instruction, access: &Access) {
        let home = self.home_of(&access.path);
        let marks = marks_of(self.resources, home).map(|marks| marks.get());
        let Workgroup { twin, registers, active, offsets, .. } = &mut *self.workgroup;
        let (is_needed, mut culprit) = (marks.is_some() || twin.is_some(), None);
        for (scalar, &output) in access.scalars.iter().zip(&instruction.outputs).filter(|_| is_needed) {
            twin.iter_mut().for_each(|twin| twin.registers.row_mut(output).copy_from_slice(registers.row(output)));
            for (thread, at) in within_bounds(active, offsets) {
                let mask = marks.map_or(0, |marks| mask_of(&marks[bytes_of(scalar, at)]));
                // A snippet loads from a buffer only what it asks for.
                if mask != 0 && (twin.is_none() || access.is_in_snippet) {
                    culprit.get_or_insert(thread);
                }
                match (&mut *twin, home) {
                    (None, _) => {}
                    (Some(twin), Home::Workgroup(_)) => {
                        let word = read_scalar(&twin.workgroup_memory, at + scalar.offset as usize, false);
                        twin.registers.set(output, thread, word);
                    }
                    (Some(twin), _) => twin.registers.set(output, thread, registers.get(output, thread) ^ mask),
                }
            }
        }
        if let Some(thread) = culprit.filter(|_| self.program.source.unwritten_loads != UnwrittenLoads::AreHarmless) {
            self.report(thread, Problem::Unwritten { place: self.place_of(instruction, &access.path, thread) });
        }
    }

    /// Follows a load from a variable of the thread's own, which is how a snippet gets its elements.
    pub fn check_own_load(&mut self, instruction: &Instruction, access: &Access) {
        let Workgroup { twin: Some(twin), registers, active, .. } = &mut *self.workgroup else { return };
        let differs = |&thread: &usize| {
            instruction
                .outputs
                .iter()
                .any(|output| twin.registers.get(*output, thread) != registers.get(*output, thread))
        };
        let culprit = active.iter().filter(|_| access.is_in_snippet).find(differs);
        if let Some(thread) = culprit {
            // The twin now takes the real value, so that what is computed from it raises no further faults.
            instruction.outputs.iter().for_each(|it| twin.registers.row_mut(*it).copy_from_slice(registers.row(*it)));
            let index = self.program.snippet_index.map(|register| registers.get(register, thread).into());
            let place = Place { variable: Some(access.path.variable), index, is_write: false };
            self.report(thread, Problem::Unwritten { place });
        }
    }

    /// Follows a store to a buffer or to workgroup memory.
    pub fn check_store(&mut self, instruction: &Instruction, access: &Access) {
        let home = self.home_of(&access.path);
        let mut marks = marks_of(self.resources, home).map(|marks| marks.get_mut());
        let Workgroup { twin, registers, active, offsets, .. } = &mut *self.workgroup;
        let (is_needed, mut culprit) = (marks.is_some() || twin.is_some(), None);
        for (scalar, &value) in access.scalars.iter().zip(stored(instruction, access)).filter(|_| is_needed) {
            for (thread, at) in within_bounds(active, offsets) {
                let word = registers.get(value, thread);
                let other = twin.as_ref().map_or(word, |twin| twin.registers.get(value, thread));
                if let (Some(twin), Home::Workgroup(_)) = (&mut *twin, home) {
                    write_scalar(&mut twin.workgroup_memory, at + scalar.offset as usize, false, other);
                    continue;
                }
                // An element that a snippet has left alone goes back as it came, and stays unwritten.
                if word != other && !self.program.source.has_snippet() {
                    culprit.get_or_insert(thread);
                }
                marks.iter_mut().for_each(|marks| mark_differences(&mut marks[bytes_of(scalar, at)], word ^ other));
            }
        }
        if let Some(thread) = culprit {
            self.report(thread, Problem::Unwritten { place: self.place_of(instruction, &access.path, thread) });
        }
    }

    /// Follows an atomic update, whose output has the old values.
    pub fn check_update(&mut self, instruction: &Instruction, access: &Access, formula: Formula) {
        let home = self.home_of(&access.path);
        let mut marks = marks_of(self.resources, home).map(|marks| marks.get_mut());
        let Workgroup { twin, registers, active, offsets, .. } = &mut *self.workgroup;
        let (is_needed, output, mut culprit) = (marks.is_some() || twin.is_some(), instruction.outputs[0], None);
        for (thread, at) in within_bounds(active, offsets).filter(|_| is_needed) {
            let updated = |registers: &Registers| {
                let operands = [output].into_iter().chain(stored(instruction, access).iter().copied());
                evaluate(formula, &operands.map(|it| registers.get(it, thread)).collect::<SmallVec<[_; 3]>>())
            };
            if let (Some(twin), Home::Workgroup(_)) = (&mut *twin, home) {
                twin.registers.set(output, thread, read_scalar(&twin.workgroup_memory, at, false));
                write_scalar(&mut twin.workgroup_memory, at, false, updated(&twin.registers));
                continue;
            }
            let mask = marks.as_ref().map_or(0, |marks| mask_of(&marks[at..at + 4]));
            // An update may change one half of a word, and leave the other as unwritten as it was.
            let difference = twin.as_mut().map_or(0, |twin| {
                twin.registers.set(output, thread, registers.get(output, thread) ^ mask);
                updated(registers) ^ updated(&twin.registers)
            });
            let is_fault = if twin.is_some() && !access.is_in_snippet { difference & !mask != 0 } else { mask != 0 };
            if is_fault {
                culprit.get_or_insert(thread);
            }
            marks.iter_mut().for_each(|marks| mark_differences(&mut marks[at..at + 4], difference));
        }
        if let Some(thread) = culprit {
            let place = Place {
                is_write: self.workgroup.twin.is_some() && !access.is_in_snippet,
                ..self.place_of(instruction, &access.path, thread)
            };
            self.report(thread, Problem::Unwritten { place });
        }
    }
}
