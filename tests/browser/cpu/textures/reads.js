// Compares expressions that read the texture `t`, perhaps through the sampler `s`, at seeded probes.
import { assert } from "chai";
import { range } from "../../../support/runtimes.js";
import { chance } from "../chance.js";
import { SHAPES } from "./shapes.js";
import { seededTexture } from "./texels.js";

const PROBES = 96;
/** Places within a texel that lie clear of its edges and its centre, where rounding would pick the texels. */
const EIGHTHS = [1 / 8, 3 / 8, 5 / 8, 7 / 8];

function flatProbe({ size }, random) {
  return range(3, (axis) => {
    const texels = size[axis] ?? 1;
    const texel = random.below(2) === 0 ? random.below(texels) : random.below(5 * texels) - 2 * texels;
    return (texel + random.pick(EIGHTHS)) / texels;
  });
}

/** It may reach over an edge of its face, but not over a corner, where devices invent the fourth texel as they like. */
function cubeProbe({ size: [texels] }, random, crossesEdges) {
  const across = (texel) => (2 * (texel + random.pick(EIGHTHS))) / texels - 1;
  const inner = () => across(1 + random.below(texels - 2));
  const onFace = [crossesEdges ? across(random.below(texels)) : inner(), inner()];
  if (random.below(2) === 0) onFace.reverse();
  const length = random.pick([0.5, 1, 4]);
  return onFace.toSpliced(random.below(3), 0, random.pick([1, -1])).map((value) => value * length);
}

function probesOf(shape, { properties }) {
  // Beyond the edge of a cube's face, SwiftShader reads zeros. Other devices read the next face.
  const crossesEdges = properties.architecture !== "swiftshader";
  const random = chance(7);
  // A layer out of range is clamped.
  const layer = () => random.below((shape.layers ?? 1) + 2) - 1;
  return range(PROBES, () => [...(shape.isCube ? cubeProbe : flatProbe)(shape, random, crossesEdges), layer()]);
}

async function read(gpu, { format, shape, expressions, sampler, binding }, probes) {
  const T = format.scalar;
  const results = gpu.empty(T, PROBES * expressions.length * 4);
  const kernel = gpu.kernel(`
    @group(0) @binding(0) var t: ${binding ?? `texture_${shape}<${T}>`};
    @group(0) @binding(1) var s: sampler;
    @group(0) @binding(2) var<storage> probes: array<vec4f>;
    @group(0) @binding(3) var<storage, read_write> results: array<array<vec4<${T}>, ${expressions.length}>>;
    @compute @workgroup_size(32) fn main(@builtin(global_invocation_id) id: vec3u) {
      let n = id.x;
      let p = probes[n];
      let layer = i32(p.w);
      results[n] = array(${expressions.join(", ")});
    }`);
  const t = seededTexture(gpu, format, SHAPES[shape]);
  kernel.launch({ t, probes: gpu.from(probes.flat()), results, ...(sampler && { s: sampler }) }, { threads: PROBES });
  return results.read();
}

function toleranceOf({ format: { name, kind }, sampler }) {
  if (kind.endsWith("int")) return 0;
  // A device may keep as few as 8 bits of a filter's weights on each axis, and of its result.
  if (Object.values(sampler ?? {}).includes("linear")) return kind === "unorm" ? 0.012 : 0.04;
  // Decoding sRGB may be out by half a step of the encoding, which is largest near white.
  if (name.endsWith("srgb")) return 0.005;
  // This leaves room for a device that widens normalised channels to 16 bits before it makes floats of them.
  return kind.endsWith("norm") ? 2 ** -14 : 0;
}

/** Gives a line for each expression that differs. `binding` is the texture's WGSL type, if it is not a sampled one. */
export async function readMismatches(onCpu, onDevice, trial) {
  const { format, shape, expressions, sampler } = trial;
  const probes = probesOf(SHAPES[shape], onDevice);
  const [actual, expected] = await Promise.all([read(onCpu, trial, probes), read(onDevice, trial, probes)]);
  assert.isTrue(expected.some(Boolean), `the device read only zeros of ${format.name}`);
  const tolerance = toleranceOf(trial);
  return expressions.flatMap((expression, index) => {
    const texelOf = (results, n) => [...results.subarray(4 * (n * expressions.length + index)).subarray(0, 4)];
    const agrees = (n) => texelOf(actual, n).every((it, at) => Math.abs(it - texelOf(expected, n)[at]) <= tolerance);
    const n = range(PROBES).find((n) => !agrees(n));
    if (n === undefined) return [];
    const where = `${format.name} ${shape} ${JSON.stringify(sampler ?? {})}, n = ${n}, p = ${probes[n]}`;
    return [`${expression} of ${where}: the CPU gave ${texelOf(actual, n)}, and the device ${texelOf(expected, n)}`];
  });
}
