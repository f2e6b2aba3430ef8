//! Finds races from who has used each place, so that they show in whatever order the threads happen to run.
//!
//! Two accesses are ordered if one thread made both, or if a barrier of their workgroup lies between. For each place it
//! is enough to remember two reads and two writes: two from different workgroups if there are such, since no later
//! access is ordered after both, and otherwise two by different threads since the last barrier.
//!
//! Atomics need no tracking, as WGSL lets nothing else reach the memory of one.

use super::access::within_bounds;
use super::memory::{read_scalar, write_scalar};
use super::threads::Threads;
use crate::error::Result;
use crate::executor::check_room;
use crate::executor::program::StoredScalar;
use bytemuck::Zeroable;

/// Records take memory only for the pages of places that have been used.
const PAGE: usize = 1024;
const THREAD_BITS: u32 = 12;
/// Bits in the record of a write: the place has been given more than one value since the last barrier, or by the
/// workgroup at all. Another write then races with one of those, whatever its own value.
const VARIED_IN_INTERVAL: u32 = 1;
const VARIED_IN_WORKGROUP: u32 = 2;
const VARIED: u32 = VARIED_IN_INTERVAL | VARIED_IN_WORKGROUP;

#[derive(Clone, Copy, Zeroable)]
pub struct Visit {
    /// The workgroup's number plus one, so that a record of zeros is empty.
    workgroup: u32,
    /// How many barriers for the address space the workgroup had passed, above the two bits for `VARIED`.
    barriers: u32,
    instruction_and_thread: u32,
}

impl Visit {
    pub fn new(workgroup: u32, barriers: u32, instruction: usize) -> Visit {
        let instruction_and_thread = (instruction as u32) << THREAD_BITS;
        Visit { workgroup: workgroup.wrapping_add(1), barriers: barriers << 2, instruction_and_thread }
    }

    pub fn by(self, thread: usize) -> Visit {
        Visit { instruction_and_thread: self.instruction_and_thread | thread as u32, ..self }
    }

    pub fn workgroup(self) -> u32 {
        self.workgroup.wrapping_sub(1)
    }

    pub fn instruction(self) -> usize {
        (self.instruction_and_thread >> THREAD_BITS) as usize
    }

    pub fn thread(self) -> usize {
        (self.instruction_and_thread % (1 << THREAD_BITS)) as usize
    }

    fn is_in_interval_of(self, other: Visit) -> bool {
        (self.barriers ^ other.barriers) & !VARIED == 0
    }

    /// For an earlier write: whether it may have stored a value other than the last one, unordered with `later`.
    fn has_varied_for(self, later: Visit) -> bool {
        self.barriers & if self.workgroup == later.workgroup { VARIED_IN_INTERVAL } else { VARIED_IN_WORKGROUP } != 0
    }

    /// The record of a write that takes the place of `earlier`.
    #[inline(always)]
    fn following(self, earlier: Visit, changes_value: bool) -> Visit {
        if earlier.workgroup != self.workgroup {
            return self;
        }
        let lasting = if earlier.is_in_interval_of(self) { VARIED } else { VARIED_IN_WORKGROUP };
        Visit { barriers: self.barriers | lasting & if changes_value { VARIED } else { earlier.barriers }, ..self }
    }

    #[inline(always)]
    fn is_unordered_with(self, later: Visit) -> bool {
        if self.workgroup == later.workgroup {
            self.is_in_interval_of(later) && self.thread() != later.thread()
        } else {
            self.workgroup != 0
        }
    }
}

/// The earlier of two accesses that race.
#[derive(Clone, Copy)]
pub struct Rival {
    pub visit: Visit,
    pub is_write: bool,
}

/// For one variable, or for all of a workgroup's memory.
#[derive(Default)]
pub struct Accesses {
    first: Pages,
    /// Most places only ever have one thread, so the second records have pages of their own.
    second: Pages,
}

/// A read and a write, so that it can be indexed by whether an access is a write.
type Records = [Visit; 2];

impl Accesses {
    #[inline(always)]
    pub fn read(&mut self, place: usize, now: Visit) -> Result<Option<Rival>> {
        self.visit(place, now, false, true)
    }

    /// Threads often set one flag to one value, so a write that changes nothing is no rival of another write.
    #[inline(always)]
    pub fn write(&mut self, place: usize, now: Visit, changes_value: bool) -> Result<Option<Rival>> {
        self.visit(place, now, true, changes_value)
    }

