// WebGPU's dynamic offsets have 32 bits, and a buffer may be longer than that.
import { assert } from "chai";
import { requestDevice, withPatch } from "../support/faults.js";
import { ADD } from "../support/kernels.js";
import { WEBGPU, withRuntime } from "../support/runtimes.js";

const GIB = 2 ** 30;
const REAL_BYTES = 4096;

/**
 * A software GPU has no room for such a buffer. So this device claims to have it, and makes a small one, on which
 * it binds the start. `offsetIn` gives the offset that a bind group was meant to have in that buffer.
 */
async function deviceWithHugeBuffers() {
  const device = await requestDevice();
  Object.defineProperty(device.limits, "maxBufferSize", { value: 16 * GIB, enumerable: true });
  const [huge, offsets] = [new WeakSet(), new WeakMap()];
  device.createBuffer = (descriptor) => {
    const isHuge = descriptor.size > GIB;
    const buffer = GPUDevice.prototype.createBuffer.call(device, {
      ...descriptor,
      ...(isHuge && { size: REAL_BYTES }),
    });
    if (isHuge) huge.add(Object.defineProperty(buffer, "size", { value: descriptor.size }));
    return buffer;
  };
  device.createBindGroup = ({ layout, entries }) => {
    const meant = entries.find(({ resource }) => huge.has(resource.buffer));
    const real = entries.map((entry) =>
      entry === meant ? { ...entry, resource: { ...entry.resource, offset: 0 } } : entry,
    );
    const group = GPUDevice.prototype.createBindGroup.call(device, { layout, entries: real });
    offsets.set(group, meant.resource.offset ?? 0);
    return group;
  };
  return { device, offsetIn: (group) => offsets.get(group) };
}

describe("a view far into a buffer", () => {
  it("binds as a uniform at its own offset", async () => {
    const { device, offsetIn } = await deviceWithHugeBuffers();
    const wanted = [0, 256, 2 * GIB, 4 * GIB - 256, 4 * GIB, 4 * GIB + 256, 8 * GIB + 512, 256];
    const bound = [];
    const setBindGroup = (original, index, group, dynamicOffsets = [], start = 0) => {
      // WebGPU would wrap or refuse an offset past 32 bits.
      bound.push(offsetIn(group) + (dynamicOffsets[start] >>> 0));
      original(index, group, dynamicOffsets.length > 0 ? [0] : []);
    };
    await withRuntime({ ...WEBGPU, device }, async (gpu) => {
      const [huge, x] = [gpu.empty("u8", 9 * GIB), gpu.from([0])];
      await withPatch(GPUComputePassEncoder.prototype, "setBindGroup", setBindGroup, async () => {
        for (const offset of wanted) {
          gpu.kernel(ADD).launch({ k: huge.view(offset, 4).as("f32"), x }, { threads: 1 });
          await gpu.sync();
        }
      });
    });
    device.destroy();
    assert.deepEqual(bound, wanted);
  });
});
