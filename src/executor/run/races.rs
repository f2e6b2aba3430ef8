//! Finds races from who has used each place, so that they show in whatever order the threads happen to run.
//!
//! Two accesses are ordered if one thread made both, or if a barrier of their workgroup lies between. For each place it
//! is enough to remember two reads and two writes: two from different workgroups if there are such, since no later
//! access is ordered after both, and otherwise two by different threads since the last barrier.
//!
//! Atomics need no tracking, as WGSL lets nothing else reach the memory of one.

use crate::error::Result;
use crate::executor::check_room;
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

    fn by(self, thread: usize) -> Visit {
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

/// The first thread of an instruction that races, if any does.
pub type Race = Option<(usize, Rival)>;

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
    /// Notes the access, and puts it in `race` if that is empty and the access has a rival. Threads often set one flag
    /// to one value, so a write that does not change the value is no rival of another write.
    #[inline(always)]
    fn visit_shared(
        &mut self,
        place: usize,
        now: Visit,
        is_write: bool,
        changes_value: bool,
        race: &mut Race,
    ) -> Result<()> {
        let (first, second) =
            (&mut self.first.page_of(place)?[place % PAGE], &mut self.second.page_of(place)?[place % PAGE]);
        for [read, write] in [&*first, &*second] {
            if write.is_unordered_with(now) && (!is_write || changes_value || write.has_varied_for(now)) {
                race.get_or_insert((now.thread(), Rival { visit: *write, is_write: true }));
            } else if is_write && read.is_unordered_with(now) {
                race.get_or_insert((now.thread(), Rival { visit: *read, is_write: false }));
            }
        }
        let (first, second) = (&mut first[usize::from(is_write)], &mut second[usize::from(is_write)]);
        if !first.is_unordered_with(now) {
            *first = if is_write { now.following(*first, changes_value) } else { now };
        } else if second.workgroup == 0 || second.workgroup == first.workgroup {
            *second = now;
        }
        Ok(())
    }
}

/// One instruction's accesses to a variable.
pub struct Tracking<'a> {
    accesses: &'a mut Accesses,
    now: Visit,
    /// How many low bits of an offset lie within one place.
    shift: u32,
    pub race: Race,
}

impl<'a> Tracking<'a> {
    pub fn new(accesses: &'a mut Accesses, now: Visit, shift: u32) -> Self {
        Tracking { accesses, now, shift, race: None }
    }

    /// Takes each thread with its offset, and for a write whether that changes the value.
    #[inline(never)]
    pub fn visit<const IS_WRITE: bool>(&mut self, visits: impl Iterator<Item = (usize, usize, bool)>) -> Result<()> {
        let (now, shift) = (self.now, self.shift);
        let mut visits = visits.map(|(thread, offset, changes_value)| (now.by(thread), offset >> shift, changes_value));
        let mut next = visits.next();
        while let Some((now, place, changes_value)) = next {
            // Neighbouring threads mostly use places on one page that no other thread has used, and need no more than
            // to leave their records.
            let (number, is_shared) = (place / PAGE, self.accesses.second.has_page_of(place));
            let page = self.accesses.first.page_of(place)?;
            let is_alone =
                |records: &Records, now| !records[0].is_unordered_with(now) && !records[1].is_unordered_with(now);
            if is_shared || !is_alone(&page[place % PAGE], now) {
                self.accesses.visit_shared(place, now, IS_WRITE, changes_value, &mut self.race)?;
                next = visits.next();
                continue;
            }
            while let Some((now, place, changes_value)) = next
                && place / PAGE == number
                && is_alone(&page[place % PAGE], now)
            {
                let own = &mut page[place % PAGE][usize::from(IS_WRITE)];
                *own = if IS_WRITE { now.following(*own, changes_value) } else { now };
                next = visits.next();
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Pages(Vec<Option<Box<[Records; PAGE]>>>);

impl Pages {
    #[inline(always)]
    fn has_page_of(&self, place: usize) -> bool {
        matches!(self.0.get(place / PAGE), Some(Some(_)))
    }

    #[inline(always)]
    fn page_of(&mut self, place: usize) -> Result<&mut [Records; PAGE]> {
        if place / PAGE >= self.0.len() {
            self.0.resize_with(place / PAGE + 1, || None);
        }
        match &mut self.0[place / PAGE] {
            Some(page) => Ok(page),
            missing => Ok(missing.insert(new_page()?)),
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
                let mut tracking = Tracking::new(&mut accesses, Visit::new(workgroup as u32, access.barriers, 0), 0);
                let changes_value = value.is_some_and(|value| std::mem::replace(&mut held, value) != value);
                let visits = [(thread, 5, changes_value)].into_iter();
                if value.is_some() { tracking.visit::<true>(visits) } else { tracking.visit::<false>(visits) }.unwrap();
                history.push(access);
                assert_eq!(tracking.race.is_some(), expected, "{history:#?}");
                if expected {
                    break;
                }
            }
        }
    }
}
