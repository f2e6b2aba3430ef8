//! A launch of one of the app's kernels.

use super::Core;
use super::decode::Decoder;
use crate::command::Sampler;
use crate::data::Value;
use crate::error::Result;
use crate::fail;
use crate::kernel::{Argument, Arguments, Grid, Kernel};
use crate::wgsl::{Binding, Resource};
use js_sys::Function;
use serde::Deserialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// The values are the buffers for the stand-in if there is one, the names of arguments that are for no binding, the
    /// grid, and then an argument for each binding. Returns false, with nothing done, if the kernel's id has lapsed.
    pub fn launch(&self, at: usize, kernel: f64, stand_in: Option<Function>) -> bool {
        let Some(kernel) = self.lent_kernel(kernel) else { return false };
        self.host.answer(|| self.in_place_of(stand_in, at, |decoder| self.launch_from(&kernel, decoder)).map(|()| true))
    }
}

impl Core {
    fn launch_from(&self, kernel: &Kernel, decoder: &mut Decoder) -> Result<()> {
        if !decoder.take_nothing() {
            let extra_names = decoder.value();
            extra_names.list()?.iter().try_for_each(|name| kernel.check_extra_argument(<&str>::deserialize(name)?))?;
        }
        let grid = read_grid(decoder).map_err(|error| kernel.blame(error.within("grid")))?;
        self.runtime.launch_by(kernel, &mut AppArguments { decoder, value: Value::Nothing, sampler: None }, &grid)
    }
}

/// Decodes each argument when the check asks for it.
struct AppArguments<'a, 'b> {
    decoder: &'a mut Decoder<'b>,
    /// What the latest argument refers to.
    value: Value,
    sampler: Option<Rc<Sampler>>,
}

impl Arguments for AppArguments<'_, '_> {
    fn next(&mut self, binding: &Binding) -> Result<Argument<'_>> {
        if let Some(slice) = self.decoder.take_buffer() {
            return Ok(Argument::Buffer(slice));
        }
        self.value = self.decoder.value();
        Ok(match (&self.value, &binding.resource) {
            (Value::Nothing, _) => Argument::Unused,
            (Value::DeviceTexture(slice), _) => Argument::DeviceTexture(*slice),
            (Value::AppTexture(texture), _) => Argument::AppTexture(texture),
            (descriptor @ Value::Record(_), Resource::Sampler { .. }) => {
                Argument::Sampler(self.sampler.insert(Rc::new(Sampler::deserialize(descriptor)?)))
            }
            (plain, _) => Argument::Plain(plain),
        })
    }
}

fn read_grid(decoder: &mut Decoder) -> Result<Grid> {
    const EXACTLY_ONE: &str = "exactly one of threads, workgroups and indirectWorkgroups";
    let Some(fields) = decoder.open_record() else {
        return Err(decoder.value().mismatch(&format!("an object with {EXACTLY_ONE}")));
    };
    let (mut grid, mut max_threads) = (None, None);
    for _ in 0..fields {
        let kind = decoder.name();
        if decoder.take_nothing() {
            continue;
        }
        let value = decoder.value();
        if kind == "maxThreads" {
            max_threads = Some(value.count().map_err(|error| error.within("maxThreads"))?);
            continue;
        }
        grid = Some(match kind {
            _ if grid.is_some() => fail!(InvalidArgument, "give {EXACTLY_ONE}"),
            "threads" => match value {
                Value::Buffer(count) => Grid::Counted { count, max_threads: 0 },
                _ => Grid::Threads(read_counts(&value)?),
            },
            "workgroups" => Grid::Workgroups(read_counts(&value)?),
            "indirectWorkgroups" => Grid::Indirect(Deserialize::deserialize(&value)?),
            _ => fail!(InvalidArgument, "expected threads, workgroups or indirectWorkgroups, got \"{kind}\""),
        });
    }
    match (grid, max_threads) {
        (None, _) => fail!(InvalidArgument, "give {EXACTLY_ONE}"),
        (Some(Grid::Counted { count, .. }), Some(max_threads)) => Ok(Grid::Counted { count, max_threads }),
        (Some(Grid::Counted { .. }), None) => fail!(InvalidArgument, "give maxThreads where threads is a buffer"),
        (Some(_), Some(_)) => fail!(InvalidArgument, "give maxThreads only where threads is a buffer"),
        (Some(grid), None) => Ok(grid),
    }
}

/// A count that is left out is 1, but the first must be given.
fn read_counts(value: &Value) -> Result<[u64; 3]> {
    let mut counts = [1; 3];
    match value {
        Value::Number(_) => counts[0] = value.count()?,
        Value::Numbers(given) if (1..=3).contains(&given.len()) => {
            for (count, number) in counts.iter_mut().zip(given) {
                *count = Value::Number(*number).count()?;
            }
        }
        Value::List(given) if (1..=3).contains(&given.len()) && !given[0].is_nothing() => {
            for (count, item) in counts.iter_mut().zip(given).filter(|(_, item)| !item.is_nothing()) {
                *count = item.count()?;
            }
        }
        _ => return Err(value.mismatch("a count, or an array of one to three")),
    }
    Ok(counts)
}
