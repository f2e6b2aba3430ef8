//! The calls `sort` and `argsort`, and their checks. `passes.rs` does the sorting.

mod config;
mod host;
mod kernels;
mod passes;
mod problem;

use super::primitive::{Count, Order, check_apart, segment_of, word_buffer};
use super::tuned::Tuned;
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use problem::{Goal, Problem};
use serde::Deserialize;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Deserialize)]
pub struct Sort {
    pub keys: Slice,
    pub options: Options,
}

#[derive(Clone, Deserialize)]
pub struct Argsort {
    pub keys: Slice,
    pub options: Options,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub label: Option<String>,
    pub values: Option<Slice>,
    pub descending: bool,
    pub segment: Option<u64>,
    pub bits: Option<u64>,
    pub count: Count,
}

impl Options {
    fn check(&self, context: &Context, keys: Slice, goal: Goal) -> Result<Problem> {
        let count = self.count.checked(context)?;
        let segment = count.excludes("segment", self.segment).and(segment_of(&keys, self.segment))?;
        let bits = match self.bits {
            None => u32::BITS,
            Some(_) if keys.dtype != DType::U32 => fail!(InvalidArgument, "bits: it needs keys of u32, got {keys}"),
            Some(bits @ ..=32) => bits as u32,
            Some(bits) => fail!(InvalidArgument, "bits: expected at most 32, got {bits}"),
        };
        Ok(Problem { keys: keys.words(), goal, order: Order::new(keys.dtype, self.descending), segment, bits, count })
    }
}

impl Builtin for Sort {
    const NAME: &'static str = "sort";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Sort { keys, options: options @ Options { values, .. } } = self;
        word_buffer(context, "keys", &keys)?;
        let problem = options.check(context, keys, Goal::InPlace { values: values.map(|it| it.words()) })?;
        problem.count.check_apart(context, "keys", &keys)?;
        if let Some(values) = &values {
            word_buffer(context, "values", values)?;
            if values.length != keys.length {
                fail!(InvalidArgument, "values: expected one for each of {} keys, got {values}", keys.length);
            }
            check_apart(context, ("keys", &keys), ("values", values))?;
            problem.count.check_apart(context, "values", values)?;
        }
        if problem.is_sorted_already() {
            return Ok(smallvec![keys]);
        }
        if problem.segment == keys.length && problem.bits == u32::BITS && !problem.count.is_given() {
            let moved: SmallVec<[Slice; 2]> = [keys].into_iter().chain(values).collect();
            let on_host = move |buffers| host::sort(problem.order, buffers);
            context.with_host_version(&moved, &moved, on_host, || problem.run(context))?;
        } else {
            problem.run(context)?;
        }
        Ok(smallvec![keys])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

impl Builtin for Argsort {
    const NAME: &'static str = "argsort";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Argsort { keys, options } = self;
        word_buffer(context, "keys", &keys)?;
        if options.values.is_some() {
            fail!(InvalidArgument, "values: only sort takes them");
        }
        let places = options.count.result(context, DType::U32, keys.length)?;
        let problem = options.check(context, keys, Goal::Places(places))?;
        if keys.length > 0 {
            problem.run(context)?;
        }
        Ok(smallvec![places])
    }
}
