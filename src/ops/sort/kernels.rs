//! The sort's kernels, and their launches.

use super::config::TEAM;
use crate::data::Slice;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{optional_view, uniform, view};
use crate::ops::primitive::{Count, Order, Threads, Tiling};
use bytemuck::{Pod, Zeroable};

/// The most that `offsets.wgsl` adds up.
pub const MOST_BLOCKS: u64 = 1024;
/// This many workgroups of a sweep fill the largest GPU.
const MOST_SWEEPING: u64 = 512;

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
    Copy,
    Starts,
    Sweep,
}

/// One pass over the keys. Its kernels all get the same arguments, and each uses those that it needs.
pub struct Pass<'a> {
    pub tiling: &'a Tiling,
    pub workgroup_size: u64,
    pub digits: u64,
    pub order: Order,
    pub segment: u64,
    pub count: Count,
    /// The bits of a rank that the sort goes by.
    pub mask: u32,
    pub shift: u32,
    /// If `to` has values and this has none, they are the keys' places.
    pub from: Pairs,
    /// Nothing will read `to.keys`.
    pub drops_keys: bool,
    pub to: Pairs,
    /// For OneSweep, its tables.
    pub counts: Option<Slice>,
    pub offsets: Option<Slice>,
    pub table_rows: u64,
}

impl Pass<'_> {
    pub fn segments(&self) -> u64 {
        self.from.keys.length / self.segment
    }

    /// How many tiles a segment has.
    pub fn tiles(&self) -> u64 {
        self.segment.div_ceil(self.tiling.tile(self.workgroup_size))
    }

    fn block_tiles(&self) -> u64 {
        self.tiles().div_ceil(self.tiling.blocks)
    }

    pub fn blocks(&self) -> u64 {
        self.tiles().div_ceil(self.block_tiles())
    }

    pub fn launch(&self, context: &Context, step: Step) -> Result<()> {
        let Pass { tiling, workgroup_size, digits, order, segment, count, mask, shift, .. } = *self;
        let Pass { from, drops_keys, to, counts, offsets, .. } = *self;
        let (&Tiling { items, threads, .. }, segments) = (tiling, self.segments());
        let (label, workgroups) = match step {
            Step::OneTile => ("sort", [segments.div_ceil(tiling.tile(workgroup_size) / segment), 1, 1]),
            Step::Count => ("sort count", [self.blocks(), segments, 1]),
            Step::Offsets => ("sort offsets", [digits, segments, 1]),
            Step::Scatter => ("sort scatter", [self.tiles(), segments, 1]),
            Step::Copy => ("sort copy", [self.tiles(), segments, 1]),
            Step::Starts => ("sort starts", [self.blocks(), segments, 1]),
            Step::Sweep => ("sort sweep", [self.tiles().min(MOST_SWEEPING), segments, 1]),
        };
        let has_values = to.values.is_some() && !matches!(step, Step::Count | Step::Offsets | Step::Starts);
        let is_in_place = step == Step::OneTile && !drops_keys;
        let variant = Variant {
            step,
            items,
            threads,
            workgroup_size,
            digits,
            has_values,
            is_in_place,
            has_count: count.is_given(),
        };
        let kernel = context.kernel(label, &variant, || variant.wgsl())?;
        let parameters = Parameters {
            order,
            keys_start: context.start_of(&from.keys),
            values_start: from.values.map_or(0, |values| context.start_of(&values)),
            sorted_keys_start: context.start_of(&to.keys),
            sorted_values_start: to.values.map_or(0, |values| context.start_of(&values)),
            count_start: count.start(context),
            segment: segment as u32,
            length: from.keys.length as u32,
            mask,
            shift,
            block_tiles: self.block_tiles() as u32,
            table_rows: self.table_rows as u32,
            has_offsets: offsets.is_some().into(),
            numbers_values: from.values.is_none().into(),
            drops_keys: drops_keys.into(),
        };
        let arguments = [
            uniform(&parameters),
            view(from.keys),
            // The scatter has this binding, and that of the offsets, even where it does not read them.
            view(from.values.unwrap_or(from.keys)),
            optional_view(counts),
            optional_view(offsets.or(counts)),
            view(to.keys),
            optional_view(to.values),
            count.argument(),
        ];
        context.launch(&kernel, &arguments, workgroups)
    }
}

/// All that a kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    step: Step,
    items: u64,
    threads: Threads,
    workgroup_size: u64,
    digits: u64,
    has_values: bool,
    is_in_place: bool,
    has_count: bool,
}

impl Variant {
    fn wgsl(&self) -> Result<String> {
        let definitions = (self.threads.definitions(self.workgroup_size))
            .with("last_digit", self.digits - 1)
            .with("thread_blocks", MOST_BLOCKS / self.digits)
            .with("counter_shuffle", self.workgroup_size / 32 - 1)
            .with("teams", self.workgroup_size / TEAM)
            .with("items", self.items)
            .with("has_values", self.has_values)
            .with("is_in_place", self.is_in_place)
            .with("has_count", self.has_count)
            .with_file("common.wgsl", include_str!("common.wgsl"))
            .with_file("tags.wgsl", include_str!("tags.wgsl"))
            .with_file("table.wgsl", include_str!("sweep/table.wgsl"))
            .with_file("ranking.wgsl", include_str!("sweep/ranking.wgsl"))
            .with_file("look_back.wgsl", include_str!("sweep/look_back.wgsl"));
        definitions.expand(match self.step {
            Step::OneTile => include_str!("one_tile.wgsl"),
            Step::Count => include_str!("count.wgsl"),
            Step::Offsets => include_str!("offsets.wgsl"),
            Step::Scatter => include_str!("scatter.wgsl"),
            Step::Copy => include_str!("copy.wgsl"),
            Step::Starts => include_str!("sweep/starts.wgsl"),
            Step::Sweep => include_str!("sweep/sweep.wgsl"),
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
    count_start: u32,
    segment: u32,
    length: u32,
    mask: u32,
    shift: u32,
    block_tiles: u32,
    table_rows: u32,
    has_offsets: u32,
    numbers_values: u32,
    drops_keys: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(include_str!("common.wgsl"));
}
