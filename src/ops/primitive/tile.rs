//! How scan and sort cut up their input.

use super::{THREADS, Threads};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::ops::template::fill;
use crate::runtime::Runtime;
use crate::text::Key;
use crate::wgsl::include_wgsl;

/// A workgroup holds one tile at a time, and a block is a run of tiles.
pub struct Tiling {
    /// A tile's elements for each thread.
    pub items: u64,
    /// At most.
    pub blocks: u64,
    pub threads: Threads,
}

impl Tiling {
    pub const fn new(items: u64, blocks: u64, threads: Threads) -> Tiling {
        Tiling { items, blocks, threads }
    }

    pub fn tile(&self) -> u64 {
        self.items * THREADS
    }

    pub fn describe(&self) -> String {
        format!(r#"{{"items":{},"blocks":{}{}"#, self.items, self.blocks, self.threads.describe())
    }

    /// `tile.wgsl` and then `parts`, in which `T` is `summed` and `{{variant}}` is as given. `label` names the text.
    pub fn kernel(
        &self,
        runtime: &Runtime,
        label: &str,
        parts: &[&str],
        summed: &str,
        variant: bool,
    ) -> Result<Kernel> {
        let generate = || {
            let values: [(&str, &dyn ToString); 4] =
                [("items", &self.items), ("summed", &summed), ("variant", &variant), ("plain", &!variant)];
            self.threads.expand(&fill(&[include_wgsl!("tile.wgsl"), &parts.concat()].concat(), &values))
        };
        let key = Key::new(label).text(summed).text(if variant { "+" } else { "-" }).number(self.items);
        runtime.kernel_of_text(label, &key.text(self.threads.describe()).0, &generate)
    }
}
