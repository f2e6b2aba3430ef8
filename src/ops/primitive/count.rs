//! The option `count`: a length that only the GPU knows.
//!
//! The grid is that of the whole length, and workgroups past the count leave at once. An indirect dispatch would cost
//! more, since Chromium checks each with a pass of its own.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use crate::ops::Context;
use crate::ops::context::{Argument, optional_view};
use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Count(pub Option<Slice>);

impl Count {
    /// Checks the buffer, and cuts it to its first element, so that the call may write the rest.
    pub fn checked(self, context: &Context) -> Result<Count> {
        let Some(count) = self.0 else { return Ok(self) };
        context.region(&count).map_err(|error| error.within("count"))?;
        if count.dtype != DType::U32 || count.length == 0 {
            fail!(InvalidArgument, "count: expected a buffer of at least 1 u32, got {count}");
        }
        Ok(Count(Some(Slice { length: 1, ..count })))
    }

    /// Refuses the option `name` beside a count.
    pub fn excludes(self, name: &str, option: Option<u64>) -> Result<()> {
        if self.is_given() && option.is_some() {
            fail!(InvalidArgument, "count: it cannot be given together with {name}");
        }
        Ok(())
    }

    /// Refuses a count that lies in `written`. Call it for each buffer of the app's that the built-in writes.
    pub fn check_apart(self, context: &Context, name: &str, written: &Slice) -> Result<()> {
        self.0.map_or(Ok(()), |count| super::check_apart(context, (name, written), ("count", &count)))
    }

    pub fn is_given(self) -> bool {
        self.0.is_some()
    }

    /// The parameter `count_start`.
    pub fn start(self, context: &Context) -> u32 {
        self.0.map_or(0, |count| context.start_of(&count))
    }

    pub fn argument(self) -> Argument<'static> {
        optional_view(self.0)
    }

    /// A new buffer for a result of which only the leading elements are written.
    pub fn result(self, context: &Context, dtype: DType, length: u64) -> Result<Slice> {
        if self.is_given() { context.partly_written(dtype, length) } else { context.empty(dtype, length) }
    }
}
