import { range } from "../../support/runtimes.js";
import { OUT, X, main, wgsl } from "../support/wgsl.js";

const counting = (length, results) => (gpu) => ({
  x: gpu.from(range(length, (index) => index + 1)),
  out: gpu.empty("f32", results),
});

export const WORKGROUP_RACES = {
  "a tile that is read with no barrier after its load": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> tile: array<f32, 8>;
      ${main(8)} {
        tile[lane] = x[id.x]; // <- fault
        out[id.x] = tile[7 - lane]; // <- fault
      }`,
    mend: { "out[id.x]": "workgroupBarrier(); out[id.x]" },
    args: counting(8, 8),
    grid: { threads: 8 },
    expected: [8, 7, 6, 5, 4, 3, 2, 1],
    fault: { variable: "tile" },
  },
  "a tree reduction with no barrier between its levels": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> sums: array<f32, 64>;
      ${main(64)} {
        sums[lane] = x[id.x];
        workgroupBarrier();
        for (var stride = 32u; stride > 0; stride /= 2) {
          if lane < stride { sums[lane] += sums[lane + stride]; } // <- fault
        }
        if lane == 0 { out[group.x] = sums[0]; }
      }`,
    mend: { "if lane < stride": "workgroupBarrier(); if lane < stride" },
    args: counting(128, 2),
    grid: { threads: 128 },
    expected: [2080, 6176],
    fault: { variable: "sums" },
  },
  "a tiled loop that loads the next tile while others still use the last": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> tile: array<f32, 4>;
      ${main(4)} {
        var sum = 0.0;
        for (var start = 0u; start < 12; start += 4) {
          tile[lane] = x[start + lane]; // <- fault
          workgroupBarrier();
          for (var k = 0; k < 4; k++) { sum += tile[k]; } // <- fault
        }
        out[lane] = sum;
      }`,
    mend: { "sum += tile[k]; }": "sum += tile[k]; } workgroupBarrier();" },
    args: counting(12, 4),
    grid: { threads: 4 },
    expected: [78, 78, 78, 78],
    fault: { variable: "tile" },
  },
  "a scan that reads and writes one array in the same step": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> sums: array<f32, 8>;
      ${main(8)} {
        sums[lane] = x[lane];
        for (var step = 1u; step < 8; step *= 2) {
          workgroupBarrier();
          var before = 0.0;
          if lane >= step { before = sums[lane - step]; } // <- fault
          sums[lane] += before; // <- fault
        }
        out[lane] = sums[lane];
      }`,
    mend: { "sums[lane] += ": "workgroupBarrier(); sums[lane] += " },
    args: counting(8, 8),
    grid: { threads: 8 },
    expected: [1, 3, 6, 10, 15, 21, 28, 36],
    fault: { variable: "sums" },
  },
  "a value that the first thread shares with no barrier": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> scale: f32;
      ${main(4)} {
        if lane == 0 { scale = x[3]; } // <- fault
        out[lane] = x[lane] * scale; // <- fault
      }`,
    mend: { "* scale": "* workgroupUniformLoad(&scale)" },
    args: counting(4, 4),
    grid: { threads: 4 },
    expected: [4, 8, 12, 16],
    fault: { variable: "scale" },
  },
  "a storage barrier where workgroup memory needs one": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> tile: array<f32, 4>;
      ${main(4)} {
        tile[lane] = x[lane]; // <- fault
        storageBarrier();
        out[lane] = tile[lane ^ 1]; // <- fault
      }`,
    mend: { storageBarrier: "workgroupBarrier" },
    args: counting(4, 4),
    grid: { threads: 4 },
    expected: [2, 1, 4, 3],
    fault: { variable: "tile" },
  },
  "a subgroup operation that is trusted as a barrier": {
    wgsl: wgsl`enable subgroups;
      ${X} ${OUT}
      var<workgroup> tile: array<f32, 4>;
      ${main(4)} {
        tile[lane] = x[lane]; // <- fault
        let one = subgroupMax(1.0);
        out[lane] = one * tile[lane ^ 1]; // <- fault
      }`,
    mend: { "let one": "workgroupBarrier(); let one" },
    options: { subgroupSize: 32 },
    args: counting(4, 4),
    grid: { threads: 4 },
    expected: [2, 1, 4, 3],
    fault: { variable: "tile" },
  },
  "a reducing function that is called again while its last result is being read": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> parts: array<f32, 2>;
      fn total(lane: u32, value: f32) -> f32 {
        parts[lane] = value; // <- fault
        workgroupBarrier();
        return parts[0] + parts[1]; // <- fault
      }
      ${main(2)} {
        let mean = total(lane, x[lane]) * 0.5;
        out[lane] = total(lane, abs(x[lane] - mean));
      }`,
    mend: { "parts[lane] =": "workgroupBarrier(); parts[lane] =" },
    args: counting(2, 2),
    grid: { threads: 2 },
    expected: [1, 1],
    fault: { variable: "parts" },
  },
};
