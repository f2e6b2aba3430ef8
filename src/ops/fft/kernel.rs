//! The launch of `pass.wgsl`.

use super::plan::{Tile, pitch, radices};
use crate::data::Slice;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{optional_view, output, uniform};
use crate::ops::preprocessor::Definitions;
use bytemuck::{Pod, Zeroable};

/// How a buffer holds a signal or its spectrum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Complex,
    Real,
    /// The first half of a real signal's spectrum. The rest is its mirror image, conjugated.
    Half,
}

impl Form {
    pub fn name(self) -> &'static str {
        ["complex", "real", "half"][self as usize]
    }

    /// The numbers that are stored for a signal of this length.
    pub fn numbers(self, length: u64) -> u64 {
        if self == Form::Half { length / 2 + 1 } else { length }
    }

    pub fn floats(self, length: u64) -> u64 {
        self.numbers(length) * if self == Form::Real { 1 } else { 2 }
    }
}

/// The part that a transform plays in Bluestein's algorithm.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// None: it transforms the signal itself.
    Plain,
    /// It transforms the conjugate chirp, and has no input.
    Filter,
    /// It transforms the signal times the chirp, padded with zeros.
    Chirped,
    /// It transforms the product of those two back, and multiplies by the chirp again.
    Filtered,
}

pub struct Pass {
    pub shape: PassShape,
    /// It may be `out` itself, if this is the only pass.
    pub x: Option<Slice>,
    pub out: Slice,
    pub filter: Option<Slice>,
    pub lines: u64,
    pub x_sign: f32,
    pub out_scale: [f32; 2],
}

impl Pass {
    pub fn launch(&self, context: &Context) -> Result<()> {
        let Pass { shape, x, out, filter, lines, x_sign, out_scale: [real_scale, imaginary_scale] } = *self;
        let (x_start, out_start) = (x.map_or(0, |x| context.start_of(&x)), context.start_of(&out));
        let is_in_place = x == Some(out);
        let is_paired = |form, start: u32| form != Some(Form::Real) && start.is_multiple_of(2);
        let (is_x_paired, is_out_paired) = (is_paired(shape.x_form, x_start), is_paired(shape.out_form, out_start));
        let variant = Variant { shape, is_in_place, is_x_paired, is_out_paired };
        let kernel = context.kernel("fft", &variant, || variant.wgsl())?;
        let parameters = Parameters { x_start, out_start, lines: lines as u32, x_sign, real_scale, imaginary_scale };
        let [x, filter] = [x, filter].map(optional_view);
        let arguments = [uniform(&parameters), output(out, !is_in_place), x, filter];
        context.launch(&kernel, &arguments, [lines.div_ceil(shape.tile.lines), 1, 1])
    }
}

/// What a pass does, whatever its buffers. `pass.wgsl` and `ends.wgsl` explain the numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PassShape {
    pub tile: Tile,
    pub span: u64,
    pub inner: u64,
    pub done: u64,
    pub signal: u64,
    pub role: Role,
    /// None for scratch, which holds all `span` complex numbers.
    pub x_form: Option<Form>,
    pub out_form: Option<Form>,
}

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    shape: PassShape,
    is_in_place: bool,
    /// Whether a buffer is bound as vectors. A view of complex numbers that starts at an odd float cannot be.
    is_x_paired: bool,
    is_out_paired: bool,
}

impl Variant {
    fn wgsl(&self) -> Result<String> {
        let PassShape { tile, span, inner, done, signal, role, x_form, out_form } = self.shape;
        let mut definitions = self.stages();
        for (name, number) in [
            ("length", tile.length),
            ("lines", tile.lines),
            ("threads", tile.threads),
            ("pitch", pitch(tile.length)),
            ("span", span),
            ("inner", inner),
            ("done", done),
            ("signal", signal),
            ("x_numbers", x_form.map_or(span, |form| form.numbers(signal))),
            ("out_numbers", out_form.map_or(span, |form| form.numbers(signal))),
        ] {
            definitions = definitions.with(name, number);
        }
        let is_whole = |form: Option<Form>| form.is_none_or(|form| form != Form::Half && signal == span);
        for (name, flag) in [
            ("is_in_place", self.is_in_place),
            ("is_x_whole", is_whole(x_form)),
            ("is_x_real", x_form == Some(Form::Real)),
            ("is_x_half", x_form == Some(Form::Half)),
            ("is_x_paired", self.is_x_paired),
            ("is_out_whole", is_whole(out_form)),
            ("is_out_real", out_form == Some(Form::Real)),
            ("is_out_paired", self.is_out_paired),
            ("follows_a_pass", done > 1),
            ("loads_chirp", done == 1 && role == Role::Filter),
            ("chirps_x", done == 1 && role == Role::Chirped),
            ("filters_x", done == 1 && role == Role::Filtered),
            ("chirps_out", out_form.is_some() && role == Role::Filtered),
        ] {
            definitions = definitions.with(name, flag);
        }
        definitions
            .with_file("roots.wgsl", include_str!("roots.wgsl"))
            .with_file("butterflies.wgsl", include_str!("butterflies.wgsl"))
            .with_file("ends.wgsl", include_str!("ends.wgsl"))
            .expand(include_str!("pass.wgsl"))
    }

    /// The lists of the stages, and of the odd radices among them. The text of an item is its radix.
    fn stages(&self) -> Definitions {
        let Tile { length, lines, threads } = self.shape.tile;
        let (mut stages, mut odd_radices, mut done) = (Vec::new(), Vec::new(), 1);
        let radices = radices(length);
        let rounds = |radix: u64| (lines * length / radix).div_ceil(threads);
        for (place, &radix) in radices.iter().enumerate() {
            // Each odd radix is listed once, at its first stage. A line of one number has the single radix 1.
            if radix == 1 || (radix % 2 == 1 && done % radix != 0) {
                odd_radices.push((radix.to_string(), Definitions::new().with("pairs", radix / 2).with("radix", radix)));
            }
            let mut stage = Definitions::new().with("radix", radix).with("done", done).with("rounds", rounds(radix));
            if let Some(&next) = radices.get(place + 1) {
                stage =
                    stage.with("next_radix", next).with("next_done", done * radix).with("next_rounds", rounds(next));
            }
            stages.push((radix.to_string(), stage.with("is_first", done == 1).with("is_last", done * radix == length)));
            done *= radix;
        }
        Definitions::new().with("first_radix", radices[0]).with("stages", stages).with("odd_radices", odd_radices)
    }
}

/// As in `ends.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    x_start: u32,
    out_start: u32,
    lines: u32,
    x_sign: f32,
    real_scale: f32,
    imaginary_scale: f32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    let tile = Tile { length: 48, lines: 8, threads: 32 };
    let shape =
        PassShape { tile, span: 48, inner: 1, done: 1, signal: 48, role: Role::Plain, x_form: None, out_form: None };
    let variant = Variant { shape, is_in_place: false, is_x_paired: true, is_out_paired: true };
    crate::ops::layout_test::assert_matches::<Parameters>(&variant.wgsl().unwrap());
}
