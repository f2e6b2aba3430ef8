//! Runs a program on the runtime and on plain vectors, and compares every read.

use crate::program::{SLOTS, Step, View};
use crate::rig::{Rig, add, array};
use sluice::cause::Task;
use sluice::data::{DType, Slice};
use sluice::error::{Error, Result};
use std::cell::RefCell;
use std::rc::Rc;

struct Contents {
    words: Vec<u32>,
    /// A skipped kernel had a part in it, so stand-ins that take it are skipped too.
    is_unexecuted: bool,
}

/// A view, on both sides.
struct Part {
    slice: Slice,
    contents: Rc<RefCell<Contents>>,
    range: std::ops::Range<usize>,
}

impl Part {
    fn words(&self) -> Vec<u32> {
        self.contents.borrow().words[self.range.clone()].to_vec()
    }

    fn is_unexecuted(&self) -> bool {
        self.contents.borrow().is_unexecuted
    }

    fn set(&self, words: &[u32], is_unexecuted: bool) {
        let contents = &mut *self.contents.borrow_mut();
        contents.words[self.range.clone()].copy_from_slice(words);
        contents.is_unexecuted = is_unexecuted || (contents.is_unexecuted && words.len() < contents.words.len());
    }
}

struct Read {
    step: usize,
    task: Task<Result<Vec<u32>>>,
    expected: Vec<u32>,
}

pub struct Model<'a> {
    rig: &'a Rig,
    slots: [Option<(Slice, Rc<RefCell<Contents>>)>; SLOTS],
    reads: Vec<Read>,
    steps: usize,
    errors: Vec<Error>,
}

impl Model<'_> {
    /// Ends by reading and disposing every buffer. Gives the errors that the app was told. A step that is refused
    /// changes nothing in the model.
    pub fn run(rig: &Rig, program: &[Step]) -> Vec<Error> {
        let mut model = Model { rig, slots: Default::default(), reads: vec![], steps: 0, errors: vec![] };
        program.iter().for_each(|&step| model.take(step));
        for slot in 0..SLOTS {
            if let Some((slice, _)) = model.slots[slot] {
                model.take(Step::Read(View(slot, 0, slice.length as usize)));
                model.take(Step::Dispose { slot });
            }
        }
        while !model.reads.is_empty() {
            model.take(Step::Await(0));
        }
        model.take(Step::Sync);
        model.errors
    }

    fn take(&mut self, step: Step) {
        if self.rig.probe.is_lost.get() {
            self.rig.runtime.lose("the test said so");
        }
        self.steps += 1;
        let outcome = self.perform(step);
        self.errors.extend(outcome.err());
    }

    /// Unlike those of any other step.
    fn fresh_words(&self, length: usize) -> Vec<u32> {
        (0..length).map(|index| (self.steps << 16 | index) as u32).collect()
    }

    /// A slot is empty only where the device was lost before it was filled.
    fn part(&self, View(slot, start, length): View) -> Result<Part> {
        let Some((slice, contents)) = self.slots[slot].clone() else {
            return Err(self.rig.runtime.epoch().unwrap_err());
        };
        Ok(Part { slice: slice.view(start as u64, Some(length as u64))?, contents, range: start..start + length })
    }

    fn put(&mut self, slot: usize, buffer: Result<Option<(Slice, Rc<RefCell<Contents>>)>>) -> Result<()> {
        if let Some((old, _)) = self.slots[slot].take() {
            self.rig.dispose(old);
        }
        buffer.map(|buffer| self.slots[slot] = buffer)
    }

    fn put_new(&mut self, slot: usize, slice: Result<Slice>, words: Vec<u32>) -> Result<()> {
        self.put(slot, slice.map(|slice| Some((slice, Rc::new(Contents { words, is_unexecuted: false }.into())))))
    }

    fn perform(&mut self, step: Step) -> Result<()> {
        let (rig, runtime) = (self.rig, &self.rig.runtime);
        match step {
            Step::Upload { slot, length } => {
                let words = self.fresh_words(length);
                self.put_new(slot, runtime.upload(&array(&words)), words)?;
            }
            Step::Zeros { slot, length } => {
                self.put_new(slot, runtime.allocate(DType::U32, length as u64, true), vec![0; length])?;
            }
            Step::Clone { from, slot } => {
                let clone = self.slots[from].clone().map(|(it, contents)| Ok((runtime.clone_handle(&it)?, contents)));
                self.put(slot, clone.transpose())?;
            }
            Step::Dispose { slot } => self.put(slot, Ok(None))?,
            Step::Write(to) => {
                let (words, to) = (self.fresh_words(to.2), self.part(to)?);
                runtime.write(&to.slice, 0, &array(&words))?;
                to.set(&words, false);
            }
            Step::Fill(to, word) => {
                let to = self.part(to)?;
                runtime.fill(&to.slice, word.into())?;
                to.set(&vec![word; to.range.len()], false);
            }
            Step::Copy { from, to } => {
                let (from, to) = (self.part(from)?, self.part(to)?);
                runtime.copy(&from.slice, &to.slice, 0)?;
                to.set(&from.words(), from.is_unexecuted());
            }
            Step::Launch { kernel, x, y } => {
                let (x, y) = (self.part(x)?, self.part(y)?);
                rig.launch(kernel, x.slice, y.slice)?;
                y.set(&vec![0; y.range.len()], true);
            }
            Step::StandIn { x, y } => {
                let (x, y) = (self.part(x)?, self.part(y)?);
                rig.launch_with_stand_in(x.slice, y.slice)?;
                let (mut sums, is_skipped) = (y.words(), x.is_unexecuted() || y.is_unexecuted());
                if is_skipped {
                    sums.fill(0)
                } else {
                    add(&x.words(), &mut sums)
                }
                y.set(&sums, is_skipped);
            }
            Step::Read(from) => {
                let from = self.part(from)?;
                self.reads.push(Read { step: self.steps, task: rig.start_read(from.slice)?, expected: from.words() });
            }
            Step::Await(_) if self.reads.is_empty() => {}
            Step::Await(place) => {
                let Read { step, task, expected } = self.reads.remove(place % self.reads.len());
                let words = rig.wait(task)?;
                if let Some(at) = (0..words.len()).find(|&at| words[at] != expected[at]) {
                    panic!("the read of step {step} has {:#x} at {at}, not {:#x}", words[at], expected[at]);
                }
            }
            Step::Sync => rig.wait(runtime.sync()?)?,
            Step::Flush => runtime.flush()?,
            Step::Age => runtime.age(),
            Step::Trim => runtime.trim(),
        }
        Ok(())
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
