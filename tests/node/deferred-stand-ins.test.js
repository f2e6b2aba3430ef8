// Inside a tunable, a stand-in is called only when `run` has ended. It must still see each launch's own values.
import { describe, it } from "node:test";
import { assertContents } from "../support/index.js";
import { declare, kernelWith } from "../support/kernels.js";
import { withRuntime } from "../support/runtimes.js";

class Counter {
  #add = 0;
  get add() {
    return this.#add;
  }
  set add(value) {
    this.#add = value;
  }
}

/** A WGSL type, a value for it, and the path to the one number in both that changes. */
const VALUES = {
  "an object": ["Step", () => ({ add: 0 }), ["add"]],
  "an instance with a getter": ["Step", () => new Counter(), ["add"]],
  "an array": ["vec2f", () => [0, 0], [1]],
  "a typed array": ["vec2f", () => new Float32Array(2), [1]],
  "a Buffer of Node": ["vec4u", () => Buffer.alloc(4), [1]],
  "a long typed array": ["array<f32>", () => new Float32Array(5000), [4999]],
  "an object in an array": ["array<Step>", () => [{ add: 0 }, { add: 0 }], [1, "add"]],
};

const valueAt = (value, path) => path.reduce((inner, step) => inner[step], value);

const inTunable = (gpu, body) => gpu.tunable({ name: "steps", configs: [1, 2], run: body }).run();
const PLACES = {
  directly: (_, body) => body(),
  "in a tunable": inTunable,
  "in a tunable inside another": (gpu, body) => inTunable(gpu, () => inTunable(gpu, body)),
};

for (const [place, call] of Object.entries(PLACES)) {
  describe(`a stand-in that is launched ${place} sees, as it was at each launch,`, () => {
    /** Launches with 1, 2 and 3, and then sets a value that no launch had. */
    async function assertAddsUp(standIns, prepare) {
      await withRuntime({ backend: "dry", standIns }, async (gpu) => {
        const y = gpu.zeros("f32", 1);
        const { set, launch } = prepare(gpu, y);
        call(gpu, () => {
          for (const value of [1, 2, 3]) {
            set(value);
            launch();
          }
          set(100);
        });
        await assertContents(y, [6]);
      });
    }

    for (const [what, [type, make, path]] of Object.entries(VALUES)) {
      it(what, () =>
        assertAddsUp({ main: ({ p, y }) => void (y[0] += valueAt(p, path)) }, (gpu, y) => {
          const bindings = declare("storage", "p", type) + declare("storage, read_write", "y", "f32", 1);
          const kernel = gpu.kernel(kernelWith(`struct Step { add: f32 } ${bindings}`, "_ = &p; y += 1;"));
          const p = make();
          return {
            set: (value) => (valueAt(p, path.slice(0, -1))[path.at(-1)] = value),
            launch: () => kernel.launch({ p, y }, { threads: 1 }),
          };
        }),
      );
    }

    it("an instance whose methods use public and private fields", () => {
      class Step {
        #scale = 2;
        add = 0;
        half() {
          return this.add / 2;
        }
        scale() {
          return this.#scale;
        }
      }
      return assertAddsUp({ main: ({ p, y }) => void (y[0] += p.half() * p.scale()) }, (gpu, y) => {
        const bindings = declare("storage", "p", "Step") + declare("storage, read_write", "y", "f32", 1);
        const kernel = gpu.kernel(kernelWith(`struct Step { add: f32 } ${bindings}`, "y += p.add;"));
        const p = new Step();
        return { set: (value) => (p.add = value), launch: () => kernel.launch({ p, y }, { threads: 1 }) };
      });
    });

    it("a typed number of elementwise", () =>
      assertAddsUp({ elementwise: ({ p, y }) => void (y[0] += p.u32) }, (gpu, y) => {
        const args = { p: { u32: 0 }, y };
        return { set: (value) => (args.p.u32 = value), launch: () => gpu.elementwise("y += f32(p);", args) };
      }));

    it("a number in arguments that are used again", () =>
      assertAddsUp({ elementwise: ({ p, y }) => void (y[0] += p) }, (gpu, y) => {
        const args = { p: 0, y };
        return { set: (value) => (args.p = value), launch: () => gpu.elementwise("y += p;", args) };
      }));
  });
}
