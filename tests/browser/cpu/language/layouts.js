// Checks where each scalar of a type lies, as it is read, written and copied whole.
import { setFloat16 } from "@petamoriken/float16";
import { IS_FIREFOX, assertSame, has, withBoth } from "../compare.js";
import { aligned, array, f16, f32, i32, mat, sized, struct, tail, u32, vec } from "./layout-rules.js";

const PADDING = 0x55;
const SETTERS = {
  u32: (view, at, value) => view.setUint32(at, value, true),
  i32: (view, at, value) => view.setInt32(at, value, true),
  f32: (view, at, value) => view.setFloat32(at, value, true),
  f16: (view, at, value) => setFloat16(view, at, value, true),
};

const Point = struct("Point", { position: vec(3, f32), id: u32, normal: vec(3, i32) });
const Raised = struct("Raised", { first: u32, second: aligned(32, f32) });
const hasF16 = (gpu) => has(gpu, "shader-f16");

/** `isUniform` says that a uniform may have the type, and `suits` picks the devices that lay it out as WGSL says. */
export const LAYOUTS = {
  "vec3 among scalars": {
    type: struct("Outer", { a: u32, b: vec(3, f32), c: i32, d: vec(2, u32), e: vec(3, u32), f: vec(3, i32) }),
    isUniform: true,
  },
  "matrices of every shape": {
    type: struct("Outer", {
      ...{ a: f32, b: mat(2, 2, f32), c: mat(3, 3, f32), d: u32, e: mat(3, 2, f32), f: mat(2, 3, f32) },
      ...{ g: mat(4, 2, f32), h: mat(2, 4, f32), i: mat(4, 3, f32), j: mat(3, 4, f32), k: mat(4, 4, f32) },
    }),
    isUniform: true,
  },
  "nested structs and arrays": {
    type: struct("Outer", { a: u32, b: array(Point, 2), c: array(array(vec(3, u32), 2), 2), d: Point, e: f32 }),
    isUniform: true,
  },
  "tightly packed arrays": {
    type: struct("Outer", { a: array(array(u32, 3), 2), b: array(vec(2, f32), 3), c: array(mat(2, 2, f32), 2) }),
  },
  "@size and @align": {
    type: struct("Outer", { a: sized(20, u32), b: f32, c: aligned(64, sized(24, vec(2, i32))), d: aligned(16, u32) }),
    isUniform: true,
  },
  "an @align that raises the alignment of a nested struct": {
    type: struct("Outer", { a: u32, b: Raised, c: u32, d: array(Raised, 2) }),
    // Firefox's compiler does not carry the alignment into the outer struct.
    suits: () => !IS_FIREFOX,
  },
  "a tail with no fixed length": {
    type: struct("Outer", { a: u32, b: vec(2, u32), c: tail(Point, 3) }),
    isSized: false,
  },
  f16: {
    type: struct("Outer", {
      ...{ a: f16, b: vec(3, f16), c: f16, d: u32, e: vec(2, f16) },
      ...{ f: mat(3, 3, f16), g: array(f16, 3), h: mat(3, 2, f16), i: f16 },
    }),
    suits: hasF16,
  },
};

/** Each leaf holds its number, from 1. */
function numberedBytes({ size, leaves }) {
  const bytes = new Uint8Array(size).fill(PADDING);
  leaves.forEach(({ scalar, offset }, index) => SETTERS[scalar](new DataView(bytes.buffer), offset, index + 1));
  return bytes;
}

function sourceOf({ type, isUniform, isSized = true }) {
  // The only thread has an id of zero, which no compiler can know.
  const withRuntimeIndices = (path) => path.replaceAll("]", " + id.x]");
  const origins = ["source", ...(isUniform ? ["constants"] : []), ...(isSized ? ["fromWorkgroup"] : [])];
  const reads = origins.flatMap((origin) =>
    type.leaves.map(({ path }) => origin + (origin === "fromWorkgroup" ? path : withRuntimeIndices(path))),
  );
  const copies = `var held = ${isUniform ? "constants" : "source"};
      tile = held; copied = tile; let fromWorkgroup = tile;`;
  const wgsl = `${type.leaves.some(({ scalar }) => scalar === "f16") ? "enable f16;" : ""}
    ${type.declarations.join("\n")}
    @group(0) @binding(0) var<storage> source: Outer;
    @group(0) @binding(1) var<storage, read_write> read: array<u32>;
    @group(0) @binding(2) var<storage, read_write> written: Outer;
    @group(0) @binding(3) var<storage, read_write> copied: Outer;
    ${isUniform ? "@group(0) @binding(4) var<uniform> constants: Outer;" : ""}
    ${isSized ? "var<workgroup> tile: Outer;" : ""}
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      ${isSized ? copies : type.leaves.map(({ path }) => `copied${path} = source${path};`).join("\n")}
      ${reads.map((place, index) => `read[${index}] = u32(${place});`).join("\n")}
      ${type.leaves.map(({ path }, index) => `written${path} = ${index + 1};`).join("\n")}
    }`;
  return { wgsl, reads };
}

async function assertLaidOut(gpu, who, layout) {
  const { type, isUniform } = layout;
  const { wgsl, reads } = sourceOf(layout);
  const bytes = numberedBytes(type);
  const blank = () => gpu.fromBytes(new Uint8Array(type.size).fill(PADDING), "u32");
  const source = gpu.fromBytes(bytes, "u32");
  const [read, written, copied] = [gpu.empty("u32", reads.length), blank(), blank()];
  gpu.kernel(wgsl).launch({ source, read, written, copied, ...(isUniform && { constants: source }) }, { threads: 1 });

  const numbers = reads.map((_, index) => (index % type.leaves.length) + 1);
  assertSame(await read.read(), numbers, (index) => reads[index], who);
  const bytesOf = async (buffer) => new Uint8Array((await buffer.read()).slice().buffer);
  assertSame(await bytesOf(written), bytes, (index) => `byte ${index}, written by scalars`, who);
  assertSame(await bytesOf(copied), bytes, (index) => `byte ${index}, copied whole`, who);
}

export function assertLayout(layout) {
  return withBoth(async (onCpu, onDevice) => {
    if (layout.suits?.(onDevice) ?? true) await assertLaidOut(onDevice, "the device", layout);
    await assertLaidOut(onCpu, "the CPU", layout);
  });
}
