// Stored winners are found by these keys, which version 0.1.0 wrote. So none of them may ever change.
import { assert } from "chai";
import { WEBGPU, onRuntime, range } from "../support/runtimes.js";

const test = onRuntime(it, WEBGPU);

class Shape {
  rows = 3;
  get columns() {
    return 100;
  }
}

/** What the args hold beside a buffer `x`, and the key. */
const KEYS = {
  "numbers of every kind": [
    { n: 1000, zero: 0, negative: -4, fraction: 0.5, name: "a", flag: true },
    "((n=1024,x=f32[4]))",
  ],
  "nested objects": [
    { b: { size: [3, 5] }, a: { inner: { n: 9 }, none: {} } },
    "((a=(inner=(n=16)),b=(size=(4,8)),x=f32[4]))",
  ],
  "an instance with a getter": [{ shape: new Shape() }, "((shape=(columns=128,rows=4),x=f32[4]))"],
  "short and long typed arrays": [
    { short: Uint32Array.of(3, 70), long: new Uint32Array(257).fill(3) },
    "((short=(4,128),x=f32[4]))",
  ],
  "a Float64Array": [{ samples: new Float64Array(300).fill(3) }, "cbf9c7a11833139c"],
  "an array of 300 integers": [{ ids: range(300) }, "b452de2c08bbf872"],
  "a long array of fractions": [{ samples: range(100_000, (index) => index + 0.5) }, "((x=f32[4]))"],
  "a long array of integers": [{ ids: range(100_000) }, "25c8715236642230"],
  "more objects than a key looks at": [{ items: range(5000, (id) => ({ id })) }, "37e6297d96b946ac"],
};

describe("the default key stays as it was released", () => {
  for (const [what, [extra, key]] of Object.entries(KEYS)) {
    test(`for ${what}`, async (gpu) => {
      const tunable = gpu.tunable({ name: "fill", configs: [1, 2], run: (_, { x }) => x.fill(1) });
      await tunable.tune({ x: gpu.zeros("f32", 3), ...extra });
      assert.deepEqual(
        JSON.parse(gpu.exportTuning()).entries.map((entry) => entry.key),
        [key],
      );
    });
  }
});
