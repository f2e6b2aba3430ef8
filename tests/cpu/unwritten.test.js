// Which bytes of an `empty` buffer count as written.
import { describe } from "node:test";
import { assertContents } from "../support/index.js";
import { range } from "../support/runtimes.js";
import { OVERRUN, run, shifted } from "./support/kernels.js";
import { assertFault, test } from "./support/runtimes.js";
import { OUT, main, wgsl } from "./support/wgsl.js";

const assertUnwritten = (buffer, index) =>
  assertFault(buffer.read(), { kind: "uninitialized", kernel: "", line: 0, column: 0, thread: [0, 0, 0], index });

function startWritten(gpu, dtype, length, written) {
  const buffer = gpu.empty(dtype, length);
  buffer.write(range(written));
  return buffer;
}

for (const poison of [false, true]) {
  const options = { runtime: { poison } };

  describe(`unwritten bytes, with poison ${poison ? "on" : "off"}`, () => {
    test("fault a read of a buffer that nothing has touched", options, (gpu) =>
      assertUnwritten(gpu.empty("f32", 3), 0),
    );

    test("are counted in the elements of the handle that is read", options, async (gpu) => {
      const x = startWritten(gpu, "u32", 100, 70);
      await assertUnwritten(x, 70);
      await assertUnwritten(x.view(65), 5);
      await assertUnwritten(x.view(80), 0);
      await assertUnwritten(x.as("u8"), 280);
      await assertContents(x.view(0, 70), range(70));
    });

    test("leave the buffer fit for use once the rest is written", options, async (gpu) => {
      const x = startWritten(gpu, "f32", 4, 2);
      await assertUnwritten(x, 2);
      x.view(2).fill(9);
      await assertContents(x, [0, 1, 9, 9]);
    });

    test("do not include what rounds a buffer up to whole words", options, async (gpu) => {
      await assertContents(startWritten(gpu, "u8", 5, 5), range(5));
    });

    test("travel through copies, which are no fault themselves", options, async (gpu) => {
      const [copy, second] = [gpu.zeros("f32", 6), gpu.empty("f32", 6)];
      copy.copyFrom(startWritten(gpu, "f32", 4, 3), 1);
      second.copyFrom(copy);
      await gpu.sync();
      for (const buffer of [copy, second]) await assertUnwritten(buffer, 4);
      await assertContents(second.view(0, 4), [0, 0, 1, 2]);
      await assertContents(second.view(5), [0]);
    });

    test("are seen in a view that is copied in order to be bound", options, async (gpu) => {
      const fault = { kind: "uninitialized", line: OVERRUN.line, variable: "x", index: 2 };
      await assertFault(shifted(gpu, startWritten(gpu, "f32", 4, 3).view(1), 0).read(), fault);
      const out = gpu.empty("f32", 6).view(1);
      await assertUnwritten(shifted(gpu, gpu.zeros("f32", 4), 0, out), 4);
    });

    test("are seen in a pooled buffer that still holds the right answer", options, async (gpu) => {
      await gpu.scope(() => shifted(gpu, gpu.from(range(8)), 0).read());
      await assertUnwritten(shifted(gpu, gpu.from(range(4)), 0, gpu.empty("f32", 8)), 4);
    });

    test("fault a built-in that loads them", options, async (gpu) => {
      await assertFault(gpu.reduce(startWritten(gpu, "f32", 4, 3), "sum").read(), { kind: "uninitialized" });
    });
  });
}

describe("padding", () => {
  const BODY = "struct Body { mass: f32, position: vec3f }";
  const LAYOUTS = {
    "an array of vec3": ["", "vec3f", "out[id.x] = vec3f(1);", 8],
    "a struct that is stored whole": [BODY, "Body", "out[id.x] = Body(1, vec3f(1));", 16],
    "a struct that is stored by members": [BODY, "Body", "out[id.x].mass = 1; out[id.x].position = vec3f(1);", 16],
    "a matrix": ["", "mat3x3f", "out[id.x] = mat3x3f();", 24],
  };

  for (const [name, [declaration, type, store, length]] of Object.entries(LAYOUTS)) {
    const kernelOf = (body) =>
      wgsl`${declaration} var<storage, read_write> out: array<${type}>; ${main(2)} { ${body} }`;

    test(`of ${name} faults neither a read nor a load`, async (gpu) => {
      const [out, copy] = [gpu.empty("f32", length), gpu.empty("f32", length)];
      const stored = await run(gpu, kernelOf(store), out);
      copy.copyFrom(out);
      await run(gpu, kernelOf("let whole = out[id.x]; out[id.x] = whole;"), copy);
      await assertContents(copy.view(0, 1), stored.subarray(0, 1));
    });
  }

  test("does not excuse a member that was left out", async (gpu) => {
    const text = wgsl`${BODY} var<storage, read_write> out: array<Body>; ${main(1)} { out[0].mass = 1; }`;
    await assertFault(run(gpu, text, gpu.empty("f32", 8)), { kind: "uninitialized", kernel: "", index: 4 });
  });
});

describe("memory that WGSL zeroes", () => {
  test("is no fault to load, and is zero again in each workgroup", async (gpu) => {
    const text = wgsl`${OUT} var<workgroup> common_sum: f32; var<private> own: f32;
      ${main(1)} { var local: f32; common_sum += 1; own += 1; local += 1; out[id.x] = common_sum + own + local; }`;
    const out = gpu.empty("f32", 3);
    await run(gpu, text, out, { workgroups: 3 });
    await assertContents(out, [3, 3, 3]);
  });
});
