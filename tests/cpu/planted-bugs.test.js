// Each bug must be named at its line, and its mended twin must give the right values and report nothing.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertRejects } from "../support/index.js";
import { BROKEN_ASSERTS } from "./bugs/asserts.js";
import { BARRIERS } from "./bugs/barriers.js";
import { BUFFER_BOUNDS } from "./bugs/buffer-bounds.js";
import { ENDLESS_LOOPS } from "./bugs/endless.js";
import { LOCAL_BOUNDS } from "./bugs/local-bounds.js";
import { NANS } from "./bugs/nans.js";
import { STORAGE_RACES } from "./bugs/storage-races.js";
import { TEXTURE_BOUNDS } from "./bugs/texture-bounds.js";
import { UNWRITTEN_LOADS, UNWRITTEN_RESULTS } from "./bugs/uninitialized.js";
import { WORKGROUP_RACES } from "./bugs/workgroup-races.js";
import { outputOf } from "./support/planted.js";
import { withCpu } from "./support/runtimes.js";
import { markedLines } from "./support/wgsl.js";

const KINDS = {
  "out-of-bounds": { bugs: { ...BUFFER_BOUNDS, ...LOCAL_BOUNDS, ...TEXTURE_BOUNDS } },
  race: { bugs: { ...WORKGROUP_RACES, ...STORAGE_RACES }, seeds: [undefined, 1, 2, 3, 4, 5] },
  uninitialized: { bugs: { ...UNWRITTEN_LOADS, ...UNWRITTEN_RESULTS } },
  barrier: { bugs: BARRIERS },
  endless: { bugs: ENDLESS_LOOPS, options: { maxIterations: 10_000 } },
  assert: { bugs: BROKEN_ASSERTS },
  nan: { bugs: NANS, options: { checks: { nan: true } } },
};

const HOST_READ = { kernel: "", line: 0, column: 0, thread: [0, 0, 0] };

const linesOf = ({ line, other = { line } }) => [...new Set([line, other.line])].sort((a, b) => a - b);

function assertPlace({ kernel, line, column }, wgsl) {
  const text = wgsl.split("\n")[line - 1];
  assert.equal(kernel, "planted");
  assert.match(text.charAt(column - 1), /\S/, `column ${column} of "${text}"`);
}

/** One bug may show at several columns of its lines, but it must not set off reports anywhere else. */
function assertNamed({ faults, message }, kind, { wgsl, fault: fields = {} }) {
  const lines = markedLines(wgsl);
  assert.isNotEmpty(faults);
  for (const fault of faults) {
    assert.equal(fault.kind, kind, message);
    assert.isNotEmpty(fault.message);
    for (const [field, value] of Object.entries(fields)) assert.deepEqual(fault[field], value, `${field}: ${message}`);
    if (lines.length === 0) {
      assert.deepInclude(fault, HOST_READ);
      continue;
    }
    assert.includeMembers(lines, linesOf(fault), message);
    assertPlace(fault, wgsl);
    if (kind === "race") {
      assertPlace(fault.other, wgsl);
      assert.notDeepEqual(fault.other.thread, fault.thread, message);
    } else {
      assert.isUndefined(fault.other);
    }
    if (kind === "out-of-bounds" && "length" in fields) assert.isTrue(fault.index < 0 || fault.index >= fault.length);
  }
  if (lines.length === 0) return;
  assert.deepInclude(faults.map(linesOf), lines, message);
  assert.include(message, wgsl.split("\n")[faults[0].line - 1].trim());
}

for (const [kind, { bugs, seeds = [undefined, 1], options }] of Object.entries(KINDS)) {
  describe(`"${kind}"`, () => {
    for (const [name, bug] of Object.entries(bugs)) {
      const underEachSeed = async (body) => {
        for (const seed of seeds) await withCpu({ ...options, ...bug.options, seed }, body);
      };

      it(`names ${name}`, () =>
        underEachSeed(async (gpu) => {
          assertNamed(await assertRejects(outputOf(gpu, bug, false), "kernel-fault"), kind, bug);
        }));

      it(`passes the mended twin of ${name}`, () =>
        underEachSeed(async (gpu) => assert.deepEqual(await outputOf(gpu, bug, true), bug.expected)));
    }
  });
}
