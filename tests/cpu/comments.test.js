// The comments `@assert` and `@print`.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { range } from "../support/runtimes.js";
import { run, shifted } from "./support/kernels.js";
import { assertFault, printsOf, test, withCpu } from "./support/runtimes.js";
import { OUT, main, markedLine, wgsl } from "./support/wgsl.js";

const kernelWith = (lines, size = 1) => wgsl`${OUT}
  struct Hit { at: vec2u, isNear: bool }
  ${main(size)} {
    out[id.x] = 1;
    ${lines}
  }`;

const textsOf = async (lines) => (await printsOf((gpu) => run(gpu, kernelWith(lines)))).map(({ text }) => text);

describe("@assert", () => {
  test("quotes its condition, and names the thread that breaks it", async (gpu) => {
    const text = kernelWith("let twice = 2 * id.x;\n// @assert(twice != 4) <- fault", 4);
    const { message } = await assertFault(run(gpu, text), {
      kind: "assert",
      line: markedLine(text),
      thread: [2, 0, 0],
    });
    assert.include(message, "twice != 4");
  });

  test("may follow code on its line, and ignores what follows its closing parenthesis", async (gpu) => {
    const textWith = (limit) => kernelWith(`out[1] = 2; // @assert((out[1] + 1) < ${limit}) or (else) ") <- fault`);
    assert.deepEqual([...(await run(gpu, textWith(4)))], [1, 2, 0, 0]);
    await assertFault(run(gpu, textWith(3)), { kind: "assert", line: markedLine(textWith(3)) });
  });

  const DEAD = {
    "in a branch that is not taken": "if id.x > 0 {\n// @assert(false)\n}",
    "in a block comment": "/*\n// @assert(false)\n*/",
    "after a block comment that is nested in another": "/* /* */\n// @assert(false)\n*/",
    "as a block comment": "/* @assert(false) */",
    "in the middle of a sentence": "// One could write @assert(false) here.",
  };
  for (const [where, lines] of Object.entries(DEAD)) {
    test(`does nothing ${where}`, async (gpu) => assert.equal((await run(gpu, kernelWith(lines)))[0], 1));
  }

  const INVALID = {
    "an unknown name": kernelWith("// @assert(missing > 0) <- fault"),
    "half an expression": kernelWith("// @assert(id.x <) <- fault"),
    "a condition that is no bool": kernelWith("// @assert(id.x) <- fault"),
    "no closing parenthesis": kernelWith("// @assert(id.x < (1 + 2) <- fault"),
    "a print of an unknown name": kernelWith('// @print("sum", missing) <- fault'),
    "an assert at module scope": `\n// @assert(true) <- fault\n${kernelWith("")}`,
    "a print at module scope": `${kernelWith("")}\n// @print("hello") <- fault`,
  };
  for (const [what, text] of Object.entries(INVALID)) {
    test(`gives "compile" at the comment's line for ${what}`, async (gpu) => {
      const { diagnostics } = await assertRejects((async () => run(gpu, text))(), "compile");
      assert.equal(diagnostics[0].line, markedLine(text));
    });
  }
});

describe("@print", () => {
  const FORMATS = {
    '"sum", id.x, out[0]': "sum 0 1",
    '"a, (b) // größe 🌊"': "a, (b) // größe 🌊",
    "0.1f, out[0] / 3, 16777216f, 1e-7f, 1e21f, -2.5f": "0.1 0.33333334 16777216 1e-7 1e+21 -2.5",
    "out[0] / out[1], -out[0] / out[1], out[1] / out[1]": "Infinity -Infinity NaN",
    "-7i, 4294967295u, 3, 0.5": "-7 4294967295 3 0.5",
    "id.x == 0, id.x == 1": "true false",
    "vec3(1, 2, 3), vec2(true, false), max(vec2f(0.5, 2), vec2f(1))": "(1, 2, 3) (true, false) (1, 2)",
    "array(1u, 2u, 3u)": "(1, 2, 3)",
    "Hit(vec2(4, 5), true)": "((4, 5), true)",
  };
  for (const [parts, expected] of Object.entries(FORMATS)) {
    it(`gives ${expected}`, async () => assert.deepEqual(await textsOf(`// @print(${parts})`), [expected]));
  }

  it("keeps the order of one thread's prints", async () => {
    const lines = 'for (var k = 0; k < 3; k++) {\n// @print(k) and no more\n}\n// @print("end")';
    assert.deepEqual(await textsOf(lines), ["0", "1", "2", "end"]);
  });

  it("hands every print to onPrint, with its place, by the time that sync settles", async () => {
    const [text, prints] = [kernelWith("// @print(id.x) <- here", 50), []];
    await withCpu({ checks: false, onPrint: (...print) => prints.push(print) }, async (gpu) => {
      gpu.kernel(text, { label: "talker" }).launch({ out: gpu.zeros("f32", 250) }, { threads: 250 });
      await gpu.sync();
      assert.sameMembers(
        prints.map(([printed]) => Number(printed)),
        range(250),
      );
    });
    for (const [printed, place] of prints) {
      assert.deepInclude(place, { kernel: "talker", line: markedLine(text, "<- here"), thread: [+printed, 0, 0] });
    }
  });

  it("has printed by the time that a read rejects for a later fault", () => {
    const printed = [];
    return withCpu({ onPrint: (text) => printed.push(text) }, async (gpu) => {
      await assertFault(run(gpu, kernelWith('// @print("before")\nout[id.x + 4] = 1;')), { kind: "out-of-bounds" });
      assert.deepEqual(printed, ["before"]);
    });
  });

  it("logs the first 100 prints of each launch, and then that there were more", async (t) => {
    const log = t.mock.method(console, "log", () => {});
    await withCpu({}, async (gpu) => {
      for (const [threads, notes] of [
        [250, 1],
        [100, 0],
        [101, 1],
      ]) {
        log.mock.resetCalls();
        await run(gpu, kernelWith('// @print("tick-tock")'), gpu.zeros("f32", threads), { threads });
        const arePrints = log.mock.calls.map((call) => call.arguments.join(" ").includes("tick-tock"));
        assert.deepEqual(arePrints, [...Array(100).fill(true), ...Array(notes).fill(false)]);
      }
    });
  });

  it("rejects the launch's outputs with what onPrint throws, and works on", () => {
    const thrown = new Error("the app's own");
    const onPrint = () => AbortSignal.abort(thrown).throwIfAborted();
    return withCpu({ onPrint }, async (gpu) => {
      const [read, other] = [run(gpu, kernelWith("// @print(1)")), shifted(gpu, gpu.from([1, 2]), 0)];
      assert.strictEqual(await read.catch((error) => error), thrown);
      await assertContents(other, [1, 2]);
    });
  });
});
