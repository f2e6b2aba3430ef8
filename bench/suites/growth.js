// Each task at two sizes. Its time should grow no faster than its size.
import { cell, ratio, withCommas } from "./report.js";

const CASES = [
  ["writes from the last row to the first", "backwardWrites", [10_000, 100_000]],
  ["isUnique after disposals in a rehearsal", "uniqueInRehearsal", [4000, 40_000]],
  ["kernels of one module", "kernelsOfOneModule", [300, 3000]],
  ["the first pack of structs", "firstPack", [50_000, 200_000]],
];

/** @param {import("./report.js").Run} run */
export async function growth({ small, report, runAlone }) {
  const rows = [];
  for (const [label, task, fullCounts] of CASES) {
    const counts = fullCounts.map((count) => (small ? count / 100 : count));
    const measure = async (count) => report.track(`${label}, ${count}`, await runAlone(`growth.${task}`, { count }));
    const [few, many] = [await measure(counts[0]), await measure(counts[1])];
    const sizes = counts.map(withCommas).join(" and ");
    rows.push([label, sizes, cell(few), cell(many), ratio(counts[1], counts[0]), ratio(many.ms, few.ms)]);
  }
  const headings = ["", "sizes", "smaller", "larger", "size grew", "time grew"];
  report.table("ms on the dry backend, each on a new thread", headings, rows);
}
