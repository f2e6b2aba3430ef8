//! Loads, stores and atomics. Out of bounds, a load gives zero and a store does nothing, as WGSL allows.

use super::faults::Place;
use super::machine::Machine;
use super::memory::{Memory, Resource, read_scalar, write_scalar};
use super::races::{Tracking, Visit};
use super::registers::Registers;
use super::reports::as_written;
use super::threads::Threads;
use super::workgroup::Workgroup;
use crate::error::Result;
use crate::executor::program::{Access, Formula, Home, Instruction, Path, Register, StoredScalar, evaluate};
use smallvec::SmallVec;

/// The offset of an access that is out of bounds.
const NOWHERE: u32 = u32::MAX;

/// The active threads whose access is within bounds, each with its offset.
pub fn within_bounds<'a>(active: &'a Threads, offsets: &'a [u32]) -> impl Iterator<Item = (usize, usize)> + 'a {
    active.iter().filter_map(|thread| (offsets[thread] != NOWHERE).then_some((thread, offsets[thread] as usize)))
}

/// What an access to memory that threads share works on.
struct Shared<'a> {
    memory: &'a mut Memory,
    /// None where races are not looked for.
    tracking: Option<Tracking<'a>>,
    registers: &'a mut Registers,
    active: &'a Threads,
    offsets: &'a [u32],
    changes: &'a mut [bool],
}

// Browsers compile a few small functions to faster code than one large one, and optimise them sooner.
impl Machine<'_> {
    #[inline(never)]
    pub fn load(&mut self, instruction: &Instruction, access: &Access) -> Result<()> {
        if let Home::Thread(first) = self.home_of(&access.path) {
            self.move_own(instruction, access, first);
            self.check_own_load(instruction, access);
            return Ok(());
        }
        self.locate(instruction, &access.path);
        let Shared { memory, mut tracking, registers, active, offsets, .. } = self.shared(access);
        let bytes = memory.bytes.get();
        for (&StoredScalar { offset, is_half }, &output) in access.scalars.iter().zip(&instruction.outputs) {
            let (row, offset) = (&mut registers.row_mut(output)[active.span()], offset as usize);
            if instruction.inputs.is_empty() {
                row.fill(read_scalar(bytes, offsets[active.span().start] as usize + offset, is_half));
            } else {
                gather(bytes.get(offset..).unwrap_or_default(), &offsets[active.span()], is_half, row);
            }
            if let Some(tracking) = &mut tracking {
                tracking
                    .visit::<false>(within_bounds(active, offsets).map(|(thread, at)| (thread, at + offset, false)))?;
            }
        }
        let race = tracking.and_then(|tracking| tracking.race);
        self.check_load(instruction, access);
        self.report_race(instruction, access, race);
        Ok(())
    }

    #[inline(never)]
    pub fn store(&mut self, instruction: &Instruction, access: &Access) -> Result<()> {
        if let Home::Thread(first) = self.home_of(&access.path) {
            self.move_own(instruction, access, first);
            return Ok(());
        }
        self.locate(instruction, &access.path);
        let Shared { memory, mut tracking, registers, active, offsets, changes } = self.shared(access);
        let bytes = memory.bytes.get_mut();
        for (&StoredScalar { offset, is_half }, &value) in access.scalars.iter().zip(stored(instruction, access)) {
            let (row, offset) = (registers.row(value), offset as usize);
            let scatter = if is_half { scatter::<true> } else { scatter::<false> };
            scatter(bytes.get_mut(offset..).unwrap_or_default(), active, offsets, row, changes);
            if let Some(tracking) = &mut tracking {
                let visits = within_bounds(active, offsets).map(|(thread, at)| (thread, at + offset, changes[thread]));
                tracking.visit::<true>(visits)?;
            }
        }
        let race = tracking.and_then(|tracking| tracking.race);
        self.check_store(instruction, access);
        self.report_race(instruction, access, race);
        Ok(())
    }

    pub fn update_atomically(&mut self, instruction: &Instruction, access: &Access, formula: Formula) {
        self.locate(instruction, &access.path);
        let Shared { memory, registers, active, offsets, .. } = self.shared(access);
        let (bytes, output) = (memory.bytes.get_mut(), instruction.outputs[0]);
        registers.row_mut(output)[active.span()].fill(0);
        for (thread, at) in within_bounds(active, offsets) {
            let old = read_scalar(bytes, at, false);
            let given = stored(instruction, access).iter().map(|operand| registers.get(*operand, thread));
            let operands: SmallVec<[u32; 3]> = [old].into_iter().chain(given).collect();
            write_scalar(bytes, at, false, evaluate(formula, &operands));
            registers.set(output, thread, old);
        }
        self.check_update(instruction, access, formula);
    }

    pub fn array_length(&mut self, instruction: &Instruction, array: &Path) {
        let length = array.steps[0].length_within(self.size_of(array));
        self.workgroup.with_registers(|registers, _| registers.row_mut(instruction.outputs[0]).fill(length));
    }

    pub fn pick(&mut self, Instruction { inputs, outputs, .. }: &Instruction, is_signed: bool) {
        let (length, mut stray) = ((inputs.len() - 1) / outputs.len(), None);
        self.workgroup.with_registers(|registers, active| {
            for thread in active.iter() {
                let index = registers.get(inputs[0], thread);
                let chosen = inputs[1..].chunks(outputs.len()).nth(index as usize);
                if chosen.is_none() {
                    stray.get_or_insert((thread, index));
                }
                for (place, output) in outputs.iter().enumerate() {
                    registers.set(*output, thread, chosen.map_or(0, |chosen| registers.get(chosen[place], thread)));
                }
            }
        });
        if let Some((thread, index)) = stray {
            let place = Place { variable: None, index: Some(as_written(index, is_signed)), is_write: false };
            self.report_out_of_bounds(thread, place, length as u32, None);
        }
    }

    pub fn home_of(&self, path: &Path) -> Home {
        self.program.variables[path.variable].home
    }

    /// The size of a binding. No other variable has an array whose length depends on that.
    fn size_of(&self, path: &Path) -> usize {
        match self.home_of(path) {
            Home::Binding(slot) if let Resource::Buffer(memory) = &self.resources[slot] => memory.bytes.range.len(),
            _ => 0,
        }
    }

    /// Works out each thread's offset. Returns whether that of an active one is out of bounds.
    fn locate(&mut self, instruction: &Instruction, path: &Path) -> bool {
        let start = if let Home::Workgroup(start) = self.home_of(path) { start } else { 0 };
        let (size, mut stray) = (self.size_of(path), None);
        let Workgroup { registers, active, offsets, .. } = &mut *self.workgroup;
        let offsets = &mut offsets[active.span()];
        offsets.fill(start + path.offset);
        for (step, &register) in path.steps.iter().zip(&instruction.inputs) {
            let (indices, length) = (registers.row(register), step.length_within(size));
            if advance(offsets, &indices[active.span()], step.stride, length) && stray.is_none() {
                let thread = active.iter().find(|&thread| indices[thread] >= length);
                stray = thread.map(|thread| (thread, as_written(indices[thread], step.is_signed), length));
            }
        }
        let Some((thread, index, length)) = stray else { return false };
        let place = Place { variable: Some(path.variable), index: Some(index), is_write: instruction.is_write() };
        self.report_out_of_bounds(thread, place, length, None);
        true
    }

    fn shared(&mut self, access: &Access) -> Shared<'_> {
        let (instruction, variable) = (self.current(), &self.program.variables[access.path.variable]);
        let Workgroup { registers, active, offsets, changes, memory, accesses, barriers, number, .. } =
            &mut *self.workgroup;
        let (memory, accesses, now) = match variable.home {
            Home::Binding(slot) if let Resource::Buffer(memory) = &mut self.resources[slot] => {
                self.atomics_left -= u32::from(access.is_atomic);
                let now = Visit::new(*number, barriers.storage, instruction);
                (memory, &mut self.launch.accesses[access.path.variable], now)
            }
            _ => (memory, accesses, Visit::new(0, barriers.workgroup, instruction)),
        };
        let is_tracked = self.launch.settings.checks.races && memory.is_writable && !access.is_atomic;
        let shift = if variable.has_halves { 1 } else { 2 };
        Shared {
            memory,
            tracking: is_tracked.then_some(Tracking::new(accesses, now, shift)),
            registers,
            active,
            offsets,
            changes,
        }
    }

    /// A load or a store in a variable of the thread's own, whose scalars are registers.
    #[inline(never)]
    fn move_own(&mut self, instruction: &Instruction, access: &Access, first: Register) {
        let (is_store, is_indexed) = (instruction.is_write(), !access.path.steps.is_empty());
        let values = if is_store { stored(instruction, access) } else { &instruction.outputs };
        let has_strays = is_indexed && self.locate(instruction, &access.path);
        let Workgroup { registers, twin, active, offsets, .. } = &mut *self.workgroup;
        for registers in [registers].into_iter().chain(twin.as_mut().map(|twin| &mut twin.registers)) {
            for (first, &value) in (first..).zip(values) {
                let ends =
                    |offset: u32| if is_store { (value, first + offset / 4) } else { (first + offset / 4, value) };
                if !is_indexed {
                    let (from, to) = ends(access.path.offset);
                    registers.copy(from, to, active);
                    continue;
                }
                if has_strays && !is_store {
                    registers.row_mut(value)[active.span()].fill(0);
                }
                for (thread, at) in within_bounds(active, offsets) {
                    let (from, to) = ends(at as u32);
                    registers.set(to, thread, registers.get(from, thread));
                }
            }
        }
    }
}

