import { range } from "../../../support/runtimes.js";
import { chance } from "../chance.js";
import { assertSame } from "../compare.js";
import { SHAPES, texelCountOf } from "./shapes.js";
import { rangeOf, seededTexture, storedValue } from "./texels.js";

/** Every seventh texel keeps what it had. */
function store(gpu, format, shape, values) {
  const kernel = gpu.kernel(`
    @group(0) @binding(0) var t: texture_storage_${shape}<${format.name}, write>;
    @group(0) @binding(1) var<storage> values: array<vec4<${format.scalar}>>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      let n = id.x;
      if n % 7 != 3 { textureStore(t, ${SHAPES[shape].texel}, values[n]); }
    }`);
  const t = seededTexture(gpu, format, SHAPES[shape]);
  kernel.launch({ t, values: gpu.from(values, format.scalar) }, { threads: values.length / 4 });
  return t.read();
}

export async function assertSameStores(onCpu, onDevice, format, shape) {
  const { name, kind, bits, texelBytes } = format;
  const random = chance(9);
  const bitsAt = (index) => bits[index % 4] ?? bits[0];
  const values = range(4 * texelCountOf(SHAPES[shape]), (index) => storedValue(kind, bitsAt(index), random));
  // WGSL clamps an integer that its channel cannot hold, but SwiftShader wraps it. So the device gets it clamped.
  const clamped = values.map((value, index) => {
    const [low, high] = rangeOf(kind, bitsAt(index));
    return kind.endsWith("int") ? Math.min(Math.max(value, low), high) : value;
  });
  const placeOf = (index) => {
    const texel = Math.floor(index / texelBytes);
    const given = values.slice(4 * texel, 4 * texel + 4);
    return `byte ${index % texelBytes} of texel ${texel} of ${name} ${shape}, given ${given}`;
  };
  assertSame(await store(onCpu, format, shape, values), await store(onDevice, format, shape, clamped), placeOf);
}
