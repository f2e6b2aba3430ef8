// Lines and UTF-16 columns are those of the text that the app gave, however Sluice rewrites it.
import { assert } from "chai";
import { describe } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { run } from "./support/kernels.js";
import { ONE, assertFault, test } from "./support/runtimes.js";
import { OUT, main, markedLine, wgsl } from "./support/wgsl.js";

const TEXTS = {
  "plain text": (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte order mark": (text) => `\ufeff${text}`,
  "tabs and blank lines": (text) => `\n\n${text.replaceAll("\n", "\n\n\t")}`,
  "text beyond ASCII": (text) => `// 倍 🌊\n${text.replace("/**/", "/* 🌊🌊 */ let größe倍 = 1;")}`,
  "live comments": (text) => text.replace("/**/", '// @assert(lane < 9)\n// @assert(id.x < 9) "🌊"\n'),
};

const kernelWith = (statement) => wgsl`${OUT}
  ${main(1)} {
    /**/ ${statement} // <- fault
  }`;

function placeOf(text, token) {
  const line = markedLine(text);
  return { line, column: text.split("\n")[line - 1].indexOf(token) + 1 };
}

const quotedIn = (message) => message.slice(message.lastIndexOf(" | ") + 3);

for (const [name, dress] of Object.entries(TEXTS)) {
  describe(`with ${name}`, () => {
    test("a fault is at its access", async (gpu) => {
      const text = dress(kernelWith("out[id.x + 4] = 1;"));
      const { message } = await assertFault(run(gpu, text), placeOf(text, "out["));
      assert.equal(quotedIn(message), text.split("\n")[markedLine(text) - 1].trim());
    });

    test("an endless loop is at its keyword", { maxIterations: 10 }, async (gpu) => {
      const text = dress(kernelWith("while out[0] == 0 {}"));
      await assertFault(run(gpu, text), placeOf(text, "while"));
    });

    test("an assert is at its line", async (gpu) => {
      const text = dress(kernelWith("out[0] = 1; // @assert(id.x > 0)"));
      await assertFault(run(gpu, text), { kind: "assert", line: markedLine(text) });
    });

    test("a compile error is at its name", async (gpu) => {
      const text = dress(kernelWith("out[0] = missing;"));
      const { diagnostics } = await assertRejects(run(gpu, text), "compile");
      assert.include(diagnostics[0], placeOf(text, "missing"));
    });
  });
}

test("a long line is quoted only around its fault, in whole characters", async (gpu) => {
  const waves = `/* ${"🌊".repeat(500)} */`;
  const text = kernelWith(`${waves} out[id.x + 4] = 1; ${waves}`);
  const { message } = await assertFault(run(gpu, text), placeOf(text, "out["));
  assert.match(quotedIn(message), /^🌊{30,60} \*\/ out\[id.x \+ 4\] = 1; \/\* 🌊{30,60}$/u);
});

describe("a kernel that Sluice rewrites", () => {
  const line =
    "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) { out[id.x + by] = 1; } " +
    "var<immediate> by: u32; // <- fault";
  const text = wgsl`${OUT}
    ${line}`;
  const grids = {
    "its immediate": () => ({ threads: 4 }),
    "a split grid": () => ({ threads: 5 }),
    "a grid from a count": (gpu) => ({ threads: gpu.from([4], "u32"), maxThreads: 4 }),
  };
  const options = { runtime: { profile: { maxComputeWorkgroupsPerDimension: 4 } } };

  for (const [cause, gridOn] of Object.entries(grids)) {
    test(`for ${cause} keeps its columns and its quoted text`, options, async (gpu) => {
      const out = gpu.zeros("f32", 4);
      gpu.kernel(text).launch({ by: 1, out }, gridOn(gpu));
      const { message } = await assertFault(out.read(), placeOf(text, "out["));
      assert.equal(quotedIn(message), line);
    });
  }

  test("names the entry point that ran, with its overrides", async (gpu) => {
    const module = gpu.module(wgsl`${OUT} override AT = 0;
      @compute @workgroup_size(1) fn sound() { out[0] = 1; }
      @compute @workgroup_size(1) fn reach() { var at = AT; out[at] = 2; }`);
    const out = gpu.zeros("f32", 2);
    module.kernel("sound").launch({ out }, ONE);
    module.kernel("reach", { constants: { AT: 1 } }).launch({ out }, ONE);
    await assertContents(out, [1, 2]);
    module.kernel("reach", { constants: { AT: 2 } }).launch({ out }, ONE);
    await assertFault(out.read(), { kernel: "reach", line: 3, index: 2 });
  });
});
