// A runtime on the CPU backend: what it says of itself, and how it ends.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { withRuntime } from "../support/runtimes.js";
import { OVERRUN, overrun, run, shifted } from "./support/kernels.js";
import { assertFault, printsOf, test, withCpu } from "./support/runtimes.js";
import { OUT, main, wgsl } from "./support/wgsl.js";

const HALVES = wgsl`enable f16; ${OUT} ${main(4)} { out[id.x] = f32(f16(out[id.x]) + 1h); }`;

describe("a runtime on the CPU", () => {
  test("names its backend, and has no device to share", (gpu) => {
    assert.equal(gpu.properties.backend, "cpu");
    assert.isNull(gpu.device);
    assertThrows(() => gpu.from([1]).expose(), "unsupported");
    assertThrows(() => gpu.texture({ size: [1, 1], format: "r32uint" }).expose(), "unsupported");
  });

  test("ignores stand-ins", { runtime: { standIns: { shift: ({ out }) => out.fill(9) } } }, (gpu) =>
    assertContents(shifted(gpu, gpu.from([1, 2]), 0), [1, 2]),
  );

  it("has the limits and features that a profile gives a dry runtime", async () => {
    const profiles = [undefined, "webgpu-compatibility", { maxBufferSize: 2 ** 30, features: ["shader-f16"] }];
    const limitsOf = ({ properties }) =>
      Object.entries(properties.toJSON()).filter(([name]) => /^(max|min|features|isCompatibility)/.test(name));
    for (const profile of profiles) {
      const dry = await withRuntime({ backend: "dry", profile }, limitsOf);
      assert.deepEqual(await withCpu({ runtime: { profile } }, limitsOf), dry);
    }
  });

  test(
    "computes in f16 where the profile has it",
    { runtime: { profile: { features: ["shader-f16"] } } },
    async (gpu) => {
      assert.deepEqual([...(await run(gpu, HALVES, gpu.from([0.5, 2047, 2048, 2050])))], [1.5, 2048, 2048, 2052]);
    },
  );

  test("refuses f16 otherwise", (gpu) => void assertThrows(() => gpu.kernel(HALVES), "unsupported", /shader-f16/));

  test("rejects a faulty read that is under way with its disposal", async (gpu) => {
    const read = overrun(gpu).read();
    gpu.dispose();
    await assertRejects(read, "disposed");
  });
});

describe("recover", () => {
  test("keeps executing and checking", async (gpu) => {
    const old = overrun(gpu);
    await assertFault(old.read(), OVERRUN);
    await gpu.recover();
    assert.equal(gpu.properties.backend, "cpu");
    await assertRejects(old.read(), "device-lost");
    await assertContents(shifted(gpu, gpu.from([1, 2]), 0), [1, 2]);
    await assertFault(overrun(gpu).read(), OVERRUN);
  });

  it("keeps the backend's options", async () => {
    const body = async (gpu) => {
      await gpu.recover();
      assert.include(gpu.properties.features, "subgroups");
      await run(gpu, wgsl`${OUT} ${main(1)} { out[id.x + 4] = 1; // @print("again")${"\n"} }`);
    };
    assert.lengthOf(await printsOf(body, { checks: false, subgroupSize: 8 }), 1);
  });
});
