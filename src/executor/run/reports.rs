//! Turns a bad access, to a buffer, a variable or a texture, into a fault of the launch.

use super::faults::{Place, Problem};
use super::machine::Machine;
use super::races::{Race, Rival};
use crate::executor::program::{Access, Home, Instruction, Path};

impl Machine<'_> {
    /// What a thread's access refers to, for a fault.
    pub fn place_of(&self, instruction: &Instruction, path: &Path, thread: usize) -> Place {
        let first_index =
            path.steps.first().map(|_| self.workgroup.registers.get(instruction.inputs[0], thread).into());
        Place { variable: Some(path.variable), index: first_index, is_write: instruction.is_write() }
    }

    pub fn report_out_of_bounds(&mut self, thread: usize, place: Place, length: u32, axis: Option<&'static str>) {
        if self.launch.settings.checks.bounds {
            self.report(thread, Problem::OutOfBounds { place, length, axis });
        }
    }

    pub fn report_race(&mut self, instruction: &Instruction, access: &Access, race: Race) {
        if let Some((thread, rival)) = race {
            let is_local = matches!(self.home_of(&access.path), Home::Workgroup(_));
            let place = self.place_of(instruction, &access.path, thread);
            self.report_rival(thread, place, rival, if is_local { "workgroupBarrier" } else { "storageBarrier" });
        }
    }

    /// `barrier` names the one that would order the two accesses, if they are in one workgroup.
    pub fn report_rival(
        &mut self,
        thread: usize,
        place: Place,
        Rival { visit, is_write }: Rival,
        barrier: &'static str,
    ) {
        // Records for workgroup memory do not say whose they are.
        let is_local = place.variable.is_some_and(|it| matches!(self.program.variables[it].home, Home::Workgroup(_)));
        let workgroup = if is_local { self.workgroup.number } else { visit.workgroup() };
        let problem = Problem::Race {
            place,
            other_site: self.program.code[visit.instruction()].site,
            other_thread: self.workgroup.global_id(self.program, workgroup, visit.thread()),
            other_writes: is_write,
            barrier: (workgroup == self.workgroup.number).then_some(barrier),
        };
        self.report(thread, problem);
    }
}

/// An index as the kernel's code sees it, so that a fault shows -1 and not 4294967295.
pub fn as_written(index: u32, is_signed: bool) -> i64 {
    if is_signed { index.cast_signed().into() } else { index.into() }
}
