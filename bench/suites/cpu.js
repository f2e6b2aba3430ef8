// How fast kernels execute on the CPU backend, and in another interpreter of WGSL.
import { saxpy, tiledProduct, wgslExecSaxpy } from "../tasks/cpu.js";
import { cell, figure, ratio, withCommas } from "./report.js";

const FULL = { threads: 2 ** 20, side: 128, baselineThreads: 2 ** 18 };
const SMALL = { threads: 2 ** 12, side: 32, baselineThreads: 2 ** 10 };
const CHECKS = { "default checks": undefined, "no checks": false };

const perSecond = ({ threads, ms }) => (1000 * threads) / ms;
const millions = (result) => cell(result, () => figure(perSecond(result) / 1e6));

/** @param {Pick<import("./report.js").Run, "small" | "report">} run */
export async function cpu({ small, report }) {
  const { threads, side, baselineThreads } = small ? SMALL : FULL;
  const measure = async (what, task, options) =>
    report.track(what, await task.catch((error) => ({ error: error.message })), options);

  const baseline = await measure("WgslExec", wgslExecSaxpy({ threads: baselineThreads }), { isSluice: false });
  const saxpyRows = [["WgslExec", withCommas(baselineThreads), cell(baseline), millions(baseline), "", ""]];
  for (const [label, checks] of Object.entries(CHECKS)) {
    const sizes = [Math.round(threads / 10), threads, 10 * threads];
    const results = [];
    for (const size of sizes) results.push(await measure(`saxpy, ${label}, ${size}`, saxpy({ threads: size, checks })));
    for (const [i, result] of results.entries()) {
      const comparisons = [ratio(result.ms, results[1].ms), ratio(perSecond(result), perSecond(baseline))];
      saxpyRows.push([`Sluice, ${label}`, withCommas(sizes[i]), cell(result), millions(result), ...comparisons]);
    }
  }
  const headings = ["", "threads", "ms", "million threads/s"];
  const comparisons = [`time over that of ${withCommas(threads)}`, "speed over WgslExec's"];
  report.table("saxpy, from the launch to the end of the read", [...headings, ...comparisons], saxpyRows);

  const productRows = [];
  for (const [label, checks] of Object.entries(CHECKS)) {
    const result = await measure(`matrix product, ${label}`, tiledProduct({ side, checks }));
    const multiplyAdds = cell(result, ({ ms }) => figure(side ** 3 / ms / 1000));
    productRows.push([`Sluice, ${label}`, withCommas(side ** 2), cell(result), millions(result), multiplyAdds]);
  }
  const caption = `${side}³ f32 matrix product, in 16 × 16 tiles of workgroup memory`;
  report.table(caption, [...headings, "million multiply-adds/s"], productRows);
}
