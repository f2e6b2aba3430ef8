// Valid WGSL that naga, left to itself, refuses or gets wrong; and the words for invalid WGSL.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { ONE, assertFault, printsOf, test, withCpu } from "./support/runtimes.js";
import { OUT, main, markedLine, wgsl } from "./support/wgsl.js";

const FEATURES = { subgroupSize: 4, runtime: { profile: { features: ["shader-f16"] } } };

function run(gpu, body, declarations = "", directives = "enable f16, subgroups;") {
  const text = wgsl`${directives} ${OUT} ${declarations}
    ${main(1)} {
      let z = out[0] + 1;
      ${body} // <- fault
    }`;
  const out = gpu.zeros("f32", 1);
  return { text, result: (async () => (gpu.kernel(text).launch({ out }, ONE), out.read()))() };
}

describe("valid WGSL", () => {
  const ZEROS = "alias V = vec3f; alias W = vec4f; struct S { v: vec2f } const NONE = S(); const NEXT = NONE.v;";
  const SEARCH = "fn search() -> f32 { var i = 0; loop { i++; if i > 2 { return f32(i); } } }";
  const CASES = [
    ["out[0] = vec4f(vec3f(), 1).y + 5;", 5],
    ["const p = vec4f(vec2f(), 2, 3); out[0] = p.z;", 2],
    ["out[0] = W(V(), 7).w + W(V(), 7).y;", 7, ZEROS],
    ["out[0] = vec4f(NEXT, 2, 3).z + vec3(NONE.v, 9).y;", 2, ZEROS],
    ["out[0] = f32(vec3<bool>(vec2<bool>(), true).y) + f32(vec3(vec2<bool>(), true).z);", 1],
    ["out[0] = select(vec4f(vec3f(0), 6), vec4f(1), false).w;", 6],
    ["out[0] = select(vec3f(2), vec3f(3), vec3(vec2(true, false), true)).y;", 2],
    ["out[0] = vec3f(select(vec2f(3), vec2f(), false), 1).y;", 3],
    ["out[0] = f32(vec3(pair(), lane == 0).z);", 1, "fn pair() -> vec2<bool> { return vec2(false); }"],
    ["out[0] = search();", 3, SEARCH],
    ["out[0] = once();", 1, "fn once() -> f32 { for (;;) { return 1; } }"],
    ["out[0] = early();", 1, "fn early() -> f32 { loop { return 1; break; } }"],
    ["let d = 0u; let s = 32u; out[0] = 4; if d != 0 { out[0] = f32(lane / d + (lane << s)); }", 4],
    ["let i = -1; out[0] = 4; if i >= 0 { out[i] = 1; }", 4],
    ["out[0] = f32(0x1.8p1h);", 3],
    ["out[0] = f32(subgroupAdd(2) + subgroupShuffle(3i, 0)) + f32(subgroupElect());", 6],
    ["out[0] = f32(J) + 1;", 1, "override I = 5; const A = array(1, 2); override J = I < 2 && A[I] > 0;"],
    ["out[0] = mix(0.0, 10.0, 0.5f);", 5],
  ];
  for (const [body, expected, declarations] of CASES) {
    test(body, FEATURES, async (gpu) => assert.deepEqual([...(await run(gpu, body, declarations).result)], [expected]));
  }

  test("a store to a texture that is a parameter", {}, async (gpu) => {
    const [first, second] = [0, 1].map(() => gpu.texture({ size: [1], format: "r32uint" }));
    const text = wgsl`
      alias Target = texture_storage_2d<r32uint, write>;
      @group(0) @binding(0) var first: Target;
      @group(0) @binding(1) var second: Target;
      fn put(into: Target, value: u32) { textureStore(into, vec2(0), vec4(value)); }
      @compute @workgroup_size(1) fn main() { put(first, 3); put(second, 4); }`;
    gpu.kernel(text).launch({ first, second }, ONE);
    assert.deepEqual([(await first.read())[0], (await second.read())[0]], [3, 4]);
  });

  for (const body of ["out[0] = mix(0.0, 10.0, 0.5);", "const A = 0.5; let v = mix(A, A, A); out[0] = v;"]) {
    test(`is "unsupported", not "compile": ${body}`, FEATURES, (gpu) =>
      assertRejects(run(gpu, body).result, "unsupported", /needs a type/),
    );
  }
});

describe("invalid WGSL is blamed on the line that misuses a value", () => {
  const CASES = [
    ["if z { out[0] = 1; }", /must be a bool, not `f32`/],
    ["twice(z);", /expected `u32`, found `f32`/, "fn twice(a: u32) {}"],
    ["// @assert(z)\n", /expected `bool`, found `f32`/],
    ["out[0] = z + lane;", /cannot take `f32` and `u32`/],
    ["out[z] = 1;", /index must be an i32 or a u32, not `f32`/],
    ["var v: vec3f; v = z;", /`f32` cannot be stored through .*vec3<f32>/],
    ["out[0] = f32(arrayLength(out));", /needs `&`/],
    ["count = lane;", /use `atomicStore`/, "var<workgroup> count: atomic<u32>;"],
  ];
  for (const [body, pattern, declarations] of CASES) {
    test(body.trim(), FEATURES, async (gpu) => {
      const { text, result } = run(gpu, body, declarations);
      const { diagnostics } = await assertRejects(result, "compile", pattern);
      assert.equal(diagnostics[0].line, markedLine(text, body.trim()));
    });
  }

  test("and a function that may not return is named", FEATURES, (gpu) => {
    const { result } = run(gpu, "out[0] = f();", "fn f() -> f32 { loop { break; } }");
    return assertRejects(result, "compile", /`f` must return `f32`, but can end with no value/);
  });
});

describe("what only a live comment uses", () => {
  const TEXT = wgsl`${OUT} var<uniform> limit: u32; override N = 1u; override Q: u32;
    fn fits() -> bool { return N < limit; }
    ${main(1)} {
      // @print(N, Q)
      // @assert(fits())
      out[0] = 1;
    }`;

  it("is bound and has its given value", async () => {
    const prints = await printsOf(async (gpu) => {
      const [kernel, out] = [gpu.kernel(TEXT, { constants: { N: 7, Q: 9 } }), gpu.zeros("f32", 1)];
      kernel.launch({ out, limit: 8 }, ONE);
      await assertContents(out, [1]);
      kernel.launch({ out, limit: 7 }, ONE);
      await assertFault(out.read(), { kind: "assert" });
    });
    assert.deepEqual(
      prints.map(({ text }) => text),
      ["7 9", "7 9"],
    );
  });
});

describe("faults that constants could hide", () => {
  test("a NaN from values that are known ahead", { checks: { nan: true } }, (gpu) =>
    assertFault(run(gpu, "let x = -1.0; out[0] = sqrt(x);", "", "").result, { kind: "nan" }),
  );

  it("a write of another value before the one that both threads write, in any order", async () => {
    const text = wgsl`${OUT} ${main(1)} { if id.x == 0 { out[0] = 1; out[0] = 2; } else { out[0] = 2; } }`;
    for (const seed of [0, 1, 2, 3]) {
      await withCpu({ seed }, (gpu) => {
        const out = gpu.zeros("f32", 1);
        gpu.kernel(text).launch({ out }, { threads: 2 });
        return assertRejects(out.read(), "kernel-fault", /race/);
      });
    }
  });
});
