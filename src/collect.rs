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
}

impl<I: Iterator> Collect for I {}
