// Arguments whose default tuning keys, as release 0.1.0 made them, are in tests/fixtures/tuning-keys-0.1.0.json.

const range = (length, valueAt) => Array.from({ length }, (_, index) => valueAt(index));
const nested = (depth, wrap) => range(depth, () => {}).reduce(wrap, { n: 3 });

class Shape {
  #rows = 100;
  columns = 9;
  get rows() {
    return this.#rows;
  }
  area() {}
}

class GPUParams {
  n = 5;
}

/** Node's `webgpu` package has classes like this one, with no tag. */
class GPUTexture {
  width = 640;
  height = 480;
  depthOrArrayLayers = 6;
}

/** Each takes a runtime, and gives the `args`. */
export const KEY_ARGS = {
  nothing: () => undefined,
  "a number": () => 5,
  "a buffer": (gpu) => gpu.zeros("u8", 0),
  buffers: (gpu) => ({ y: gpu.zeros("f16", 9), x: gpu.zeros("i32", 64).view(4, 17), z: [gpu.zeros("f32", 1)] }),
  numbers: () => [0, -0, 1, 2, 3, -4, 1.5, NaN, Infinity, 2 ** 31 + 1, 2 ** 32, 2 ** 49 + 1, 2 ** 53 - 1, 2 ** 53],
  "what plays no part": () => ({ a: "s", b: true, c: null, d: 5n, e() {}, f: Symbol(), g: new Date(5), h: {}, i: [] }),
  collections: (gpu) => ({ map: new Map([["x", gpu.zeros("f32", 3)]]), set: new Set([7]), n: 2 }),
  "a mixed list": (gpu) => [3, "s", [5, [9]], { n: 17 }, gpu.zeros("u32", 3), 33, Object.assign([], { 2: 6, n: 9 })],
  "the order of fields": () => ({ b: 1, a1: 2, a: 3, B: 4, 10: 5, 9: 6, "a=": 7, "": 8, "a=4": 9 }),
  "the order of fields beyond ASCII": () => ({ "\u{1f600}": 1, "\uff21": 2, é: 3, z: 4 }),
  "typed arrays": () => ({
    small: new Uint32Array([3, 0, 70]),
    clamped: new Uint8ClampedArray([200]),
    floats: new Float32Array([2, 2.5]),
    large: new Uint8Array(257).fill(1),
    big: new BigInt64Array([5n]),
    bytes: new ArrayBuffer(8),
    view: new DataView(new ArrayBuffer(8)),
    proxy: new Proxy(new Uint8Array([4]), {}),
  }),
  "the longest typed array that counts": () => new Int16Array(256).fill(3),
  "a long Float64Array": () => Float64Array.from(range(5000, (index) => index)),
  "an instance": () => ({ shape: new Shape() }),
  "inherited fields": () => Object.assign(Object.create({ inherited: 3, method() {} }), { own: 5 }),
  "no prototype": () => Object.assign(Object.create(null), { n: 6 }),
  "an own getter": () => Object.defineProperty({}, "n", { get: () => 12, enumerable: true }),
  "a tagged instance": () => ({ tagged: Object.assign(new Shape(), { [Symbol.toStringTag]: "Shape" }), n: 3 }),
  "a class named like WebGPU's": () => ({ params: new GPUParams(), n: 3 }),
  "a texture with no tag": () => ({ texture: new GPUTexture() }),
  "a proxy": () => ({ x: new Proxy({ length: 5 }, {}), y: new Proxy([3], {}) }),
  "an object that recurs": () => ((shared) => ({ a: shared, b: shared }))({ n: 3 }),
  "a cycle": () => {
    const [inner, outer] = [{ n: 3 }, { n: 5 }];
    Object.assign(inner, { outer });
    return Object.assign(outer, { first: inner, second: inner, after: { n: 9 } });
  },
  "256 bytes": () => ({ ["a".repeat(250)]: 1 }),
  "257 bytes": () => ({ ["a".repeat(251)]: 1 }),
  "257 bytes in fewer characters": () => ({ ["é".repeat(125) + "a"]: 1 }),
  "a long array of integers": () => ({ indices: range(100_000, (index) => (index * 7919) % 100_003), n: 3 }),
  "a long array of fractions": () => ({ samples: range(100_000, (index) => (index === 77_777 ? 9 : index + 0.5)) }),
  "a long array of strings": () => ({ words: range(100_000, (index) => (index === 500 ? 9 : "word")) }),
  "deep objects": () => nested(200, (inner) => ({ inner, n: 2 })),
  "deep arrays": () => nested(200, (inner) => [2, inner]),
  "more objects than count": (gpu) => [
    ...range(5000, (index) => (index > 4090 ? { n: index - 4090 } : {})),
    ...[gpu.zeros("f32", 3), 70, new Uint8Array([9]), new GPUTexture(), [5]],
  ],
  "textures that use up the objects": () => [...range(4092, () => new GPUTexture()), [3], [5], [9]],
};

/** As above, for a runtime with a device. */
export const DEVICE_KEY_ARGS = {
  "WebGPU's objects": ({ device }) => {
    const texture = device.createTexture({ size: [5, 20], format: "r32float", usage: GPUTextureUsage.STORAGE_BINDING });
    const buffer = device.createBuffer({ size: 100, usage: GPUBufferUsage.COPY_SRC });
    return { texture, view: texture.createView(), buffer, sampler: device.createSampler(), device };
  },
};
