//! The launch of `scan.wgsl`.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{Argument, output, uniform, view};
use crate::ops::primitive::{Threads, Tiling, workgroup_size};
use bytemuck::{Pod, Zeroable};

pub struct ScanBlocks {
    /// None to scan `out` in place.
    pub x: Option<Slice>,
    pub out: Slice,
    /// The sum of each block.
    pub totals: Slice,
    /// The length of a block.
    pub block: u64,
    pub is_exclusive: bool,
}

impl ScanBlocks {
    pub fn launch(&self, context: &Context, &Tiling { items, threads, .. }: &Tiling) -> Result<()> {
        let ScanBlocks { x, out, totals, block, is_exclusive } = *self;
        let workgroup_size = workgroup_size(context.device());
        let variant = Variant { element: out.dtype, items, threads, workgroup_size, is_in_place: x.is_none() };
        let kernel = context.kernel("scan", &variant, || variant.wgsl())?;
        let parameters = Parameters {
            x_start: x.map_or(0, |x| context.start_of(&x)),
            out_start: context.start_of(&out),
            length: out.length as u32,
            block: block as u32,
            blocks: totals.length as u32,
            is_exclusive: is_exclusive.into(),
        };
        let arguments =
            [uniform(&parameters), view(totals), output(out, x.is_some()), x.map_or(Argument::Unused, view)];
        context.launch(&kernel, &arguments, [totals.length, 1, 1])
    }
}

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    element: DType,
    items: u64,
    threads: Threads,
    workgroup_size: u64,
    is_in_place: bool,
}

impl Variant {
    fn wgsl(&self) -> Result<String> {
        let definitions = self.threads.definitions(self.workgroup_size).with("element", self.element.name());
        definitions.with("items", self.items).with("is_in_place", self.is_in_place).expand(include_str!("scan.wgsl"))
    }
}

/// As in `scan.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    x_start: u32,
    out_start: u32,
    length: u32,
    block: u32,
    blocks: u32,
    is_exclusive: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    let variant =
        Variant { element: DType::U32, items: 9, threads: Threads::Portable, workgroup_size: 256, is_in_place: false };
    crate::ops::layout_test::assert_matches::<Parameters>(&variant.wgsl().unwrap());
}
