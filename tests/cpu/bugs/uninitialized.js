import { range } from "../../support/runtimes.js";
import { OUT, X, main, wgsl } from "../support/wgsl.js";

export const UNWRITTEN_LOADS = {
  "a sum that is added to an empty buffer": {
    wgsl: wgsl`${X} ${OUT}
      ${main(1)} {
        for (var k = 0; k < 3; k++) {
          out[0] += x[k]; // <- fault
        }
      }`,
    mend: { "for (": "out[0] = 0; for (" },
    args: (gpu) => ({ x: gpu.from([1, 2, 3]), out: gpu.empty("f32", 1) }),
    grid: { threads: 1 },
    expected: [6],
    fault: { variable: "out", index: 0 },
  },
  "an atomic counter that nothing cleared": {
    wgsl: wgsl`${X}
      var<storage, read_write> out: array<atomic<u32>>;
      ${main(4)} {
        if x[id.x] > 0 { atomicAdd(&out[0], 1); } // <- fault
      }`,
    args: (gpu, isMended) => ({
      x: gpu.from([1, -1, 2, 3]),
      out: isMended ? gpu.zeros("u32", 1) : gpu.empty("u32", 1),
    }),
    grid: { threads: 4 },
    expected: [3],
    fault: { variable: "out", index: 0 },
  },
  "an old result that is multiplied by a beta of zero": {
    wgsl: wgsl`${X} ${OUT}
      var<uniform> beta: f32;
      ${main(2)} {
        var value = x[id.x];
        value += beta * out[id.x]; // <- fault
        out[id.x] = value;
      }`,
    mend: { "value += beta * out[id.x];": "if beta != 0 { value += beta * out[id.x]; }" },
    args: (gpu) => ({ x: gpu.from([1, 2]), beta: 0, out: gpu.empty("f32", 2) }),
    grid: { threads: 2 },
    expected: [1, 2],
    fault: { variable: "out" },
  },
  "a loop over a buffer's capacity where only its start was uploaded": {
    wgsl: wgsl`${X} ${OUT}
      ${main(1)} {
        for (var k = 0u; k < arrayLength(&x); k++) {
          out[0] += x[k]; // <- fault
        }
      }`,
    mend: { "arrayLength(&x)": "3" },
    args(gpu) {
      const x = gpu.empty("f32", 4);
      x.write([1, 2, 3]);
      return { x, out: gpu.zeros("f32", 1) };
    },
    grid: { threads: 1 },
    expected: [6],
    fault: { variable: "x", index: 3, thread: [0, 0, 0] },
  },
  "a member that is used before it is set": {
    wgsl: wgsl`struct Particle { position: f32, speed: f32 }
      var<storage, read_write> out: array<Particle>;
      ${main(2)} {
        out[id.x].position = f32(id.x);
        if id.x == 0 { out[id.x].speed = 2; }
        out[id.x].position += out[id.x].speed; // <- fault
      }`,
    mend: { "if id.x == 0": "" },
    args: (gpu) => ({ out: gpu.empty("f32", 4) }),
    grid: { threads: 2 },
    expected: [2, 2, 3, 2],
    fault: { variable: "out", index: 1, thread: [1, 0, 0] },
  },
};

/** Nothing is wrong with these launches until the host reads all of `out`, so they mark no line. */
export const UNWRITTEN_RESULTS = {
  "a count of workgroups that is rounded down": {
    wgsl: wgsl`${OUT}
      ${main(64)} {
        if id.x < arrayLength(&out) { out[id.x] = f32(id.x); }
      }`,
    args: (gpu) => ({ out: gpu.empty("f32", 150) }),
    grid: { workgroups: Math.floor(150 / 64) },
    mendedGrid: { workgroups: Math.ceil(150 / 64) },
    expected: range(150),
    fault: { index: 128 },
  },
  "a rectifier that stores nothing for a negative input": {
    wgsl: wgsl`${X} ${OUT}
      ${main(4)} {
        if x[id.x] > 0 { out[id.x] = x[id.x]; }
      }`,
    mend: { "x[id.x]; }": "x[id.x]; } else { out[id.x] = 0; }" },
    args: (gpu) => ({ x: gpu.from([1, 2, -3, -4]), out: gpu.empty("f32", 4) }),
    grid: { threads: 4 },
    expected: [1, 2, 0, 0],
    fault: { index: 2 },
  },
  "an image that is launched as one row": {
    wgsl: wgsl`${OUT}
      ${main(3)} {
        out[id.y * 3 + id.x] = f32(id.y);
      }`,
    args: (gpu) => ({ out: gpu.empty("f32", 6) }),
    grid: { threads: 3 },
    mendedGrid: { threads: [3, 2] },
    expected: [0, 0, 0, 1, 1, 1],
    fault: { index: 3 },
  },
  "a colour whose alpha is never stored": {
    wgsl: wgsl`var<storage, read_write> out: array<vec4f>;
      ${main(2)} {
        for (var channel = 0; channel < 3; channel++) { out[id.x][channel] = 1; }
      }`,
    mend: { "< 3": "< 4" },
    args: (gpu) => ({ out: gpu.empty("f32", 8) }),
    grid: { threads: 2 },
    expected: range(8, () => 1),
    fault: { index: 3 },
  },
};
