//! How a workgroup's threads exchange sums: through workgroup memory alone, or within subgroups first. Subgroups are
//! chosen only by tuning, which verifies them.

use crate::device::Properties;
use crate::ops::preprocessor::Definitions;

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