    #[inline(always)]
    fn visit(&mut self, place: usize, now: Visit, is_write: bool, minds_writes: bool) -> Result<Option<Rival>> {
        let rival_among = |&[read, write]: &Records| match () {
            _ if write.is_unordered_with(now) && (minds_writes || write.has_varied_for(now)) => {
                Some(Rival { visit: write, is_write: true })
            }
            _ if is_write && read.is_unordered_with(now) => Some(Rival { visit: read, is_write: false }),
            _ => None,
        };
        let first = self.first.get_mut(place)?;
        let rival = rival_among(first).or_else(|| self.second.get(place).and_then(rival_among));
        let first = &mut first[usize::from(is_write)];
        if first.is_unordered_with(now) {
            let second = &mut self.second.get_mut(place)?[usize::from(is_write)];
            if second.workgroup == 0 || second.workgroup == first.workgroup {
                *second = now;
            }
        } else {
            *first = if is_write { now.following(*first, minds_writes) } else { now };
        }
        Ok(rival)
    }
}

/// One instruction's accesses to a buffer or to workgroup memory. Both methods give the first thread that races.
pub struct Tracking<'a> {
    pub accesses: &'a mut Accesses,
    pub now: Visit,
    /// How many low bits of an offset lie within one place.
    pub shift: u32,
}

impl Tracking<'_> {
    #[inline(never)]
    pub fn read(&mut self, active: &Threads, offsets: &[u32], offset: usize) -> Result<Option<(usize, Rival)>> {
        let (now, shift, mut race) = (self.now, self.shift, None);
        for (thread, at) in within_bounds(active, offsets) {
            if let Some(rival) = self.accesses.read((at + offset) >> shift, now.by(thread))? {
                race.get_or_insert((thread, rival));
            }
        }
        Ok(race)
    }

    /// This stores the threads' `values` too, since whether one changes anything depends on those before it.
    #[inline(never)]
    pub fn write(
        &mut self,
        active: &Threads,
        offsets: &[u32],
        StoredScalar { offset, is_half }: StoredScalar,
        values: &[u32],
        bytes: &mut [u8],
    ) -> Result<Option<(usize, Rival)>> {
        let (now, shift, offset, mut race) = (self.now, self.shift, offset as usize, None);
        for (thread, at) in within_bounds(active, offsets) {
            let changes_value = read_scalar(bytes, at + offset, is_half) != values[thread];
            write_scalar(bytes, at + offset, is_half, values[thread]);
            if let Some(rival) = self.accesses.write((at + offset) >> shift, now.by(thread), changes_value)? {
                race.get_or_insert((thread, rival));
            }
        }
        Ok(race)
    }
}

#[derive(Default)]
struct Pages(Vec<Option<Box<[Records; PAGE]>>>);

impl Pages {
    #[inline(always)]
    fn get(&self, place: usize) -> Option<&Records> {
        Some(&self.0.get(place / PAGE)?.as_ref()?[place % PAGE])
    }

    #[inline(always)]
    fn get_mut(&mut self, place: usize) -> Result<&mut Records> {
        if place / PAGE >= self.0.len() {
            self.0.resize_with(place / PAGE + 1, || None);
        }
        match &mut self.0[place / PAGE] {
            Some(page) => Ok(&mut page[place % PAGE]),
            missing => Ok(&mut missing.insert(new_page()?)[place % PAGE]),
        }
    }
}

#[cold]
fn new_page() -> Result<Box<[Records; PAGE]>> {
    check_room(size_of::<[Records; PAGE]>() as u64).map_err(|error| error.within("while checking for races"))?;
    Ok(bytemuck::zeroed_box())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Debug)]
    struct Access {
        workgroup: usize,
        barriers: u32,
        thread: usize,
        /// None for a read.
        value: Option<bool>,
    }

    /// The reference remembers every access. A run ends at its first race, as that spoils the launch.
    #[test]
    fn two_records_of_each_kind_find_the_first_race_just_where_all_records_would() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let (mut accesses, mut history, mut barriers) = (Accesses::default(), Vec::<Access>::new(), [0; 3]);
            let (workgroups, writes_in_four, mut held) = (random.usize(1..=3), random.u8(1..=4), false);
            for _ in 0..8 {
                let (workgroup, thread) = (random.usize(..workgroups), random.usize(..3));
                barriers[workgroup] += u32::from(random.bool());
                let value = (random.u8(..4) < writes_in_four).then(|| random.u8(..4) > 0);
                let access = Access { workgroup, barriers: barriers[workgroup], thread, value };
                let expected = history.iter().any(|it| {
                    let is_ordered =
                        it.workgroup == workgroup && (it.thread == thread || it.barriers < access.barriers);
                    it.value != value && !is_ordered
                });
                let now = Visit::new(workgroup as u32, access.barriers, 0).by(thread);
                let found = match value {
                    Some(value) => accesses.write(5, now, std::mem::replace(&mut held, value) != value),
                    None => accesses.read(5, now),
                };
                history.push(access);
                assert_eq!(found.unwrap().is_some(), expected, "{history:#?}");
                if expected {
                    break;
                }
            }
        }
    }
}
