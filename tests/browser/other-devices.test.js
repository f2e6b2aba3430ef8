// Browsers and drivers that offer less than this one, made by wrapping its adapters.
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { withPatch } from "../support/faults.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { copyOf, declare, kernelWith } from "../support/kernels.js";
import { WEBGPU, onRuntime, withRuntime } from "../support/runtimes.js";

const test = onRuntime(it, WEBGPU);
const CORE = "core-features-and-limits";
const assertComputes = (gpu) => assertContents(copyOf(gpu, gpu.from([1, 2, 3])), [1, 2, 3]);

/** A `gpu` whose `requestDevice` throws whatever message `objection` gives for the limits that are asked for. */
function refusing(objection) {
  const requestAdapter = async (options) => {
    const adapter = await navigator.gpu.requestAdapter(options);
    const requestDevice = async (descriptor) => {
      const message = objection(descriptor.requiredLimits);
      if (message) throw new DOMException(message, "OperationError");
      return adapter.requestDevice(descriptor);
    };
    return { features: adapter.features, limits: adapter.limits, info: adapter.info, requestDevice };
  };
  return { requestAdapter };
}

describe("a browser with only a compatibility adapter", () => {
  const gpu = {
    requestAdapter: async (options) =>
      options.featureLevel === "compatibility" ? navigator.gpu.requestAdapter(options) : null,
  };

  it("is refused with advice to pass the option", () =>
    assertRejects(createRuntime({ gpu }), "unavailable", /compatibility: true/));

  test("gives a runtime with the option, and again after a loss", { gpu, compatibility: true }, async (runtime) => {
    await assertComputes(runtime);
    await runtime.recover();
    await assertComputes(runtime);
  });

  it("is not asked for one while it has a core adapter", async () => {
    const levels = [];
    const requestAdapter = (options) => (levels.push(options.featureLevel), navigator.gpu.requestAdapter(options));
    await withRuntime({ ...WEBGPU, gpu: { requestAdapter }, compatibility: true }, assertComputes);
    assert.deepEqual(levels, [undefined]);
  });

  it("needs the option to be a boolean", () =>
    assertRejects(createRuntime({ compatibility: "yes" }), "invalid-argument", /compatibility/));
});

describe("the app's device", () => {
  const isCompatibility = (device) => withRuntime({ ...WEBGPU, device }, (gpu) => gpu.properties.isCompatibility);

  it("is known to be in compatibility mode, even with raised limits", async () => {
    const adapter = await navigator.gpu.requestAdapter({ featureLevel: "compatibility" });
    const device = await adapter.requestDevice({ requiredLimits: { maxComputeInvocationsPerWorkgroup: 256 } });
    // Firefox has no such mode, and gives a core device.
    assert.equal(await isCompatibility(device), !device.features.has(CORE));
    device.destroy();
  });

  it("is core in a browser that predates the core feature", async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    Object.defineProperty(device, "features", { value: new Set() });
    assert.isFalse(await isCompatibility(device));
    device.destroy();
  });
});

describe("a limit that the adapter lists and then refuses", () => {
  const propertiesWith = (objection) =>
    withRuntime({ ...WEBGPU, gpu: refusing(objection) }, async (gpu) => (await assertComputes(gpu), gpu.properties));
  const MEMORY = "maxComputeWorkgroupStorageSize";

  it("is given up alone if the refusal names it", async () => {
    const [full, lesser] = [
      await propertiesWith(() => ""),
      await propertiesWith((it) => it[MEMORY] && `bad ${MEMORY}`),
    ];
    assert.isAbove(full[MEMORY], 16384);
    assert.deepEqual(lesser.toJSON(), { ...full.toJSON(), [MEMORY]: 16384 });
  });

  it("is first taken to be a buffer size", async () => {
    const lesser = await propertiesWith((limits) => limits.maxBufferSize && "no");
    assert.equal(lesser.maxBufferSize, 2 ** 28);
    assert.isAbove(lesser[MEMORY], 16384);
  });

  it("may be any other", async () => {
    assert.equal((await propertiesWith((limits) => limits[MEMORY] && "no"))[MEMORY], 16384);
  });

  it("is no excuse where every request is refused", () =>
    assertRejects(createRuntime({ gpu: refusing(() => "out of order") }), "unavailable", /out of order/));
});

describe("a profile of compatibility mode on the app's core device", () => {
  it("refuses raw textures that only a core device could bind", async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    await withRuntime({ ...WEBGPU, device, profile: "webgpu-compatibility" }, (gpu) => {
      const kernel = gpu.kernel(kernelWith("@group(0) @binding(0) var t: texture_2d<f32>;", "_ = t;"));
      const textureOf = (size) =>
        device.createTexture({ size, format: "r8unorm", usage: GPUTextureUsage.TEXTURE_BINDING });
      const launch = (size) => () => kernel.launch({ t: textureOf(size) }, { threads: 1 });
      launch([4096, 1])();
      assertThrows(launch([4097, 1]), "limit", /4096/);
      assertThrows(launch([1, 1, 2]), "invalid-argument", /layers/);
    });
    device.destroy();
  });
});

describe("for Safari's sake", () => {
  test("a pipeline gets only the overrides that its entry point uses", async (gpu) => {
    const declarations = `override USED = 1.0; override OTHER = 1.0; ${declare("storage, read_write", "x", "f32")}`;
    const kernel = gpu.kernel(kernelWith(declarations, "x = USED;"), { constants: { USED: 3, OTHER: 4 } });
    const [x, given] = [gpu.empty("f32", 1), []];
    const note = (create, descriptor) => (given.push({ ...descriptor.compute.constants }), create(descriptor));
    await withPatch(GPUDevice.prototype, "createComputePipelineAsync", note, () => kernel.compile());
    kernel.launch({ x }, { threads: 1 });
    await assertContents(x, [3]);
    assert.deepEqual(given, [{ USED: 3 }]);
  });
});

describe("a fault beside an immediate", () => {
  test("is reported at its own line and column", async (gpu) => {
    const line = "requires immediate_address_space; var<immediate> gain: f32; fn f() -> f32 { return gain * missing; }";
    const { diagnostics } = await assertRejects(gpu.kernel(kernelWith(line, "_ = f();")).compile(), "compile");
    assert.include(diagnostics[0], { line: 1, column: line.indexOf("missing") + 1 });
  });
});
