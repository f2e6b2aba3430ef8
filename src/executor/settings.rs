//! How kernels are run, and what is checked.

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub checks: Checks,
    /// None where the device has no subgroups.
    pub subgroup_size: Option<u32>,
    /// 0 runs workgroups and threads in ascending order.
    pub seed: u64,
    /// Without it, a loop is endless once its workgroup has done a few seconds' worth of work.
    pub max_iterations: Option<u64>,
    /// If false, only the first prints of a launch are kept.
    pub keeps_all_prints: bool,
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    pub bounds: bool,
    pub races: bool,
    pub uninitialized: bool,
    pub nan: bool,
}

impl Checks {
    pub const NONE: Checks = Checks { bounds: false, races: false, uninitialized: false, nan: false };
}

impl Default for Checks {
    fn default() -> Checks {
        Checks { bounds: true, races: true, uninitialized: true, nan: false }
    }
}
