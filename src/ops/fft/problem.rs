//! A checked transform: the order of its dimensions, and what the tuner needs to know of it.

use super::Fft;
use super::axis::Axis;
use super::kernel::Form;
use super::plan::{self, Config};
use super::shape::Shape;
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tuned, key};
use crate::ops::{Builtin, Context};

/// A call that has passed its checks.
pub struct Problem {
    pub x: Slice,
    pub out: Slice,
    pub shape: Shape,
    pub blocks: u64,
    /// How `x` and `out` hold their last dimension.
    pub forms: [Form; 2],
    pub is_inverse: bool,
    /// Where `out` overlaps `x` with another layout, one workgroup would overwrite what another has yet to read.
    pub copies_input: bool,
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
