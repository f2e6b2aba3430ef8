//! A workgroup's threads: how many there are, and how they exchange sums.

use crate::device::{Limit, Properties};
use crate::ops::preprocessor::Definitions;

/// The most that the device allows in a workgroup of one dimension.
pub fn most_threads(device: &Properties) -> u64 {
    device.limits[Limit::Invocations].min(device.limits[Limit::WorkgroupSizeX])
}

/// The threads in most built-ins' workgroups: WebGPU's default limit, or else that of compatibility mode.
pub fn workgroup_size(device: &Properties) -> u64 {
    if most_threads(device) >= 256 { 256 } else { 128 }
}

/// Threads exchange sums through workgroup memory alone, or within subgroups first. Subgroups are chosen only by
/// tuning, which verifies them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Threads {
    Portable,
    InSubgroups,
}

impl Threads {
    pub fn suit(self, device: &Properties) -> bool {
        self == Threads::Portable || (device.has("subgroups") && device.check_requires("subgroup_id").is_ok())
    }

    /// What this adds to the fields of a configuration's JSON.
    pub fn json_field(self) -> &'static str {
        if self == Threads::InSubgroups { r#","subgroups":true"# } else { "" }
    }

    /// The flag `in_subgroups`, the number of `threads`, and the WGSL files of this folder.
    pub fn definitions(self, workgroup_size: u64) -> Definitions {
        Definitions::new()
            .with("in_subgroups", self == Threads::InSubgroups)
            .with("threads", workgroup_size)
            .with("thread_rows", workgroup_size.min(256) / 16)
            .with_file("count.wgsl", include_str!("count.wgsl"))
            .with_file("order.wgsl", include_str!("order.wgsl"))
            .with_file("scan_threads.wgsl", include_str!("scan_threads.wgsl"))
            .with_file("subgroups.wgsl", include_str!("subgroups.wgsl"))
            .with_file("to_f16.wgsl", include_str!("to_f16.wgsl"))
            .with_file("vote.wgsl", include_str!("vote.wgsl"))
    }
}
