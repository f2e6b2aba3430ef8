//! The state of one workgroup. It is used again for later ones, so that starting one allocates nothing.

use super::memory::{Memory, Window};
use super::order::{Grid, coordinates};
use super::races::Accesses;
use super::registers::Registers;
use super::threads::{Thread, Threads};
use super::unwritten::Twin;
use crate::error::Result;
use crate::executor::program::Input;
use crate::executor::{Program, Settings, zeroed};

pub struct Workgroup {
    pub grid: Grid,
    /// Its place in the launch's whole grid.
    pub number: u32,
    pub registers: Registers,
    pub twin: Option<Twin>,
    pub memory: Memory,
    pub accesses: Accesses,
    pub barriers: Barriers,

    /// The place of the next instruction.
    pub next: usize,
    pub active: Threads,
    pub blocks: Vec<OpenBlock>,
    /// The threads that wait at the end of each open block. There are more lists than blocks, kept for their memory.
    pub waiting: Vec<Vec<Thread>>,
    /// Where each call under way goes on.
    pub returns: Vec<usize>,
    /// The costs of the instructions so far.
    pub work: u64,
    /// How often each thread has gone round a loop. It is empty unless `max_iterations` is set.
    pub iterations: Vec<u64>,
    /// For each thread, the offset that it is accessing.
    pub offsets: Vec<u32>,
    /// For each thread, whether its store has changed the value.
    pub changes: Vec<bool>,
}

/// How many barriers have been passed, for each address space.
#[derive(Default)]
pub struct Barriers {
    pub workgroup: u32,
    pub storage: u32,
    pub texture: u32,
}

pub struct OpenBlock {
    /// The places of its `Open` and its `Join`.
    pub start: usize,
    pub end: usize,
    pub work_before: u64,
}

impl Workgroup {
    pub fn new(program: &Program, settings: &Settings, grid: Grid, needs_twin: bool) -> Result<Workgroup> {
        let threads = program.threads();
        let mut registers = Registers::new(program.register_count, threads)?;
        program.constants.iter().for_each(|&(register, bits)| registers.row_mut(register).fill(bits));
        let width = settings.subgroup_size.unwrap_or(1);
        for &(input, first) in &program.inputs {
            for thread in 0..threads as u32 {
                let words: &[u32] = match input {
                    Input::LocalId => &coordinates(thread.into(), program.workgroup_size),
                    Input::LocalIndex => &[thread],
                    Input::WorkgroupCount => &grid.counts,
                    Input::SubgroupCount => &[(threads as u32).div_ceil(width)],
                    Input::SubgroupId => &[thread / width],
                    Input::SubgroupSize => &[width],
                    Input::IdInSubgroup => &[thread % width],
                    Input::WorkgroupId => &[],
                };
                (first..).zip(words).for_each(|(register, word)| registers.set(register, thread as usize, *word));
            }
        }
        let block = zeroed(program.workgroup_bytes.into())?;
        let twin = || {
            Registers::new(program.register_count, threads)
                .map(|registers| Twin { registers, workgroup_memory: block.clone() })
        };
        let twin = needs_twin.then(twin).transpose()?;
        let bytes = Window { range: 0..block.len(), block: block.into() };
        Ok(Workgroup {
            grid,
            number: 0,
            registers,
            twin,
            memory: Memory { bytes, unwritten: None, is_writable: true },
            accesses: Accesses::default(),
            barriers: Barriers::default(),
            next: 0,
            active: Threads::default(),
            blocks: Vec::new(),
            waiting: Vec::new(),
            returns: Vec::new(),
            work: 0,
            iterations: vec![0; if settings.max_iterations.is_some() { threads } else { 0 }],
            offsets: vec![0; threads],
            changes: vec![false; threads],
        })
    }

    pub fn start(&mut self, program: &Program, id: [u32; 3], random: Option<&mut fastrand::Rng>) {
        (self.number, self.next, self.work) = (self.grid.number_of(id), 0, 0);
        self.active.start(program.threads(), random);
        self.iterations.fill(0);
        self.memory.bytes.get_mut().fill(0);
        // This puts the last workgroup's accesses to the memory in the past, with no need to clear their records.
        self.barriers.workgroup = self.barriers.workgroup.wrapping_add(1);
        for &(_, first) in program.inputs.iter().filter(|(input, _)| matches!(input, Input::WorkgroupId)) {
            (first..).zip(id).for_each(|(register, coordinate)| self.registers.row_mut(register).fill(coordinate));
        }
        if let Some(twin) = &mut self.twin {
            twin.registers.clone_from(&self.registers);
            twin.workgroup_memory.fill(0);
        }
    }

    /// Does the same with the registers, and with the twin's if there is one.
    #[inline(always)]
    pub fn with_registers(&mut self, mut work: impl FnMut(&mut Registers, &Threads)) {
        work(&mut self.registers, &self.active);
        if let Some(twin) = &mut self.twin {
            work(&mut twin.registers, &self.active);
        }
    }

    /// The global invocation id of a thread of any workgroup in this one's grid.
    pub fn global_id(&self, program: &Program, workgroup: u32, thread: usize) -> [u32; 3] {
        let size = program.workgroup_size;
        let (workgroup, local) = (coordinates(workgroup.into(), self.grid.whole), coordinates(thread as u64, size));
        std::array::from_fn(|axis| workgroup[axis].wrapping_mul(size[axis]).wrapping_add(local[axis]))
    }
}
