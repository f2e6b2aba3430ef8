//! The family of register tiles: fills in `tiled.wgsl` and `cells.wgsl`.

use super::variant::Variant;
use crate::data::DType;
use crate::ops::preprocessor::Definitions;

/// Where a thread has at least this many sums, the kernel has one loop for aligned operands and another for the rest.
const MANY_SUMS: u32 = 64;
/// The same for elements that share words. One loop for both would shift their words even where they are aligned.
const MANY_SUMS_OF_SMALL_ELEMENTS: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    /// Rows, columns, and the lines of cells that follow one another along k.
    pub size: [u32; 3],
    /// The rows and columns of one thread. Multiples of 4.
    pub thread: [u32; 2],
    /// How many tiles of each operand workgroup memory holds: 1 or 2.
    pub stages: u32,
    /// Whether a thread multiplies each line only once it has read the next.
    pub reads_ahead: bool,
}

/// The steps of k in a cell, which is one word.
pub fn cell_depth(sum: DType) -> u64 {
    if sum == DType::I32 { 4 } else { 1 }
}

/// Each of a thread's sums, with its row and column as a quad and a lane. Odd rows are taken backwards.
fn sums_in_order(rows: u32, columns: u32) -> Vec<(String, Definitions)> {
    let in_quads = |place: u32| format!("{}[{}]", place / 4, place % 4);
    let item = |place: u32| {
        let (row, step) = (place / columns, place % columns);
        let column = in_quads(if row % 2 == 0 { step } else { columns - 1 - step });
        let fields = Definitions::new().with("row", in_quads(row).as_str()).with("column", column.as_str());
        (format!("sum{}_{}_{column}", row / 4, row % 4), fields)
    };
    (0..rows * columns).map(item).collect()
}

impl Tile {
    pub fn threads(&self) -> u32 {
        self.size[0] / self.thread[0] * (self.size[1] / self.thread[1])
    }

    pub fn definitions(&self, variant: &Variant) -> Definitions {
        let Tile { size, thread: thread @ [rows, columns], stages, reads_ahead } = *self;
        let version = |name: &str, condition: &str| (name.into(), Definitions::new().with("condition", condition));
        let are_words = [variant.a.dtype, variant.b.dtype] == [DType::F32; 2];
        let many_sums = if are_words { MANY_SUMS } else { MANY_SUMS_OF_SMALL_ELEMENTS };
        let loop_versions = if rows * columns >= many_sums {
            vec![version("aligned", "if are_aligned()"), version("unaligned", "else")]
        } else {
            vec![version("either", "")]
        };
        let fields = |place: usize| Definitions::new().with("thread_quads", thread[place] / 4);
        let a_is_signed = variant.a.dtype == DType::I8;
        (variant.tile_definitions(size, cell_depth(variant.output_format.sum), self.threads(), fields))
            .with("lines", size[2])
            .with("row_quads", rows / 4)
            .with("column_quads", columns / 4)
            .with("sums_in_order", sums_in_order(rows, columns))
            .with("stages", stages)
            .with("has_two_stages", stages == 2)
            .with("reads_ahead", reads_ahead)
            .with("loop_versions", loop_versions)
            .with_file("cells.wgsl", include_str!("cells.wgsl"))
            .with("is_exact", variant.output_format.sum == DType::I32)
            .with("has_packed_dots", variant.has_packed_dots)
            .with("packed_dot", if a_is_signed { "dot4I8Packed" } else { "dot4U8Packed" })
            .with("has_mixed_signs", variant.a.dtype != variant.b.dtype)
            .with("signed", if a_is_signed { "a" } else { "b" })
            .with("unsigned", if a_is_signed { "b" } else { "a" })
    }
}
