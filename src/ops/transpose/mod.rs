//! Transposes matrices of any dtype. Elements move as bits.

use super::context::{output, uniform, view};
use super::preprocessor::Definitions;
use super::primitive::{any_buffer, workgroup_size};
use super::{Builtin, Context, Results};
use crate::data::Slice;
use crate::error::Result;
use crate::fail;
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;
use smallvec::smallvec;

const COMMON: &str = include_str!("common.wgsl");
/// As in `tiled.wgsl`.
const TILE_ROWS: u64 = 64;
const TILE_COLUMNS: u64 = 32;

#[derive(Deserialize)]
pub struct Transpose {
    pub x: Slice,
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub label: Option<String>,
    pub rows: u64,
    pub columns: u64,
}

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    is_tiled: bool,
    per_word: u64,
    threads: u64,
}

/// As in `common.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    first_word: u32,
    length: u32,
    rows: u32,
    columns: u32,
}

impl Builtin for Transpose {
    const NAME: &'static str = "transpose";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Transpose { x, options: Options { rows, columns, .. } } = self;
        any_buffer(context, "x", &x)?;
        if !x.length.is_multiple_of(rows.saturating_mul(columns)) {
            fail!(InvalidArgument, "rows and columns: expected whole matrices of {rows} × {columns}, but x is {x}");
        }
        let out = context.empty(x.dtype, x.length)?;
        if x.length == 0 {
            return Ok(smallvec![out]);
        }

        // A narrow matrix would leave most of a tile empty. And no two tiles may share a word of the result.
        let (per_word, threads) = (4 / x.dtype.size(), workgroup_size(context.device()));
        let is_tiled = rows >= TILE_ROWS / 2 && columns >= TILE_COLUMNS / 4 && rows.is_multiple_of(per_word);
        let kernel = context.kernel(Self::NAME, &Variant { is_tiled, per_word, threads }, || {
            let items = TILE_ROWS * TILE_COLUMNS / threads;
            (Definitions::new().with("threads", threads).with("per_word", per_word))
                .with("items", items)
                .with("words", items / per_word)
                .with_file("common.wgsl", COMMON)
                .expand(if is_tiled { include_str!("tiled.wgsl") } else { include_str!("gathered.wgsl") })
        })?;
        let workgroups = if is_tiled {
            x.length / (rows * columns) * rows.div_ceil(TILE_ROWS) * columns.div_ceil(TILE_COLUMNS)
        } else {
            out.words().length.div_ceil(threads)
        };
        let parameters = Parameters {
            first_word: context.start_of(&x.words()),
            length: x.length as u32,
            rows: rows as u32,
            columns: columns as u32,
        };
        context.launch(&kernel, &[uniform(&parameters), view(x), output(out, true)], [workgroups, 1, 1])?;
        Ok(smallvec![out])
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<Parameters>(COMMON);
}
