//! Lists of what the stream was given, with GPU times for launches.

use super::FlushCause;
use crate::backend::Interval;
use crate::cause::{Cause, Task};
use crate::command::Command;
use std::cell::Cell;
use std::rc::Rc;

pub enum Event {
    Launch {
        label: Rc<str>,
        workgroups: Option<[u32; 3]>,
        reads: Vec<Rc<str>>,
        writes: Vec<Rc<str>>,
    },
    /// "write", "fill", "copy" or "read", and its bytes.
    Transfer(&'static str, u64),
    Submit(FlushCause),
}

pub struct TraceEntry {
    pub event: Event,
    pub host_ms: f64,
    pub on_gpu: Cell<Option<Interval>>,
}

type Entries = Vec<Rc<TraceEntry>>;
type LaunchOfEachDispatch = Vec<Option<Rc<TraceEntry>>>;

#[derive(Default)]
pub struct Traces {
    /// Several may be under way, nested or not.
    active: Vec<(u32, Entries)>,
    started: u32,
    /// The batch's launches, each with the place of its first command.
    positions: Vec<(usize, Rc<TraceEntry>)>,
    /// For each timed submit, the times that will arrive and the launches that they belong to.
    expected: Vec<(Task<Vec<Interval>>, LaunchOfEachDispatch)>,
    /// The trace that ended last may have taken times that another is waiting for.
    last_collection: Option<Cause>,
}

impl Traces {
    pub fn is_active(&self) -> bool {
        !self.active.is_empty()
    }

    pub fn start(&mut self) -> u32 {
        self.started = self.started.wrapping_add(1);
        self.active.push((self.started, Vec::new()));
        self.started
    }

    pub(super) fn add(&mut self, event: Event, host_ms: f64, position: usize) {
        let entry = Rc::new(TraceEntry { event, host_ms, on_gpu: Cell::new(None) });
        self.active.iter_mut().for_each(|(_, entries)| entries.push(entry.clone()));
        if matches!(entry.event, Event::Launch { .. }) {
            self.positions.push((position, entry));
        }
    }

    pub(super) fn expect(&mut self, intervals: Task<Vec<Interval>>, commands: &[Command]) {
        let dispatches = (0..commands.len()).filter(|&place| matches!(commands[place], Command::Dispatch(_)));
        let launch_of = |place| self.positions[..self.positions.partition_point(|(first, _)| *first <= place)].last();
        let launches = dispatches.map(|place| launch_of(place).map(|(_, entry)| entry.clone())).collect();
        self.expected.push((intervals, launches));
    }

    pub(super) fn forget_positions(&mut self) {
        self.positions.clear();
    }

    /// Gives the trace's entries, once the GPU's times for them have arrived.
    pub fn end(&mut self, id: u32) -> Task<Entries> {
        let place = self.active.iter().position(|(active, _)| *active == id);
        let entries = place.map(|place| self.active.remove(place).1).unwrap_or_default();
        let expected = std::mem::take(&mut self.expected);
        let (collection, verdict) = Cause::pending();
        let earlier = self.last_collection.replace(collection);
        Box::pin(async move {
            for (intervals, launches) in expected {
                for ((start, end), launch) in intervals.await.into_iter().zip(launches) {
                    let Some(launch) = launch else { continue };
                    let first_start = launch.on_gpu.get().map_or(start, |(start, _)| start);
                    // Timestamps can run backwards.
                    launch.on_gpu.set(Some((first_start, end.max(first_start))));
                }
            }
            if let Some(earlier) = earlier {
                earlier.settled().await;
            }
            verdict.settle(Ok(()));
            entries
        })
    }
}
