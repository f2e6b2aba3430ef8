//! How a workgroup's threads exchange sums: through workgroup memory alone, or within subgroups first. Subgroups are
//! chosen only by tuning, which verifies them.

use crate::device::Properties;
use crate::ops::template::expand;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    Portable,
    InSubgroups,
}

/// WGSL promises no relation between `local_invocation_index` and subgroups, so these number the threads anew.
const SUBGROUP_INPUTS: &str = "@builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32, \
    @builtin(subgroup_invocation_id) id: u32";
/// Some drivers report a `subgroup_size` that is larger than the true one.
const SUBGROUP_SETUP: &str = "let size = 256u / subgroups; let local = subgroup * size + id; width = size;";
const SUBGROUP_HEADER: &str = "enable subgroups; requires subgroup_id; var<private> width: u32;\n";

impl Threads {
    pub fn suit(self, device: &Properties) -> bool {
        self == Threads::Portable || (device.has("subgroups") && device.check_requires("subgroup_id").is_ok())
    }

    /// The end of a configuration's JSON, and of a kernel's key.
    pub fn describe(self) -> &'static str {
        if self == Threads::InSubgroups { r#","subgroups":true}"# } else { "}" }
    }

    /// Expands a template whose entry point takes `{{thread_inputs}}` and begins with `{{thread_setup}}`, which
    /// together declare `local`.
    pub fn expand(self, template: &str) -> String {
        let has_subgroups = self == Threads::InSubgroups;
        let [header, inputs, setup] = match has_subgroups {
            true => [SUBGROUP_HEADER, SUBGROUP_INPUTS, SUBGROUP_SETUP],
            false => ["", "@builtin(local_invocation_index) local: u32", ""],
        };
        let values: [(&str, &dyn ToString); 4] = [
            ("thread_inputs", &inputs),
            ("thread_setup", &setup),
            ("subgroups", &has_subgroups),
            ("portable", &!has_subgroups),
        ];
        expand(&[header, template].concat(), &values)
    }
}
