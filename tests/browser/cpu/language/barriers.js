// Programs for `itMatches`, in which the threads of a workgroup wait for each other.

export const BARRIERS = [
  {
    title: "workgroup memory starts as zeros in every workgroup",
    declarations: `
      struct Cell { flag: bool, value: vec3u, count: atomic<u32> }
      var<workgroup> cells: array<Cell, GROUP_SIZE>;`,
    body: `
      emit(u32(cells[local].flag)); emit(cells[local].value.z); emit(atomicLoad(&cells[local].count));
      cells[local].flag = x % 2 == 0; cells[local].value = vec3(x); atomicStore(&cells[local].count, y);
      workgroupBarrier();
      emit(u32(cells[local ^ 5].flag)); emit(cells[local ^ 5].value.z); emit(atomicLoad(&cells[local ^ 5].count));`,
  },
  {
    title: "barriers in loops in functions, with locals that outlive them",
    declarations: `
      var<workgroup> tile: array<u32, GROUP_SIZE>;
      fn exchange(local: u32, value: u32, other: u32) -> u32 {
        tile[local] = value;
        workgroupBarrier();
        let taken = tile[other % GROUP_SIZE];
        workgroupBarrier();
        return taken;
      }
      fn scan(local: u32, value: u32) -> u32 {
        var sum = value;
        for (var step = 1u; step < GROUP_SIZE; step *= 2) {
          let before = exchange(local, sum, local - step);
          if local >= step { sum += before; }
        }
        return sum;
      }`,
    body: "emit(x * 3 + scan(local, x) + scan(local, y)); emit(exchange(local, exchange(local, x, y), x));",
  },
  {
    title: "barriers after divergence, in paths that differ between workgroups",
    declarations: "var<workgroup> tile: array<u32, GROUP_SIZE>;",
    body: `
      var turn = 0u;
      loop {
        for (var i = 0u; i < x % 5; i++) { tile[local] += y + i; }
        switch group {
          case 1u { workgroupBarrier(); emit(tile[(local + 1) % GROUP_SIZE]); }
          default { if turn == 1 { continue; } workgroupBarrier(); emit(tile[y % GROUP_SIZE]); }
        }
        continuing { workgroupBarrier(); turn++; break if turn > group + 1; }
      }
      if group == 2 { return; }
      workgroupBarrier();
      emit(tile[0]);`,
  },
  {
    title: "storageBarrier",
    declarations: "@group(1) @binding(0) var<storage, read_write> cells: array<u32>;",
    args: (gpu) => ({ cells: gpu.empty("u32", 48) }),
    body: `
      cells[thread] = x;
      storageBarrier();
      let taken = cells[thread ^ 7];
      storageBarrier();
      cells[thread] = taken + y;
      storageBarrier();
      emit(cells[group * GROUP_SIZE + y % GROUP_SIZE]);`,
  },
  {
    title: "textureBarrier",
    declarations: "@group(1) @binding(0) var cells: texture_storage_2d<r32uint, read_write>;",
    args: (gpu) => ({ cells: gpu.texture({ size: [16, 3], format: "r32uint" }) }),
    body: `
      textureStore(cells, vec2(local, group), vec4(thread * 3));
      textureBarrier();
      emit(textureLoad(cells, vec2(local ^ 9, group)).x);`,
    reference: (_x, _y, thread) => [(thread ^ 9) * 3],
  },
  {
    title: "workgroupUniformLoad, which is a barrier on both sides",
    declarations: `
      struct Plan { turns: u32, weights: vec2u }
      var<workgroup> plan: Plan;
      var<workgroup> isDone: bool;
      var<workgroup> tile: array<u32, 4>;`,
    body: `
      if local == 3 { plan = Plan(1 + x % 4, vec2(x, y)); }
      let agreed = workgroupUniformLoad(&plan);
      for (var turn = 0u; turn < agreed.turns; turn++) {
        if local == turn { tile[turn] = y; }
        emit(workgroupUniformLoad(&tile[turn]) + agreed.weights.y);
        if local == 9 { tile[turn] = x; }
      }
      emit(workgroupUniformLoad(&tile)[x % 4]);
      for (var turn = 0u; ; turn++) {
        if local == 15 { isDone = turn > y % 3; }
        if workgroupUniformLoad(&isDone) { break; }
        emit(turn);
      }`,
  },
];