/// Takes one step for each thread, and says whether any index is out of bounds. A negative one is very large here.
fn advance(offsets: &mut [u32], indices: &[u32], stride: u32, length: u32) -> bool {
    let mut highest = 0;
    for (offset, &index) in offsets.iter_mut().zip(indices) {
        *offset = if index < length && *offset != NOWHERE {
            offset.wrapping_add(index.wrapping_mul(stride))
        } else {
            NOWHERE
        };
        highest = index.max(highest);
    }
    highest >= length
}

fn scatter<const IS_HALF: bool>(
    bytes: &mut [u8],
    active: &Threads,
    offsets: &[u32],
    row: &[u32],
    changes: &mut [bool],
) {
    let (row, changes) = (&row[..offsets.len()], &mut changes[..offsets.len()]);
    for (thread, at) in within_bounds(active, offsets) {
        changes[thread] = read_scalar(bytes, at, IS_HALF) != row[thread];
        write_scalar(bytes, at, IS_HALF, row[thread]);
    }
}

fn gather(bytes: &[u8], offsets: &[u32], is_half: bool, row: &mut [u32]) {
    let (pairs, (words, _)) = (row.iter_mut().zip(offsets), bytes.as_chunks::<4>());
    if is_half {
        pairs.for_each(|(word, &at)| *word = if at == NOWHERE { 0 } else { read_scalar(bytes, at as usize, true) });
    } else {
        pairs.for_each(|(word, &at)| *word = words.get(at as usize / 4).map_or(0, |bytes| u32::from_le_bytes(*bytes)));
    }
}

/// The inputs that follow the indices.
pub fn stored<'a>(instruction: &'a Instruction, access: &Access) -> &'a [Register] {
    &instruction.inputs[access.path.steps.len()..]
}
