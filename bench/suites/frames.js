// A frame of texture passes, beside the same passes written by hand.
import { takeTurns } from "../page/task-worker.js";
import { cell, figure, ratio } from "./report.js";

const PASSES = 20;
const FULL = { sides: [512, 2048], effort: { sampleMs: 40, samples: 15, maxCount: 1024, warmUpMs: 300 } };
const SMALL = { sides: [64], effort: { count: 2, samples: 1 } };
const WAYS = ["by hand", "DeviceTextures", "wrapped textures", "raw textures"];
const LIMIT_MS = 60_000;

/** @param {import("./report.js").Run} run */
export async function frames(run) {
  const { sides, effort } = run.small ? SMALL : FULL;
  const ways = WAYS.map((way) => ({ way, label: way }));
  if (run.hasBaseline) ways.push({ way: "raw textures", label: "baseline, raw textures", isBaseline: true });
  for (const side of sides.filter((side) => run.rows.test(`${side}`))) {
    const entrants = ways.map((way) => [run.newWorker(), { work: { ...way, side, passes: PASSES }, effort }]);
    const results = await takeTurns("frames.measure", entrants, LIMIT_MS);
    for (const [worker] of entrants) worker.close();
    const row = (result, index) => {
      const { ms, callerMs, counted, operations } = run.report.track(ways[index].label, result);
      const times = [ms, callerMs].map((time) => cell(result, () => figure(1000 * time)));
      const counts = [counted?.submits, counted?.created].map((total) => figure(total / operations));
      return [ways[index].label, ...times, ratio(ms, results[0].ms), ...counts];
    };
    const headings = ["", "end to end", "caller", "÷ by hand", "submits", "objects created"];
    run.report.table(`µs a frame of ${PASSES} passes over ${side} × ${side} texels.`, headings, results.map(row));
  }
}
