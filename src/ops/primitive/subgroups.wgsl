// Directives must come first, so a kernel includes this before anything else.
#if in_subgroups
  enable subgroups;
  requires subgroup_id;

  // The threads in a subgroup. Some drivers report a `subgroup_size` that is larger than the true one.
  var<private> width: u32;

  // WGSL promises no relation between `local_invocation_index` and subgroups, so the threads are numbered anew.
  fn number_threads(subgroup: u32, subgroups: u32, lane: u32) -> u32 {
    width = {{threads}}u / subgroups;
    return subgroup * width + lane;
  }
#endif
