//! Fourier transforms of any length, with NumPy's signs and scaling.
//!
//! A call is one transform along each dimension (`axis.rs`). Each of those is one or more passes over memory
//! (`plan.rs`), and each pass is one launch (`kernel.rs`) that transforms short lines inside its workgroups.

mod axis;
mod kernel;
mod plan;
mod problem;
mod shape;

use super::primitive::word_buffer;
use super::tuned::Tuned;
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::Region;
use kernel::Form;
use problem::Problem;
use serde::Deserialize;
use shape::Shape;
use smallvec::smallvec;

/// The most floats in any buffer of a transform. Indices then fit a u32, with room to spare.
const MOST_FLOATS: u64 = 1 << 31;

#[derive(Clone, Deserialize)]
pub struct Fft {
    pub x: Slice,
    pub options: Options,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub label: Option<String>,
    pub shape: Shape,
    #[serde(default)]
    pub inverse: bool,
    #[serde(default)]
    pub real: bool,
    pub out: Option<Slice>,
}

impl Builtin for Fft {
    const NAME: &'static str = "fft";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Fft { x, options: Options { shape, inverse, real, out, .. } } = self;
        let from = float_buffer(context, "x", &x)?;
        shape.check().map_err(|error| error.within("shape"))?;
        let forms = match (real, inverse) {
            (false, _) => [Form::Complex; 2],
            (true, false) => [Form::Real, Form::Half],
            (true, true) => [Form::Half, Form::Real],
        };
        let [x_block, out_block] = forms.map(|form| shape.floats(form));
        if !x.length.is_multiple_of(x_block) {
            fail!(InvalidArgument, "x: expected a multiple of {x_block} elements for the shape {:?}, got {x}", shape.0);
        }
        let blocks = x.length / x_block;
        let length = blocks * out_block;
        let out = out.map_or_else(|| context.empty(DType::F32, length), Ok)?;
        let to = float_buffer(context, "out", &out)?;
        if out.length != length {
            fail!(InvalidArgument, "out: expected {length} elements, got {out}");
        }
        if blocks > 0 {
            let is_in_place = !real && to.is_same_range(&from);
            let copies_input = !is_in_place && to.overlaps(&from);
            let x = if is_in_place { out } else { x };
            context.run_tuned(&Problem { x, out, shape, blocks, forms, is_inverse: inverse, copies_input })?;
        }
        Ok(smallvec![out])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

/// Checks that the argument `name` is a live buffer of f32 that can be bound whole.
fn float_buffer(context: &Context, name: &str, slice: &Slice) -> Result<Region> {
    if slice.dtype != DType::F32 {
        fail!(InvalidArgument, "{name}: expected a buffer of f32, got {slice}");
    }
    let region = word_buffer(context, name, slice)?;
    check_floats("the length", slice.length).map(|()| region).map_err(|error| error.within(name))
}

fn check_floats(what: &str, floats: u64) -> Result<()> {
    if floats > MOST_FLOATS { Err(Error::limit(what, floats, "for a transform", MOST_FLOATS)) } else { Ok(()) }
}
