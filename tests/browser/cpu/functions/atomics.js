// Programs for `itMatches`. Each thread first has an atomic to itself, where the old values are certain.

const UPDATES = ["Add", "Sub", "Max", "Min", "And", "Or", "Xor"];

function program(T, space) {
  const binding = space === "storage" ? "@group(1) @binding(0) var<storage, read_write>" : "var<workgroup>";
  const alone = (name) => `
    atomicStore(own, a); emit(u32(atomic${name}(own, b))); emit(u32(atomicLoad(own)));`;
  // Sparse or dense operands keep the results of And and Or from being all zeros or all ones.
  const operands = { And: `~(${T}(1) << (x % 29))`, Or: `${T}(1) << (x % 29)` };
  const together = (name, index) => `atomic${name}(&cells.joint[group][${index}], ${operands[name] ?? "a"});`;
  return {
    title: `atomics on ${T} in ${space} memory`,
    declarations: `
      struct Cells { own: array<atomic<${T}>, THREADS>, joint: array<array<atomic<${T}>, 8>, GROUPS> }
      ${binding} cells: Cells;`,
    args: (gpu) => (space === "storage" ? { cells: gpu.zeros(T, 256) } : {}),
    body: `
      let a = ${T}(x); let b = ${T}(y);
      let own = &cells.own[thread];
      ${[...UPDATES, "Exchange"].map(alone).join("")}
      let refused = atomicCompareExchangeWeak(own, b + 1, a);
      emit(u32(refused.old_value)); emit(u32(refused.exchanged)); emit(u32(atomicLoad(own)));
      // A weak exchange may fail for no reason.
      loop {
        let attempt = atomicCompareExchangeWeak(own, b, a);
        if attempt.exchanged { emit(u32(attempt.old_value)); break; }
      }
      emit(u32(atomicLoad(own)));

      if local == 0 { atomicStore(&cells.joint[group][3], 1 << 30); atomicStore(&cells.joint[group][4], ~${T}(0)); }
      ${space}Barrier();
      ${UPDATES.map(together).join("\n")}
      let counter = &cells.joint[group][7];
      loop {
        let seen = atomicLoad(counter);
        if atomicCompareExchangeWeak(counter, seen, seen + b).exchanged { break; }
      }
      ${space}Barrier();
      for (var index = 0; index < 8; index++) { emit(u32(atomicLoad(&cells.joint[group][index]))); }`,
  };
}

export const ATOMICS = ["u32", "i32"].flatMap((T) => [program(T, "storage"), program(T, "workgroup")]);
