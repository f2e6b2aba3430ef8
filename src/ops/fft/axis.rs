//! The transform along one dimension.
//!
//! A length with a large prime factor takes Bluestein's algorithm. With the chirp c(n) = exp(-πi n² / length), the
//! transform of x is c · ((c · x) ∗ conj(c)). That convolution is made with transforms of a longer, convenient length.

use super::kernel::{Form, Pass, PassShape, Role};
use super::plan::{Config, Tile, passes, span_for};
use super::{MOST_FLOATS, check_floats};
use crate::data::{DType, Slice};
use crate::device::Limit;
use crate::error::Result;
use crate::ops::{Context, Results};
use smallvec::smallvec;

/// The data is a list of slabs, each a row-major matrix of `length` × `inner` numbers, whose columns are transformed.
#[derive(Clone, Copy)]
pub struct Axis {
    pub length: u64,
    pub inner: u64,
    /// Those of the input and of the output.
    pub forms: [Form; 2],
    pub is_inverse: bool,
}

impl Axis {
    /// `from` and `to` are the same slice, or do not overlap.
    pub fn transform(&self, context: &Context, config: &Config, from: Slice, to: Slice) -> Result<()> {
        let span = span_for(self.length);
        let tiles = passes(config, context.device(), span, self.inner);
        let [from_slab, to_slab] = self.forms.map(|form| form.floats(self.length) * self.inner);
        let slabs = from.length / from_slab;
        let needs_scratch = span != self.length || tiles.len() > 1;
        let at_once = if needs_scratch { slabs_in_scratch(context, 2 * span * self.inner)? } else { slabs };
        let filter = (span != self.length).then(|| self.filter(context, config, span)).transpose()?;
        // The kernel only transforms forwards. An inverse conjugates what goes in and what comes out.
        let (x_sign, scale) = if self.is_inverse { (-1.0, 1.0 / self.length as f32) } else { (1.0, 1.0) };
        let out_scale = [scale, scale * x_sign];

        for first in (0..slabs).step_by(at_once as usize) {
            let count = at_once.min(slabs - first);
            let from = Some(from.view(first * from_slab, Some(count * from_slab))?);
            let to = Some(to.view(first * to_slab, Some(count * to_slab))?);
            let mut chain =
                Chain { context, axis: *self, span, tiles: &tiles, slabs: count, filter, from, spare: None };
            context.scope(|| {
                if filter.is_none() {
                    chain.transform(Role::Plain, x_sign, out_scale, to)?;
                } else {
                    chain.transform(Role::Chirped, x_sign, [1.0; 2], None)?;
                    chain.transform(Role::Filtered, 1.0, out_scale, to)?;
                }
                Ok(Results::new())
            })?;
        }
        Ok(())
    }

    /// The spectrum of the conjugate chirp, with the scale of the convolution's inverse transform.
    fn filter(&self, context: &Context, config: &Config, span: u64) -> Result<Slice> {
        let (axis, tiles) = (Axis { inner: 1, ..*self }, &passes(config, context.device(), span, 1));
        let mut chain = Chain { context, axis, span, tiles, slabs: 1, filter: None, from: None, spare: None };
        let transform = || chain.transform(Role::Filter, 1.0, [1.0 / span as f32; 2], None).map(|it| smallvec![it]);
        Ok(context.scope(transform)?[0])
    }
}

/// How many slabs of this many floats one scratch buffer can hold. Scratch may be several times the size of the input.
fn slabs_in_scratch(context: &Context, floats: u64) -> Result<u64> {
    let (limits, mut most) = (&context.device().limits, MOST_FLOATS);
    for limit in [Limit::StorageBindingSize, Limit::BufferSize] {
        limits.check(limit, "shape: the size in bytes of its scratch", 4 * floats)?;
        most = most.min(limits[limit] / 4);
    }
    check_floats("shape: the length of its scratch", floats).map(|()| most / floats)
}

/// Passes that each read what the one before wrote. They take turns with two scratch buffers.
struct Chain<'a> {
    context: &'a Context<'a>,
    axis: Axis,
    span: u64,
    tiles: &'a [Tile],
    slabs: u64,
    filter: Option<Slice>,
    /// The input of the next pass.
    from: Option<Slice>,
    /// Scratch whose contents have been used.
    spare: Option<Slice>,
}

impl Chain<'_> {
    /// Adds the passes of one forward transform, and gives its result. That is in scratch if there is no `to`.
    fn transform(&mut self, role: Role, x_sign: f32, out_scale: [f32; 2], to: Option<Slice>) -> Result<Slice> {
        let Chain { context, axis: Axis { length: signal, inner, forms, .. }, span, filter, .. } = *self;
        let (numbers, mut done) = (self.slabs * span * inner, 1);
        for &tile in self.tiles {
            let (is_first, is_last) = (done == 1, done * tile.length == span);
            let x_form = (is_first && matches!(role, Role::Plain | Role::Chirped)).then_some(forms[0]);
            let out_form = (is_last && to.is_some()).then_some(forms[1]);
            let out =
                to.filter(|_| is_last).or(self.spare).map_or_else(|| context.empty(DType::F32, 2 * numbers), Ok)?;
            let pass = Pass {
                shape: PassShape { tile, span, inner, done, signal, role, x_form, out_form },
                x: self.from,
                out,
                filter,
                lines: numbers / tile.length,
                x_sign: if is_first { x_sign } else { 1.0 },
                out_scale: if is_last { out_scale } else { [1.0; 2] },
            };
            pass.launch(context)?;
            self.spare = self.from.replace(out).filter(|_| x_form.is_none());
            done *= tile.length;
        }
        Ok(self.from.expect("a transform has at least one pass"))
    }
}
