//! Random programs, in which every step is one that the runtime accepts.

use super::{APP_OBJECTS, Announced, FREE_SLOTS, GRAPHS, SLOTS, Shape, Step, View, slots_of, temporary_slots_of};
use fastrand::Rng;
use std::collections::VecDeque;
use std::ops::Range;

/// Few, so that buffers are recycled, and on both sides of the limits on staged fills and writes.
const LENGTHS: [usize; 6] = [1, 16, 16, 63, 400, 4200];
/// Only the second has rows that need no padding. The last two are for transfers alone.
const SHAPES: [Shape; 4] = [
    Shape("r32uint", [5, 3, 1]),
    Shape("r32uint", [64, 2, 1]),
    Shape("r8uint", [7, 2, 2]),
    Shape("rgba16uint", [3, 1, 2]),
];
/// Graphs that launch each other could double in length again and again.
const MOST_STEPS_OF_GRAPH: usize = 60;

/// The steps that need one kind of runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extras {
    /// For a dry one.
    StandIns,
    /// For one that takes its device for a real one.
    Wraps,
}

/// What is in a slot.
#[derive(Clone, Copy)]
struct Held {
    length: usize,
    shape: Option<Shape>,
    /// The same for all handles on one allocation.
    origin: usize,
}

struct Writer {
    random: Rng,
    extras: Extras,
    steps: Vec<Step>,
    slots: [Option<Held>; SLOTS],
    /// How many steps each live graph runs.
    graphs: [Option<usize>; GRAPHS],
    /// The graph whose body is being written.
    capturing: Option<usize>,
    /// The lengths of the loads under way.
    loads: VecDeque<usize>,
}

pub fn seeded(seed: u64, steps: usize, extras: Extras) -> Vec<Step> {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        extras,
        steps: Vec::new(),
        slots: [None; SLOTS],
        graphs: [None; GRAPHS],
        capturing: None,
        loads: VecDeque::new(),
    };
    writer.write(steps);
    writer.steps
}

impl Writer {
    fn write(&mut self, count: usize) {
        let end = self.steps.len() + count;
        while self.steps.len() < end {
            let step = self.step();
            self.steps.extend(step);
        }
    }

    /// None where the kind of step that was drawn has nothing to work on.
    fn step(&mut self) -> Option<Step> {
        let slot = self.random.usize(self.capturing.map_or(0..FREE_SLOTS, slots_of));
        if self.slots[slot].is_none() && self.random.bool() {
            return Some(self.create(slot));
        }
        let (graph, has_wraps) = (self.random.usize(..GRAPHS), self.extras == Extras::Wraps);
        // A body may take only the steps that come first here.
        Some(match self.random.u8(..if self.capturing.is_some() { 42 } else { 62 }) {
            0..5 => self.slots[slot].take().map(|_| Step::Dispose { slot })?,
            5..7 => Step::Clone { from: self.share(slot)?, slot },
            7..14 => Step::Write(self.view(|_| true)?),
            14..17 => Step::Fill(self.view(|held| held.shape.is_none())?, self.random.u32(..3)),
            17..27 => self.copy()?,
            27..35 => self.launch()?,
            35..37 if has_wraps => self.wrap(slot),
            35..37 => return None,
            37..42 => self.launch_graph(graph)?,
            42..44 => return self.capture(graph),
            44 => self.graphs[graph].take().map(|_| self.clear(slots_of(graph))).map(|()| Step::DisposeGraph(graph))?,
            45 if has_wraps => Step::WrapExposed { from: self.share(slot)?, slot },
            46 if has_wraps => Step::AppWrites(self.random.usize(..APP_OBJECTS.len())),
            45 | 46 => return None,
            47 => self.load(),
            48..50 => {
                self.loads.pop_front().map(|length| self.hold(slot, length, None)).map(|()| Step::Receive { slot })?
            }
            50..56 => Step::Read(self.view(|_| true)?),
            56..60 => Step::Await(self.random.usize(..8)),
            _ => self.random.choice([Step::Sync, Step::Flush, Step::Age, Step::Trim])?,
        })
    }

    fn hold(&mut self, slot: usize, length: usize, shape: Option<Shape>) {
        self.slots[slot] = Some(Held { length, shape, origin: APP_OBJECTS.len() + self.steps.len() });
    }

    fn clear(&mut self, slots: Range<usize>) {
        self.slots[slots].fill(None);
    }

