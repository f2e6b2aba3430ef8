//! How a batch of matrices lies in a buffer.

use super::PerAxis;
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use crate::ops::Context;
use crate::ops::primitive::check_length;

/// A layout in a buffer that is long enough for it.
#[derive(Clone, Copy)]
pub struct Matrix {
    /// Cut to the elements that are used.
    pub slice: Slice,
    /// How many elements may be loaded from the slice's start on, which may be more than are used.
    pub room: u64,
    /// The element at which the slice begins in its binding.
    pub start: u32,
    /// The rows and columns as they are stored.
    pub stored: [u64; 2],
    /// From one stored row to the next.
    pub leading: u64,
    /// Along the outer and the inner axis of the batch.
    pub strides: [u64; 2],
    pub is_transposed: bool,
}

impl Matrix {
    /// The slice up to a multiple of `run` elements, if every row starts on one and there is room.
    pub fn in_runs(&self, context: &Context, run: u64) -> Option<Slice> {
        let between_rows = if self.stored[0] == 1 { 0 } else { self.leading };
        let distances = [self.start.into(), between_rows, self.strides[0], self.strides[1]];
        let runs = Slice { length: self.slice.length.next_multiple_of(run), ..self.slice };
        let is_aligned = distances.iter().all(|distance| distance.is_multiple_of(run)) && runs.length <= self.room;
        // Right at the limit on a binding's size, the longer range could be bound from another start.
        (is_aligned && context.start_of(&runs) == self.start).then_some(runs)
    }

    /// One column whose elements are neighbours is also the transpose of one row, and a row can be read in runs.
    pub fn as_row(&self) -> Option<Matrix> {
        let [rows, columns] = self.stored;
        let row = Matrix { stored: [1, rows], leading: rows, is_transposed: !self.is_transposed, ..*self };
        (columns == 1 && self.leading == 1).then_some(row)
    }
}

/// What the options say of one of a, b and c.
pub struct LayoutOptions {
    pub name: &'static str,
    /// The rows and columns as the product uses them.
    pub size: [u64; 2],
    pub is_transposed: bool,
    pub leading: Option<u64>,
    pub stride: Option<PerAxis>,
}

#[derive(Clone, Copy)]
pub struct Layout {
    name: &'static str,
    /// As they are stored.
    rows: u64,
    columns: u64,
    leading: u64,
    batch: PerAxis,
    strides: [u64; 2],
    is_transposed: bool,
}

impl Layout {
    pub fn new(
        LayoutOptions { name, size, is_transposed, leading, stride }: LayoutOptions,
        batch: PerAxis,
    ) -> Result<Layout> {
        let [rows, columns] = if is_transposed { [size[1], size[0]] } else { size };
        let leading = leading.unwrap_or(columns);
        if leading < columns {
            fail!(InvalidArgument, "ld{name} is {leading}, but a stored row of {name} has {columns} elements");
        }
        if let Some(stride) = stride.filter(|stride| stride.is_pair() != batch.is_pair()) {
            let (name, wanted) = (name.to_ascii_uppercase(), if batch.is_pair() { "a pair" } else { "one number" });
            fail!(InvalidArgument, "stride{name}: expected {wanted}, as batch is {batch}, got {stride}");
        }
        let [outer, inner] = batch.both(1);
        let dense = [inner.saturating_mul(rows * leading), rows * leading];
        let [outer_stride, inner_stride] = stride.map_or(dense, |stride| stride.both(0));
        let strides = [if outer > 1 { outer_stride } else { 0 }, if inner > 1 { inner_stride } else { 0 }];
        Ok(Layout { name, rows, columns, leading, batch, strides, is_transposed })
    }

    /// The stride and the length of each axis.
    fn axes(&self) -> [(u64, u64); 4] {
        let [outer, inner] = self.batch.both(1);
        [(1, self.columns), (self.leading, self.rows), (self.strides[1], inner), (self.strides[0], outer)]
    }

    fn elements(&self) -> u64 {
        self.axes().iter().fold(1, |product, (_, length)| product.saturating_mul(*length))
    }

    /// The elements from the first of the first matrix to the last of the last.
    fn extent(&self) -> u64 {
        if self.elements() == 0 { 0 } else { self.axes().into_iter().fold(1, extended) }
    }

    /// For a result. Taken from the shortest stride up, each axis must step over all that the others before it cover.
    /// So matrices may follow each other, or lie side by side within the rows.
    pub fn check_disjoint(&self) -> Result<()> {
        let mut axes = self.axes();
        axes.sort_unstable();
        let covered = axes
            .into_iter()
            .filter(|(_, length)| *length > 1)
            .try_fold(1, |covered, axis @ (stride, _)| (stride >= covered).then(|| extended(covered, axis)));
        if covered.is_none() && self.elements() > 0 {
            let stride = if self.batch.is_pair() { PerAxis::Two(self.strides) } else { PerAxis::One(self.strides[1]) };
            fail!(InvalidArgument, "strideC is {stride}, so the batches of c would overlap");
        }
        Ok(())
    }

    /// A buffer for a result of this layout, with its last row whole. Any gaps between rows or matrices hold zeros.
    pub fn allocate(&self, context: &Context, dtype: DType) -> Result<Slice> {
        // Matrices that fill the rows side by side need nothing after them. With one axis they are padded even so,
        // because release 0.1.0 gave that length.
        let length = match self.extent() {
            0 => 0,
            extent if extent == self.elements() && self.batch.is_pair() => extent,
            extent => extent.saturating_add(self.leading - self.columns),
        };
        if length == self.elements() { context.empty(dtype, length) } else { context.zeros(dtype, length) }
    }

    /// Checks that the buffer is long enough, and finds where the matrices lie in its binding.
    pub fn place(&self, context: &Context, buffer: &Slice) -> Result<Matrix> {
        let (Layout { name, rows, columns, leading, batch, strides, is_transposed }, extent) = (*self, self.extent());
        if extent > buffer.length {
            let shape = format!("{batch} × {rows} × {columns}, with rows {leading} apart");
            fail!(InvalidArgument, "{name} needs {extent} elements ({shape}), but its buffer has {}", buffer.length);
        }
        let slice = Slice { length: extent, ..*buffer };
        let start = if extent == 0 { 0 } else { context.start_of(&slice) };
        check_length(extent + u64::from(start)).map_err(|error| error.within(name))?;
        Ok(Matrix { slice, room: buffer.length, start, stored: [rows, columns], leading, strides, is_transposed })
    }
}

/// What a block of `extent` elements covers when it is repeated along one more axis.
fn extended(extent: u64, (stride, length): (u64, u64)) -> u64 {
    extent.saturating_add((length - 1).saturating_mul(stride))
}
