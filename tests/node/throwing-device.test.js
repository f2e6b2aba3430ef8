// A WebGPU method that throws ends the runtime, also where it is called in the background. Node's test runner fails
// on any rejection that goes unhandled.
import { assert } from "chai";
import { describe, it } from "node:test";
import { createRuntime } from "sluice-gpu";
import { assertRejects } from "../support/index.js";

/** Has WebGPU's methods, which compute nothing. Each calls `before` with its name. */
function hollowGpu(limits, before) {
  const withMethods = (methods, fields) => {
    const hooked = Object.entries(methods).map(([name, run]) => [name, (...args) => (before(name), run(...args))]);
    return { label: "", ...Object.fromEntries(hooked), ...fields };
  };
  const inert = (names) => Object.fromEntries(names.split(" ").map((name) => [name, () => ({})]));
  const pipeline = () => withMethods(inert("getBindGroupLayout"));
  const pass = () => withMethods(inert("setPipeline setBindGroup dispatchWorkgroups end"));
  const buffer = ({ size }) =>
    withMethods(
      { ...inert("destroy unmap"), mapAsync: async () => {}, getMappedRange: () => new ArrayBuffer(size) },
      { size },
    );
  const facts = { features: new Set(["timestamp-query"]), limits, info: {}, adapterInfo: {} };
  const device = () =>
    withMethods(
      {
        ...inert("destroy pushErrorScope createBindGroup createBindGroupLayout createPipelineLayout"),
        popErrorScope: async () => null,
        createBuffer: buffer,
        createQuerySet: () => inert("destroy"),
        createShaderModule: () => withMethods({ getCompilationInfo: async () => ({ messages: [] }) }),
        createComputePipeline: pipeline,
        createComputePipelineAsync: async () => pipeline(),
        createCommandEncoder: () =>
          withMethods({ ...inert("copyBufferToBuffer clearBuffer resolveQuerySet finish"), beginComputePass: pass }),
      },
      {
        ...facts,
        lost: new Promise(() => {}),
        queue: withMethods({ ...inert("submit writeBuffer"), onSubmittedWorkDone: async () => {} }),
      },
    );
  return { requestAdapter: async () => ({ ...facts, requestDevice: async () => device() }) };
}

const LIMITS = {
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  minStorageBufferOffsetAlignment: 256,
  minUniformBufferOffsetAlignment: 256,
};

const SET = `
  @group(0) @binding(0) var<storage, read_write> y: f32;
  @group(0) @binding(1) var<uniform> value: f32;
  @compute @workgroup_size(1) fn main() { y = value; }`;

const set = (gpu, y) => gpu.kernel(SET).launch({ y, value: 1 }, { threads: 1 });
const setAndSync = async (gpu, y) => (set(gpu, y), gpu.sync());

describe("a WebGPU method that throws loses the device, and recover works:", () => {
  for (const [method, where, work, code = "device-lost"] of [
    ["onSubmittedWorkDone", "sync", setAndSync],
    ["popErrorScope", "sync", async (gpu, y) => (y.fill(2), gpu.sync())],
    // wgpu turns this one's exception into a panic, and watching for it would slow every launch.
    ["setBindGroup", "a launch", setAndSync, "internal"],
    ["createBindGroupLayout", "a launch", setAndSync],
    ["createComputePipelineAsync", "compile", (gpu) => gpu.kernel(SET).compile()],
    ["mapAsync", "a read", (_, y) => y.read()],
    ["getMappedRange", "a read", (_, y) => y.read()],
    ["getMappedRange", "a trace", (gpu, y) => gpu.trace(() => set(gpu, y))],
  ]) {
    it(`${method} in ${where}`, async () => {
      let throwing;
      const before = (name) => {
        if (name === throwing) throw new Error("the GPU process is gone");
      };
      const gpu = await createRuntime({ gpu: hollowGpu(LIMITS, before) });
      const y = gpu.from([1]);
      await y.read();
      throwing = method;
      await assertRejects(work(gpu, y), code);
      assert.isTrue(gpu.properties.isLost);
      assert.equal((await gpu.lost).reason, "failed");
      throwing = undefined;
      await gpu.recover();
      await work(gpu, gpu.from([1]));
      gpu.dispose();
    });
  }
});
