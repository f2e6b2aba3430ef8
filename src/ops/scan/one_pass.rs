//! The launch of `one_pass.wgsl`.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{output, uniform, view};
use crate::ops::primitive::Threads;
use bytemuck::{Pod, Zeroable};

const WGSL: &str = include_str!("one_pass.wgsl");
const THREADS: u64 = 128;
const ITEMS: u64 = 13;
const TILES: u64 = 4;
/// The size of a `Notice` in `look_back.wgsl`.
const NOTICE_WORDS: u64 = 8;

/// Both buffers hold u32, and do not overlap.
pub fn launch(context: &Context, x: Slice, out: Slice, is_exclusive: bool) -> Result<()> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct OnePass;
    let kernel = context.kernel("scan", &OnePass, || {
        let definitions = Threads::Portable.definitions(THREADS).with("items", ITEMS).with("tiles", TILES);
        definitions.with_file("look_back.wgsl", include_str!("look_back.wgsl")).expand(WGSL)
    })?;
    let blocks = x.length.div_ceil(TILES * ITEMS * THREADS);
    let notices = context.zeros(DType::U32, blocks * NOTICE_WORDS)?;
    let parameters = Parameters {
        x_start: context.start_of(&x),
        out_start: context.start_of(&out),
        length: x.length as u32,
        is_exclusive: is_exclusive.into(),
    };
    context.launch(&kernel, &[uniform(&parameters), view(x), output(out, true), view(notices)], [blocks, 1, 1])
}

/// As in `one_pass.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    x_start: u32,
    out_start: u32,
    length: u32,
    is_exclusive: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(WGSL);
}
