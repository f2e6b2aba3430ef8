//! Collecting with a plain loop. `Iterator::collect` brings several specialised functions into the wasm for each
//! iterator type, so it is kept for where speed or exact capacity matters.

pub trait Collect: Iterator + Sized {
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }

    /// Stops at the first error.
    fn try_collect_vec<T, E>(self) -> Result<Vec<T>, E>
    where
        Self: Iterator<Item = Result<T, E>>,
    {
        let mut items = Vec::new();
        for item in self {
            items.push(item?);
        }
        Ok(items)
    }
}

impl<I: Iterator> Collect for I {}
