//! Runs a program on the runtime and on plain vectors, and compares every read.

mod contents;
mod graphs;
mod loads;
mod wraps;

use crate::program::{GRAPHS, SLOTS, Step, View};
use crate::rig::{Rig, array};
use contents::{Change, Pair, Part};
use graphs::{Body, Graph};
use loads::Load;
use sluice::cause::Task;
use sluice::data::{DType, Slice};
use sluice::error::{Code, Error, Result};
use std::collections::VecDeque;
use wraps::AppObject;

struct Read {
    step: usize,
    task: Task<Result<Vec<u32>>>,
    /// None where the read must fail, because a graph had not been launched.
    expected: Option<Vec<u32>>,
}

pub struct Model<'a> {
    rig: &'a Rig,
    slots: [Option<Pair>; SLOTS],
    graphs: [Option<Graph>; GRAPHS],
    /// The body of the capture under way.
    body: Option<Body>,
    app_objects: Vec<AppObject>,
    loads: VecDeque<Load>,
    reads: Vec<Read>,
    steps: usize,
    errors: Vec<Error>,
}

impl Model<'_> {
    /// Ends by reading and disposing all that is left. Gives the errors that the app was told. A step that is refused
    /// changes nothing in the model.
    pub fn run(rig: &Rig, program: &[Step]) -> Vec<Error> {
        let mut model = Model {
            rig,
            slots: Default::default(),
            graphs: Default::default(),
            body: None,
            app_objects: AppObject::all(),
            loads: VecDeque::new(),
            reads: Vec::new(),
            steps: 0,
            errors: Vec::new(),
        };
        model.take_all(program);
        (0..SLOTS).for_each(|slot| model.read_and_dispose(slot));
        while !model.loads.is_empty() {
            model.take_all(&[Step::Receive { slot: 0 }]);
            model.read_and_dispose(0);
        }
        (0..GRAPHS).for_each(|graph| model.dispose_graph(graph));
        model.app_objects.clear();
        model.take_all(&vec![Step::Await(0); model.reads.len()]);
        model.take_all(&[Step::Sync]);
        model.errors
    }

    fn read_and_dispose(&mut self, slot: usize) {
        if let Some(Pair { part, .. }) = &self.slots[slot] {
            self.take_all(&[Step::Read(View(slot, 0, part.len())), Step::Dispose { slot }]);
        }
    }

    fn take_all(&mut self, mut program: &[Step]) {
        while let Some((&step, rest)) = program.split_first() {
            let body;
            (body, program) = rest.split_at(if let Step::Capture { steps, .. } = step { steps } else { 0 });
            self.rig.hear_of_loss();
            self.steps += 1;
            let outcome = self.perform(step, body);
            self.errors.extend(outcome.err());
            if self.body.is_none() {
                self.loads.iter_mut().for_each(|load| load.go_on(self.rig));
            }
        }
    }

    /// Gives words unlike those of any other step, so that stale data cannot pass for right.
    fn fresh_words(&self, length: usize) -> Vec<u32> {
        (0..length).map(|index| ((self.steps << 16) + index) as u32).collect()
    }

    /// Something is missing only where the step that was to make it has failed, and this one then fails likewise.
    fn unless_missing<T>(&self, found: Option<T>) -> Result<T> {
        found.ok_or_else(|| self.errors.last().expect("an earlier step has failed").clone())
    }

    fn pair(&self, View(slot, start, length): View) -> Result<Pair> {
        let Pair { slice, part } = self.unless_missing(self.slots[slot].as_ref())?;
        let slice = if self.rig.is_texture(*slice) { *slice } else { slice.view(start as u64, Some(length as u64))? };
        Ok(Pair { slice, part: part.view(start..start + length) })
    }

    fn change(&mut self, change: Change) {
        match &mut self.body {
            Some(body) => body.changes.push(change),
            None => change.apply(),
        }
    }

    fn empty(&mut self, slot: usize) {
        if let Some(old) = self.slots[slot].take() {
            self.rig.dispose(old.slice);
        }
    }

    fn put(&mut self, slot: usize, pair: Result<Pair>) -> Result<()> {
        self.empty(slot);
        pair.map(|pair| self.slots[slot] = Some(pair))
    }

    /// A graph makes its allocations anew at each launch, so the first contents are a change like any other.
    fn put_new(&mut self, slot: usize, slice: Result<Slice>, words: Vec<u32>) -> Result<()> {
        let part = Part::zeros(words.len());
        if let Some(body) = &mut self.body {
            body.made.push(part.clone());
        }
        self.change(Change::Write(part.clone(), words.into()));
        self.put(slot, slice.map(|slice| Pair { slice, part }))
    }

    fn perform(&mut self, step: Step, body: &[Step]) -> Result<()> {
        let (rig, runtime) = (self.rig, &self.rig.runtime);
        match step {
            Step::Upload { slot, length } => {
                let words = self.fresh_words(length);
                self.put_new(slot, runtime.upload(&array(&words)), words)?;
            }
            Step::Zeros { slot, length } => {
                self.put_new(slot, runtime.allocate(DType::U32, length as u64, true), vec![0; length])?;
            }
            Step::Texture { slot, shape } => self.put_new(slot, rig.texture(shape), vec![0; shape.words()])?,
            Step::Wrap { slot, object } => self.wrap(slot, object)?,
            Step::WrapExposed { from, slot } => self.wrap_exposed(from, slot)?,
            Step::AppWrites(object) => self.write_as_the_app(object)?,
            Step::Clone { from, slot } => {
                let original = self.unless_missing(self.slots[from].clone());
                self.put(slot, original.and_then(|it| Ok(Pair { slice: runtime.clone_handle(&it.slice)?, ..it })))?;
            }
            Step::Dispose { slot } => self.empty(slot),
            Step::Write(to) => {
                let (words, to) = (self.fresh_words(to.2), self.pair(to)?);
                rig.write(to.slice, &words)?;
                self.change(Change::Write(to.part, words.into()));
            }
            Step::Fill(to, word) => {
                let Pair { slice, part } = self.pair(to)?;
                runtime.fill(&slice, word.into())?;
                self.change(Change::Write(part, vec![word; to.2].into()));
            }
            Step::Copy { from, to } => {
                let (from, to) = (self.pair(from)?, self.pair(to)?);
                rig.copy(from.slice, to.slice)?;
                self.change(Change::Copy { from: from.part, to: to.part });
            }
            Step::Launch { kernel, x, y, count } => {
                let (x, y, count) = (self.pair(x)?, self.pair(y)?, count.map(|it| self.pair(it)).transpose()?);
                rig.launch_counted(kernel, x.slice, y.slice, count.as_ref().map(|it| it.slice))?;
                let inputs = [x].into_iter().chain(count).map(|it| it.part).collect();
                self.change(Change::Launch { inputs, y: y.part });
            }
            Step::StandIn { x, y } => {
                let (x, y) = (self.pair(x)?, self.pair(y)?);
                rig.launch_with_stand_in(x.slice, y.slice)?;
                self.change(Change::StandIn { x: x.part, y: y.part });
            }
            Step::Capture { graph, .. } => self.capture(graph, body)?,
            Step::LaunchGraph(graph) => self.launch_graph(graph)?,
            Step::DisposeGraph(graph) => self.dispose_graph(graph),
            Step::Load { length, announced } => {
                self.loads.push_back(Load::begin(rig, self.fresh_words(length), announced))
            }
            Step::Receive { slot } => {
                let (slice, words) = self.loads.pop_front().expect("a load is under way").end(rig);
                self.put_new(slot, slice, words)?;
            }
            Step::Read(from) => {
                let Pair { slice, part } = self.pair(from)?;
                let expected = (!part.taint().is_unlaunched).then(|| part.words());
                let start = || rig.start_read(slice);
                let task = if expected.is_some() { start() } else { rig.doubtfully(start) }?;
                self.reads.push(Read { step: self.steps, task, expected });
            }
            Step::Await(_) if self.reads.is_empty() => {}
            Step::Await(place) => self.reads.remove(place % self.reads.len()).check(rig)?,
            Step::Sync => rig.wait(runtime.sync()?)?,
            Step::Flush => runtime.flush()?,
            Step::Age => runtime.age(),
            Step::Trim => runtime.trim(),
        }
        Ok(())
    }
}

impl Read {
    fn check(self, rig: &Rig) -> Result<()> {
        let Read { step, task, expected } = self;
        match (rig.wait(task), expected) {
            (Err(error), None) if error.code() == Code::NotExecuted => Ok(()),
            (Err(error), _) => Err(error),
            (Ok(_), None) => panic!("the read of step {step} gave what a graph had not yet computed"),
            (Ok(words), Some(expected)) if words == expected => Ok(()),
            (Ok(words), Some(expected)) => {
                let at = words.iter().zip(&expected).take_while(|(word, wanted)| word == wanted).count();
                panic!("the read of step {step} has {:#x} at {at}, not {:#x}", words[at], expected[at])
            }
        }
    }
}

/// Names the case if the test panics while this lives.
pub struct Case(pub String);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the case: {}", self.0);
        }
    }
}
