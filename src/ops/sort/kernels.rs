//! The sort's kernels, and their launches.

use crate::data::Slice;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{Argument, uniform, view};
use crate::ops::primitive::{Order, Threads, Tiling};
use bytemuck::{Pod, Zeroable};

/// The most that `offsets.wgsl` adds up.
pub const MOST_BLOCKS: u64 = 1024;

#[derive(Clone, Copy)]
pub struct Pairs {
    pub keys: Slice,
    pub values: Option<Slice>,
}

/// Each has a WGSL file of that name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    OneTile,
    Count,
    Offsets,
    Scatter,
}

/// One pass over the keys. Its kernels all get the same arguments, and each uses those that it needs.
pub struct Pass<'a> {
    pub tiling: &'a Tiling,
    /// The values that a pass's digit can have. A workgroup has a thread for each.
    pub digits: u64,
    pub order: Order,
    pub shift: u32,
    pub from: Pairs,
    pub to: Pairs,
    pub counts: Option<Slice>,
    pub offsets: Option<Slice>,
}

impl Pass<'_> {
    pub fn tiles(&self) -> u64 {
        self.from.keys.length.div_ceil(self.tiling.tile(self.digits))
    }

    fn block_tiles(&self) -> u64 {
        self.tiles().div_ceil(self.tiling.blocks)
    }

    pub fn blocks(&self) -> u64 {
        self.tiles().div_ceil(self.block_tiles())
    }

    pub fn launch(&self, context: &Context, step: Step) -> Result<()> {
        let Pass { tiling: &Tiling { items, threads, .. }, digits, order, shift, from, to, counts, offsets } = *self;
        let (label, workgroups) = match step {
            Step::OneTile => ("sort", 1),
            Step::Count => ("sort count", self.blocks()),
            Step::Offsets => ("sort offsets", digits),
            Step::Scatter => ("sort scatter", self.tiles()),
        };
        let has_values = from.values.is_some() && matches!(step, Step::OneTile | Step::Scatter);
        let variant = Variant { step, items, threads, digits, has_values };
        let kernel = context.kernel(label, &variant, || variant.wgsl())?;
        let parameters = Parameters {
            order,
            keys_start: context.start_of(&from.keys),
            values_start: from.values.map_or(0, |values| context.start_of(&values)),
            sorted_keys_start: context.start_of(&to.keys),
            sorted_values_start: to.values.map_or(0, |values| context.start_of(&values)),
            length: from.keys.length as u32,
            shift,
            tiles: self.tiles() as u32,
            block_tiles: self.block_tiles() as u32,
            blocks: self.blocks() as u32,
            has_offsets: offsets.is_some().into(),
        };
        let optional = |slice: Option<Slice>| slice.map_or(Argument::Unused, view);
        let arguments = [
            uniform(&parameters),
            view(from.keys),
            optional(from.values),
            optional(counts),
            // The scatter has this binding even where it does not read it.
            optional(offsets.or(counts)),
            view(to.keys),
            optional(to.values),
        ];
        context.launch(&kernel, &arguments, [workgroups, 1, 1])
    }
}

/// All that a kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    step: Step,
    items: u64,
    threads: Threads,
    digits: u64,
    has_values: bool,
}

impl Variant {
    fn wgsl(&self) -> Result<String> {
        let definitions = (self.threads.definitions(self.digits))
            .with("last_digit", self.digits - 1)
            .with("thread_blocks", MOST_BLOCKS / self.digits)
            .with("counter_shuffle", self.digits / 32 - 1)
            .with("items", self.items)
            .with("has_values", self.has_values)
            .with_file("common.wgsl", include_str!("common.wgsl"))
            .with_file("tags.wgsl", include_str!("tags.wgsl"));
        definitions.expand(match self.step {
            Step::OneTile => include_str!("one_tile.wgsl"),
            Step::Count => include_str!("count.wgsl"),
            Step::Offsets => include_str!("offsets.wgsl"),
            Step::Scatter => include_str!("scatter.wgsl"),
        })
    }
}

/// As in `common.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    order: Order,
    keys_start: u32,
    values_start: u32,
    sorted_keys_start: u32,
    sorted_values_start: u32,
    length: u32,
    shift: u32,
    tiles: u32,
    block_tiles: u32,
    blocks: u32,
    has_offsets: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    let variant = Variant { step: Step::Count, items: 8, threads: Threads::Portable, digits: 256, has_values: false };
    crate::ops::layout_test::assert_matches::<Parameters>(&variant.wgsl().unwrap());
}
