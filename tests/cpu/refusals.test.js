// WGSL that the backend does not run. The runtime must work on after each.
import { assert } from "chai";
import { describe } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { range } from "../support/runtimes.js";
import { run, shifted } from "./support/kernels.js";
import { test } from "./support/runtimes.js";
import { OUT, main, markedLine, wgsl } from "./support/wgsl.js";

const kernelWith = (body, declarations = "") => wgsl`${OUT} ${declarations}
  ${main(1)} {
    out[0] = 1;
    ${body} // <- fault
  }`;

/** The refusal may come from `kernel`, from `launch` or from the read. */
async function assertRefused(gpu, text, code, pattern) {
  const error = await assertRejects((async () => run(gpu, text))(), code, pattern);
  await assertContents(shifted(gpu, gpu.from([1, 2]), 0), [1, 2]);
  return error;
}

describe("an invalid body", () => {
  const BODIES = {
    "an unknown name": "out[0] = missing;",
    "an unknown function": "out[0] = root(2.0);",
    "a wrong type": "out[0] = id.x;",
    "mixed operands": "out[0] = out[1] + id.x;",
    "too few arguments": "out[0] = max(out[1]);",
    "an assignment to a let": "let fixed = 1.0; fixed = 2;",
    "a missing operand": "out[0] = 1 + ;",
    "an unknown member": "out[0] = f32(id.w);",
    "a break outside a loop": "break;",
  };
  for (const [what, body] of Object.entries(BODIES)) {
    const text = kernelWith(body);

    test(`with ${what} gives "compile" at its place, from compile() and from a read`, async (gpu) => {
      const fromRead = await assertRefused(gpu, text, "compile");
      const fromCompile = await assertRejects((async () => gpu.kernel(`${text} `).compile())(), "compile");
      for (const { diagnostics } of [fromRead, fromCompile]) {
        assert.include(diagnostics[0], { severity: "error", line: markedLine(text) });
        assert.isAtLeast(diagnostics[0].column, 5);
        assert.isAtMost(diagnostics[0].column, 5 + body.length);
      }
    });
  }
});

describe("what the backend cannot run", () => {
  const TEXTS = {
    "the buffer type": [
      wgsl`var<storage, read_write> out: buffer; ${main(1)} { *bufferView<f32>(&out, 0) = 1; }`,
      /buffer/,
    ],
    workgroup_index: [
      wgsl`${OUT} @compute @workgroup_size(1) fn main(@builtin(workgroup_index) at: u32) { out[at] = 1; }`,
      /workgroup_index/,
    ],
    "an assignment to a swizzle": [kernelWith("var v = vec3f(); v.xy = vec2f(1); out[1] = v.y;"), /swizzle/],
    "bitcast in a constant": [kernelWith("out[1] = ONE;", "const ONE = bitcast<f32>(0x3f800000u);"), /bitcast/i],
  };
  for (const [what, [text, pattern]] of Object.entries(TEXTS)) {
    test(`is "unsupported" by name: ${what}`, (gpu) => assertRefused(gpu, text, "unsupported", pattern));
  }
});

describe("very deep or huge WGSL", () => {
  const DEPTH = 50_000;
  const nested = (open, middle, close) => open.repeat(DEPTH) + middle + close.repeat(DEPTH);
  const TEXTS = {
    parentheses: kernelWith(`out[1] = ${nested("(", "out[0]", ")")};`),
    calls: kernelWith(`out[1] = ${nested("abs(", "out[0]", ")")};`),
    negations: kernelWith(`out[1] = ${"- ".repeat(DEPTH)}out[0];`),
    blocks: kernelWith(nested("{", "out[1] = 1;", "}")),
    "a chain of else if": kernelWith(range(DEPTH, (at) => `if id.x == ${at} { out[1] = 1; }`).join(" else ")),
    "a long sum": kernelWith(`out[1] = ${"out[0] + ".repeat(600)}1;`),
    "a long function": kernelWith("out[1] += 1;".repeat(DEPTH)),
    "many declarations": kernelWith("", range(5000, (at) => `const c${at + 1} = c${at};`).join("") + "const c0 = 1;"),
    "arrays of arrays": kernelWith(
      `let a0 = id.x; ${range(20_000, (at) => `let a${at + 1} = array(a${at});`).join("")}`,
    ),
    "constants that double": kernelWith(
      `const c0 = 1; ${range(40, (at) => `const c${at + 1} = array(c${at}, c${at});`).join("")} var all = c40;`,
    ),
    "a text of 3 MiB": kernelWith(" ".repeat(3 << 20)),
    "a variable of 4 GB": kernelWith(
      "vast[id.x] = 1; out[1] = vast[lane];",
      "var<private> vast: array<f32, 1000000000>;",
    ),
  };
  for (const [what, text] of Object.entries(TEXTS)) {
    test(`gives "limit": ${what}`, (gpu) => assertRefused(gpu, text, "limit"));
  }

  test("runs just within the limits on depth", async (gpu) => {
    const calls = range(4000, (at) => `fn up${at + 1}(a: f32) -> f32 { return up${at}(a) + 1; }`).join("");
    const body = `out[1] = ${"out[0] + ".repeat(400)}up4000(${"abs(".repeat(100)}2.0${")".repeat(100)});`;
    const out = gpu.zeros("f32", 2);
    gpu.kernel(kernelWith(body, `${calls} fn up0(a: f32) -> f32 { return a; }`)).launch({ out }, { threads: 1 });
    await assertContents(out, [1, 4402]);
  });

  test('gives "out-of-memory" where its threads\' variables outgrow wasm', (gpu) => {
    const text = wgsl`${OUT} var<private> vast: array<f32, 4000000>; ${main(256)} { out[0] = vast[lane]; }`;
    return assertRefused(gpu, text, "out-of-memory");
  });
});
