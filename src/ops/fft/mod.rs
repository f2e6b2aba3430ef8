//! Fourier transforms of any length, with NumPy's signs and scaling.
//!
//! A call is one transform along each dimension (`axis.rs`). Each of those is one or more passes over memory
//! (`plan.rs`), and each pass is one launch (`kernel.rs`) that transforms short lines inside its workgroups.

mod axis;
mod kernel;
mod plan;
mod shape;

use super::primitive::word_buffer;
use super::tuned::KeyPart::{Name, Size};
use super::tuned::{Tuned, key};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::Region;
use axis::Axis;
use kernel::Form;
use plan::Config;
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

/// A call that has passed its checks.
struct Problem {
    x: Slice,
    out: Slice,
    shape: Shape,
    blocks: u64,
    /// How `x` and `out` hold their last dimension.
    forms: [Form; 2],
    is_inverse: bool,
    /// Where `out` overlaps `x` with another layout, one workgroup would overwrite what another has yet to read.
    copies_input: bool,
}

impl Tuned for Problem {
    const NAME: &'static str = Fft::NAME;
    type Config = Config;
    const CONFIGS: &'static [Config] = plan::CONFIGS;

    fn describe(config: &Config) -> String {
        format!(r#"{{"tile":{},"run":{}}}"#, config.tile, config.run)
    }

    /// The shape is exact, since each has kernels of its own.
    fn key(&self) -> String {
        let [from, to] = self.forms.map(Form::name);
        format!("{} {:?}", key(&[Name(from), Name(to), Size(self.blocks)]), self.shape.0)
    }

    fn is_promising(&self, _: &Config, _: &Properties) -> bool {
        true
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        let Problem { mut x, out, forms, is_inverse, .. } = *self;
        if self.copies_input {
            x = context.empty(DType::F32, x.length)?;
            context.copy(&self.x, &x)?;
        }
        let (last, others) = self.shape.split_last();
        let last_axis = Axis { length: last, inner: 1, forms, is_inverse };
        // The other dimensions are complex on both sides, so they are transformed on the spectrum's side of the last.
        let other_axes = |mut from: Slice, mut to: Option<Slice>, spectrum: Form| -> Result<Slice> {
            let mut inner = spectrum.numbers(last);
            for &length in others.iter().rev().filter(|&&length| length > 1) {
                let result = to.map_or_else(|| context.empty(DType::F32, from.length), Ok)?;
                Axis { length, inner, forms: [Form::Complex; 2], is_inverse }
                    .transform(context, config, from, result)?;
                (from, to, inner) = (result, Some(result), inner * length);
            }
            Ok(from)
        };
        if forms[1] == Form::Real {
            let spectrum = other_axes(x, None, forms[0])?;
            last_axis.transform(context, config, spectrum, out)
        } else {
            last_axis.transform(context, config, x, out)?;
            other_axes(out, Some(out), forms[1]).map(drop)
        }
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let x = Slice { handle: crate::data::HandleId(0), dtype: DType::F32, offset: 0, length: 0 };
    let (shape, forms) = (Shape(vec![30, 1000]), [Form::Real, Form::Half]);
    let problem = Problem { x, out: x, shape, blocks: 3, forms, is_inverse: false, copies_input: false };
    assert_eq!(problem.key(), "real half 4 [30, 1000]");
    assert_eq!(Fft::configs()[0], r#"{"tile":1024,"run":8}"#);
}
