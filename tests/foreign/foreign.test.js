// Replays on the CPU backend the shaders that other libraries generate, and compares the results with the device's.
// The URL may have ?wgsl, to print the text of each shader that fails.
import { assert } from "chai";
import { log } from "../browser/harness/host.js";
import { captureNewShaders, watchWebGpu } from "./capture.js";
import { describeDifference } from "./compare.js";
import { restartData } from "./data.js";
import { FAULTY, REFUSED } from "./exceptions.js";
import * as jax from "./libraries/jax.js";
import * as ort from "./libraries/ort.js";
import * as tfjs from "./libraries/tfjs.js";
import { cpuRuntime, describeDevice, replay } from "./replay.js";

const LIBRARIES = { tfjs, jax, ort };
const LEAST_SHADERS = { inAll: 60, ofEachLibrary: 20 };
const TRAITS = {
  "workgroup memory": /var\s*<\s*workgroup/,
  barriers: /Barrier\s*\(/,
  atomics: /\batomic[A-Z]\w+\s*\(/,
  subgroups: /\bsubgroup[A-Z]\w+\s*\(/,
  f16: /\bf16\s*[(>]/,
};

const profile = await describeDevice();
const runtimes = {
  races: await cpuRuntime(profile, { races: true }),
  bounds: await cpuRuntime(profile, { bounds: true }),
  unchecked: await cpuRuntime(profile, {}),
};
/** The texts of the shaders that changed a buffer on the device, and changed it in the same way here. */
const agreed = Object.fromEntries(Object.keys(LIBRARIES).map((library) => [library, []]));

const hasOnlyFaults = (error, ...kinds) =>
  error.code === "kernel-fault" && error.faults.every(({ kind }) => kinds.includes(kind));

/** Gives nothing for a shader that is known to be refused. One with a known fault still has its values compared. */
async function replayWithRaceChecks(title, dispatch) {
  try {
    return await replay(runtimes.races, dispatch);
  } catch (error) {
    if (title in REFUSED && ["unsupported", "compile"].includes(error.code)) {
      return void log(`  refused, ${title}: ${REFUSED[title]}`);
    }
    if (!(title in FAULTY && hasOnlyFaults(error, "race", "barrier"))) throw error;
    log(`  known fault, ${title}: ${FAULTY[title]}`);
    // What follows a barrier that only some threads reach is undefined.
    return hasOnlyFaults(error, "race") ? replay(runtimes.unchecked, dispatch) : undefined;
  }
}

/** These libraries access out of bounds on purpose, where they do not use the value, so it is no failure. */
async function reportOutOfBounds(title, dispatch) {
  try {
    await replay(runtimes.bounds, dispatch);
  } catch (error) {
    if (!hasOnlyFaults(error, "out-of-bounds")) throw error;
    const [{ variable, index, length, line }] = error.faults;
    log(`  out of bounds, ${title}: ${variable}[${index}] of ${length}, line ${line}`);
  }
}

async function checkShader(library, title, dispatch) {
  const outputs = await replayWithRaceChecks(title, dispatch);
  if (!outputs) return;
  await reportOutOfBounds(title, dispatch);
  const differences = outputs.flatMap((output) => describeDifference(output, dispatch.code) ?? []);
  if (differences.length > 0) throw new Error(differences.join("\n"));
  const changedAnything = outputs.some(({ before, after }) => before.some((byte, i) => byte !== after[i]));
  if (changedAnything) agreed[library].push(dispatch.code);
}

function describeFailure(error, { code }) {
  const lines = code.split("\n");
  const places = [...(error.faults ?? []), ...(error.diagnostics ?? [])];
  const quoted = new URLSearchParams(location.search).has("wgsl")
    ? lines.map((_, i) => i + 1)
    : places.map(({ line }) => line);
  return [`${error.code ?? error.name}: ${error.message}`, ...quoted.map((n) => `${n} | ${lines[n - 1]}`)].join("\n");
}

watchWebGpu();
after(() => Object.values(runtimes).forEach((gpu) => gpu.dispose()));

for (const [library, { start, run, OPERATIONS, F16_OPERATIONS = {} }] of Object.entries(LIBRARIES)) {
  describe(library, () => {
    before(start);
    for (const [name, operation] of Object.entries({ ...OPERATIONS, ...F16_OPERATIONS })) {
      it(name, async function () {
        if (name in F16_OPERATIONS && !profile.features.includes("shader-f16")) this.skip();
        restartData();
        const dispatches = await captureNewShaders(() => run(operation));
        const failures = [];
        for (const [index, dispatch] of dispatches.entries()) {
          await checkShader(library, `${library} ${name}`, dispatch).catch((error) =>
            failures.push(`shader ${index + 1} of ${dispatches.length}, ${describeFailure(error, dispatch)}`),
          );
        }
        if (failures.length > 0) assert.fail(failures.join("\n"));
      });
    }
  });
}

describe("all libraries", () => {
  it("gave enough distinct shaders", () => {
    const all = Object.values(agreed).flat();
    for (const [name, codes] of Object.entries({ ...agreed, "in all": all })) {
      const traits = Object.entries(TRAITS).map(([trait, it]) => `${codes.filter((c) => it.test(c)).length} ${trait}`);
      log(`  ${name}: ${codes.length} shaders agree (with ${traits.join(", ")})`);
    }
    assert.isAtLeast(all.length, LEAST_SHADERS.inAll);
    for (const [name, codes] of Object.entries(agreed))
      assert.isAtLeast(codes.length, LEAST_SHADERS.ofEachLibrary, name);
  });
});
