//! The elements that a workgroup holds at once, and how its threads add up their sums.

use super::THREADS;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::ops::template::expand;
use crate::runtime::Runtime;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// For each thread: 8, 16 or 32. 16 fill WebGPU's default workgroup memory.
    pub items: u64,
    pub uses_subgroups: bool,
}

impl Tile {
    pub fn length(&self) -> u64 {
        self.items * THREADS
    }

    /// JSON, with the most blocks that the input is cut into.
    pub fn describe(&self, blocks: u64) -> String {
        format!(r#"{{"items":{},"subgroups":{},"blocks":{blocks}}}"#, self.items, self.uses_subgroups)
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
        let Tile { items, uses_subgroups } = self;
        let generate = || {
            let values: [(&str, &dyn ToString); 6] = [
                ("items", items),
                ("subgroups", uses_subgroups),
                ("portable", &!uses_subgroups),
                ("summed", &summed),
                ("variant", &variant),
                ("plain", &!variant),
            ];
            expand(&[include_str!("tile.wgsl"), &parts.concat()].concat(), &values)
        };
        runtime.generated_kernel(label, &format!("{label} {items} {uses_subgroups} {summed} {variant}"), &generate)
    }
}
