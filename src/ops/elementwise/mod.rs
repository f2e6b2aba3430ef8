//! The app's statements, run once for each index.

use super::primitive::{Count, Threads, check_length, workgroup_size};
use super::snippet::{Arguments, Form, Snippet, Template};
use super::{Builtin, Context, Results};
use crate::error::Result;
use crate::fail;
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;

const TEMPLATE: Template =
    Template { label: Elementwise::NAME, wgsl: include_str!("elementwise.wgsl"), buffer_names: &["count"] };
/// From this length on, a thread takes several runs, to keep memory busy. In a shorter call the statements may be what
/// takes the time, so it gets as many threads as it can use.
const LONG: u64 = 1 << 19;
/// On an NVIDIA H200, three runs a thread are fastest where all elements fill a word, and four where some are smaller.
const WORD_THREAD_RUNS: u64 = 3;
const MOST_THREAD_RUNS: u64 = 4;
/// With a count, workgroups take several spans each, so that few are started only to find no work.
const MOST_COUNTED_WORKGROUPS: u64 = 4096;

#[derive(Deserialize)]
pub struct Elementwise<'a> {
    pub statements: &'a str,
    #[serde(borrow)]
    pub args: Arguments<'a>,
    #[serde(borrow)]
    pub options: Options<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options<'a> {
    pub label: Option<&'a str>,
    pub prelude: Option<&'a str>,
    pub length: Option<u64>,
    pub count: Count,
}

/// As in `elementwise.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    length: u32,
    span: u32,
    workgroups: u32,
    count_start: u32,
}

impl Builtin for Elementwise<'_> {
    const NAME: &'static str = "elementwise";

    fn label(&self) -> Option<&str> {
        self.options.label
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Elementwise { statements, args, options } = self;
        let snippet = Snippet::new(context, Form::Statements, statements, options.prelude, args)?;
        let (length, count) = (length_of(&snippet, options.length)?, options.count.checked(context)?);

        // A run is the fewest elements that fill whole words of every buffer. A thread takes up to eight words of one.
        let sizes = || snippet.args.elements().map(|(.., slice)| slice.dtype.size());
        let run = 4 / sizes().min().unwrap_or(4);
        let most_runs = if run == 1 { WORD_THREAD_RUNS } else { MOST_THREAD_RUNS };
        let thread_runs = (32 / (run * sizes().max().unwrap_or(4))).min(most_runs);
        let threads = workgroup_size(context.device());
        let kernel = snippet.kernel(context, &TEMPLATE, &(threads, count.is_given()), || {
            let definitions = Threads::Portable.definitions(threads).with("has_count", count.is_given());
            definitions.with("run", run).with("thread_runs", thread_runs).with("has_remainder", run > 1)
        })?;

        let span = threads * run * if length < LONG { 1 } else { thread_runs };
        let workgroups = length.div_ceil(span).min(if count.is_given() { MOST_COUNTED_WORKGROUPS } else { u64::MAX });
        let parameters = Parameters {
            length: length as u32,
            span: span as u32,
            workgroups: workgroups as u32,
            count_start: count.start(context),
        };
        snippet.launch(
            context,
            &kernel,
            bytemuck::cast_slice(&[parameters]),
            &[count.argument()],
            [workgroups, 1, 1],
        )?;
        Ok(Results::new())
    }
}

fn length_of(snippet: &Snippet, option: Option<u64>) -> Result<u64> {
    match (snippet.length()?, option) {
        (Some(length), Some(option)) if option != length => {
            fail!(InvalidArgument, "length: expected {length}, as the buffers have, got {option}")
        }
        (Some(length), _) | (None, Some(length)) => check_length(length).map(|()| length),
        (None, None) => {
            fail!(
                InvalidArgument,
                "expected a DeviceBuffer among the arguments, or the option length, to give the length"
            )
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<Parameters>(TEMPLATE.wgsl);
}
