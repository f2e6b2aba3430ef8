//! The threads of a workgroup that take the next instruction.

use std::ops::Range;

/// A thread's `local_invocation_index`.
pub type Thread = u16;

#[derive(Default)]
pub struct Threads {
    /// In the order in which their stores and atomics take effect.
    list: Vec<Thread>,
    /// From the lowest to the highest. Arithmetic is done for all of these, which is faster than picking some out.
    span: Range<usize>,
}

impl Threads {
    pub fn start(&mut self, count: usize, random: Option<&mut fastrand::Rng>) {
        self.list.clear();
        self.list.extend(0..count as Thread);
        self.span = 0..count;
        if let Some(random) = random {
            random.shuffle(&mut self.list);
        }
    }

    pub fn list(&self) -> &[Thread] {
        &self.list
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.list.iter().map(|&thread| usize::from(thread))
    }

    pub fn ascending(&self) -> Vec<usize> {
        let mut sorted: Vec<usize> = self.iter().collect();
        sorted.sort_unstable();
        sorted
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn fills_span(&self) -> bool {
        self.list.len() == self.span.len()
    }

    pub fn leave_all(&mut self, to: &mut Vec<Thread>) {
        to.append(&mut self.list);
        self.span = 0..0;
    }

    /// `conditions` has one for each thread of the workgroup.
    pub fn leave_where(&mut self, conditions: &[u32], value: bool, to: &mut Vec<Thread>) {
        let leaving = conditions[self.span()].iter().filter(|&&condition| (condition != 0) == value).count();
        if leaving == self.span.len() {
            self.leave_all(to);
        } else if leaving > 0 {
            to.extend(self.list.extract_if(.., |thread| (conditions[usize::from(*thread)] != 0) == value));
            self.measure();
        }
    }

    pub fn rejoin(&mut self, from: &mut Vec<Thread>) {
        if !from.is_empty() {
            self.list.append(from);
            self.measure();
        }
    }

    fn measure(&mut self) {
        let (lowest, end) = self.list.iter().fold((Thread::MAX, 0), |(low, end), &it| (low.min(it), end.max(it + 1)));
        self.span = usize::from(lowest.min(end))..usize::from(end);
    }
}
