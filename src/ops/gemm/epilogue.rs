//! The app's statements that run on each result.

use super::Options;
use super::problem::Problem;
use crate::data::{DType, Slice};
use crate::device::Limit;
use crate::error::Result;
use crate::fail;
use crate::ops::Context;
use crate::ops::snippet::{Arguments, Form, Given, Snippet};

/// `result.wgsl` sets these, and knows them by their places.
const VARIABLES: [(&str, DType); 4] =
    [("c", DType::F32), ("row", DType::U32), ("column", DType::U32), ("batch", DType::U32)];

/// The product binds c once and a twice, as words and as runs. It binds b twice as well, or else once with its scales.
const OWN_BUFFERS: u64 = 5;

pub fn check<'a>(context: &Context, problem: &Problem, options: Options<'a>) -> Result<Option<Snippet<'a>>> {
    let Options { epilogue, args, prelude, .. } = options;
    Snippet::check_optional("epilogue", epilogue, prelude, &args)?;
    let Some(text) = epilogue else { return Ok(None) };
    let mut all = Arguments(VARIABLES.iter().map(|&(name, dtype)| (name, Given::Variable(dtype))).collect());
    for (name, given) in args.0 {
        let given = check_argument(name, given, problem.c.slice.length);
        all.0.push((name, given.map_err(|error| error.within(format_args!("argument \"{name}\"")))?));
    }
    let snippet = Snippet::new(context, Form::Epilogue, text, prelude, all)?;
    snippet.check_apart(context, "c", &problem.result)?;
    check_buffer_count(context, problem, &snippet.args).map_err(|error| error.within("args"))?;
    Ok(Some(snippet))
}

/// Each launch checks this too, but the tuner answers a launch's refusal by trying other configurations. Some of those
/// bind less, so a slow one would silently stand in for the right one.
fn check_buffer_count(context: &Context, problem: &Problem, args: &Arguments) -> Result<()> {
    let own = OWN_BUFFERS + u64::from(problem.weights.is_some_and(|weights| weights.zero_points.is_some()));
    let buffers = own + args.0.iter().filter(|(_, given)| given.buffer().is_some()).count() as u64;
    context.device().limits.check(Limit::StorageBuffers, "the number of buffers, with the product's own,", buffers)
}

/// Cuts a buffer that is laid out as the result to the `extent` of that.
fn check_argument(name: &str, given: Given, extent: u64) -> Result<Given> {
    match given {
        _ if VARIABLES.iter().any(|(variable, _)| *variable == name) => {
            fail!(InvalidArgument, "an epilogue already has c, row, column and batch")
        }
        Given::Atomics(_) => fail!(InvalidArgument, "an epilogue only reads its arguments, so none can be atomic"),
        Given::Elements(slice) if slice.length < extent => {
            let hint = "give { array: buffer } to index it yourself";
            fail!(InvalidArgument, "expected {extent} elements, laid out as the result, got {slice}; {hint}")
        }
        Given::Elements(slice) => Ok(Given::Elements(Slice { length: extent, ..slice })),
        _ => Ok(given),
    }
}