    fn create(&mut self, slot: usize) -> Step {
        if self.random.u8(..3) == 0 {
            let shape = self.random.choice(SHAPES).unwrap();
            self.hold(slot, shape.words(), Some(shape));
            return Step::Texture { slot, shape };
        }
        let length = self.random.choice(LENGTHS).unwrap();
        self.hold(slot, length, None);
        if self.random.u8(..3) > 0 { Step::Upload { slot, length } } else { Step::Zeros { slot, length } }
    }

    fn wrap(&mut self, slot: usize) -> Step {
        let object = self.random.usize(..APP_OBJECTS.len());
        let (length, shape) = APP_OBJECTS[object];
        self.slots[slot] = Some(Held { length, shape, origin: object });
        Step::Wrap { slot, object }
    }

    /// Gives `slot` what another holds, and says which.
    fn share(&mut self, slot: usize) -> Option<usize> {
        let View(from, ..) = self.view(|_| true)?;
        self.slots[slot] = self.slots[from];
        Some(from)
    }

    fn view(&mut self, fits: impl Fn(Held) -> bool) -> Option<View> {
        let candidates: Vec<usize> = (0..SLOTS).filter(|&slot| self.slots[slot].is_some_and(&fits)).collect();
        let slot = self.random.choice(candidates)?;
        let Held { length: whole, shape, .. } = self.slots[slot]?;
        let length = if shape.is_some() || self.random.bool() { whole } else { self.random.usize(1..=whole) };
        Some(View(slot, self.random.usize(0..=whole - length), length))
    }

    fn copy(&mut self) -> Option<Step> {
        let first = self.view(|_| true)?;
        let (ours, length) = (self.slots[first.0]?.shape, first.2);
        let View(slot, ..) = self.view(|held| match held.shape {
            Some(_) => held.shape == ours,
            None => held.length >= length,
        })?;
        let second = View(slot, self.random.usize(0..=self.slots[slot]?.length - length), length);
        let (from, to) = if self.random.bool() { (first, second) } else { (second, first) };
        Some(Step::Copy { from, to })
    }

    fn launch(&mut self) -> Option<Step> {
        let is_bindable = |held: Held| held.shape.is_none_or(|shape| shape.0 == "r32uint");
        let (x, y) = (self.view(is_bindable)?, self.view(is_bindable)?);
        let (read, written) = (self.slots[x.0]?, self.slots[y.0]?);
        if read.origin == written.origin && x.1 < y.1 + y.2 && y.1 < x.1 + x.2 {
            return None;
        }
        if self.extras == Extras::StandIns && self.random.u8(..3) > 0 {
            return Some(Step::StandIn { x, y });
        }
        let count = if self.random.u8(..4) == 0 { self.view(|held| held.shape.is_none()) } else { None };
        Some(Step::Launch { kernel: self.random.u8(..2), x, y, count })
    }

    fn launch_graph(&mut self, graph: usize) -> Option<Step> {
        let steps = self.graphs[graph]?;
        match self.capturing {
            Some(outer) if outer == graph || self.graphs[outer]? + steps > MOST_STEPS_OF_GRAPH => return None,
            Some(outer) => *self.graphs[outer].as_mut()? += steps,
            None => {}
        }
        Some(Step::LaunchGraph(graph))
    }

    /// Writes the capture and its body, and mostly gives a first launch. Otherwise the results are used with none.
    fn capture(&mut self, graph: usize) -> Option<Step> {
        // The graph that this one replaces is then disposed with its work pending.
        if self.graphs[graph].is_some() && self.random.bool() {
            self.steps.push(Step::LaunchGraph(graph));
        }
        let steps = self.random.usize(1..16);
        self.steps.push(Step::Capture { graph, steps });
        self.clear(slots_of(graph));
        (self.graphs[graph], self.capturing) = (Some(steps), Some(graph));
        self.write(steps);
        self.capturing = None;
        self.clear(temporary_slots_of(graph));
        (self.random.u8(..4) > 0).then_some(Step::LaunchGraph(graph))
    }

    fn load(&mut self) -> Step {
        let [length, hint] = [(); 2].map(|()| self.random.choice(LENGTHS).unwrap());
        self.loads.push_back(length);
        let announced = self.random.choice([Announced::Exactly, Announced::About(hint), Announced::Not]).unwrap();
        Step::Load { length, announced }
    }
}
