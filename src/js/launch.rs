//! A launch of one of the app's kernels.

use super::Core;
use crate::command::Sampler;
use crate::data::Value;
use crate::error::Result;
use crate::fail;
use crate::kernel::{Argument, Grid, Kernel};
use crate::wgsl::{Binding, Resource};
use js_sys::Function;
use serde::Deserialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// The values are the grid, the names of arguments that are for no binding, the buffers for the stand-in, and then
    /// an argument for each binding. Returns false, with nothing done, if the kernel's id has lapsed.
    pub fn launch(&self, at: usize, kernel: f64, stand_in: Option<Function>) -> bool {
        let Some(kernel) = self.lent_kernel(kernel) else { return false };
        let values = self.channel.values(at);
        let [grid, extra_names, buffers, arguments @ ..] = &values[..] else {
            unreachable!("the face gives all three")
        };
        self.host.answer(|| {
            self.in_place_of(stand_in, buffers, || self.launch_with(&kernel, arguments, extra_names, grid))?;
            Ok(true)
        })
    }
}

impl Core {
    fn launch_with(&self, kernel: &Kernel, arguments: &[Value], extra_names: &Value, grid: &Value) -> Result<()> {
        if let Value::List(names) = extra_names {
            names.iter().try_for_each(|name| kernel.check_extra_argument(Deserialize::deserialize(name)?))?;
        }
        let grid = read_grid(grid).map_err(|error| kernel.blame(error.within("grid")))?;
        let samplers = read_samplers(kernel, arguments).map_err(|error| kernel.blame(error))?;
        let argument_for = |place: usize, _: &Binding| match &arguments[place] {
            Value::Buffer(slice) => Argument::Buffer(*slice),
            Value::AppTexture(texture) => Argument::Texture(texture),
            Value::Nothing => Argument::Unused,
            value => match samplers.iter().find(|(of, _)| *of == place) {
                Some((_, sampler)) => Argument::Sampler(sampler),
                None => Argument::Plain(value),
            },
        };
        self.runtime.launch_by(kernel, argument_for, grid)
    }
}

/// The descriptors that are given for sampler bindings, each with its place.
fn read_samplers(kernel: &Kernel, arguments: &[Value]) -> Result<Vec<(usize, Rc<Sampler>)>> {
    let mut samplers = Vec::new();
    for (place, (Binding { name, resource, .. }, given)) in
        kernel.program.entry.bindings.iter().zip(arguments).enumerate()
    {
        if let (Resource::Sampler { .. }, Value::Record(_)) = (resource, given) {
            let sampler =
                Sampler::deserialize(given).map_err(|error| error.within(format_args!("argument \"{name}\"")));
            samplers.push((place, Rc::new(sampler?)));
        }
    }
    Ok(samplers)
}

fn read_grid(grid: &Value) -> Result<Grid> {
    let mut given = grid.fields()?.iter().filter(|(_, value)| !value.is_nothing());
    let (Some((kind, value)), None) = (given.next(), given.next()) else {
        fail!(InvalidArgument, "give exactly one of threads, workgroups and indirectWorkgroups");
    };
    match &**kind {
        "threads" => read_counts(value).map(Grid::Threads),
        "workgroups" => read_counts(value).map(Grid::Workgroups),
        "indirectWorkgroups" => Deserialize::deserialize(value).map(Grid::Indirect),
        _ => fail!(InvalidArgument, "expected threads, workgroups or indirectWorkgroups, got \"{kind}\""),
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
