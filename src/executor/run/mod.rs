//! Executes a `Program` over a grid.

mod access;
mod faults;
mod machine;
mod memory;
mod order;
mod prints;
mod races;
mod registers;
mod reports;
mod sampling;
mod subgroups;
mod texels;
mod textures;
mod threads;
mod unwritten;
mod workgroup;

pub use memory::{Memory, Resource, Texture, UNWRITTEN, Window};
pub use order::Grid;
pub use prints::Print;

use super::program::{Action, Home};
use super::{Program, Settings};
use crate::command::UnwrittenLoads;
use crate::error::Result;
use faults::Faults;
use machine::{Machine, Pause};
use prints::Prints;
use races::Accesses;
use std::rc::Rc;
use workgroup::Workgroup;

/// How many workgroups take turns, where the order of their atomics can matter. The others have yet to start, as on a
/// GPU that is full.
const WORKGROUPS_AT_ONCE: usize = 4;
/// A turn lasts for 2ⁿ atomics. A short one stalls a workgroup halfway, and a long one outlasts another's patience.
const TURN_EXPONENTS: std::ops::Range<u32> = 0..11;

/// One kernel's run over one grid, which may take several dispatches.
pub struct Launch {
    program: Rc<Program>,
    settings: Settings,
    random: fastrand::Rng,
    /// For each of the program's variables that is a binding.
    accesses: Vec<Accesses>,
    faults: Faults,
    prints: Prints,
}

impl Launch {
    pub fn new(label: &Rc<str>, program: Rc<Program>, settings: Settings) -> Launch {
        Launch {
            settings,
            random: fastrand::Rng::with_seed(settings.seed),
            accesses: program.variables.iter().map(|_| Accesses::default()).collect(),
            faults: Faults::new(label, program.source.clone()),
            prints: Prints::new(label, settings.keeps_all_prints),
            program,
        }
    }

    pub fn runs(&self, program: &Rc<Program>) -> bool {
        Rc::ptr_eq(&self.program, program)
    }

    /// `resources` has one for each of the pipeline's slots. Faults are kept for `finish`.
    pub fn dispatch(&mut self, resources: &mut [Resource], grid: Grid) -> Result<()> {
        let program = self.program.clone();
        let is_shuffled = self.settings.seed != 0;
        let needs_twin = program.source.unwritten_loads == UnwrittenLoads::MatterIfUsed
            && resources.iter().any(Resource::has_unwritten);
        let at_once = if is_shuffled && has_storage_atomics(&program) { WORKGROUPS_AT_ONCE } else { 1 };
        let mut waiting = grid.workgroups(is_shuffled.then_some(&mut self.random));
        let (mut running, mut spare): (Vec<Workgroup>, Vec<Workgroup>) = (Vec::new(), Vec::new());
        while !self.faults.has_endless_loop() {
            if running.len() < at_once
                && let Some(id) = waiting.next()
            {
                let made = || Workgroup::new(&program, &self.settings, grid, needs_twin);
                let mut workgroup = spare.pop().map_or_else(made, Ok)?;
                workgroup.start(&program, id, is_shuffled.then_some(&mut self.random));
                running.push(workgroup);
                continue;
            }
            if running.is_empty() {
                break;
            }
            let chosen = self.random.u32(..running.len() as u32) as usize;
            let atomics_left = 1 << self.random.u32(TURN_EXPONENTS);
            let workgroup = &mut running[chosen];
            let mut machine = Machine { program: &program, launch: self, resources, workgroup, atomics_left };
            if machine.run()? == Pause::Finished {
                spare.push(running.swap_remove(chosen));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> (Vec<Print>, Result<()>) {
        let (prints, all_kept) = self.prints.finish();
        (prints, self.faults.finish().and(all_kept))
    }
}

fn has_storage_atomics(program: &Program) -> bool {
    program.code.iter().any(|instruction| match &instruction.action {
        Action::Load(access) | Action::Store(access) | Action::Atomic(access, _) => {
            access.is_atomic && matches!(program.variables[access.path.variable].home, Home::Binding(_))
        }
        _ => false,
    })
}
