// The sentences that say where the bars on show came from, and what the visitor can do next.

import type { TuneReport } from "sluice-gpu";
import { duration, plural } from "../ui/format.ts";
import { type Finding, hasWinner, outOfTimeCount, timedCount } from "./finding.ts";

const winnerOf = ({ rows, winner = 0 }: Finding): string => rows[winner].label;
const timedOf = (finding: Finding): string => plural(timedCount(finding), "configuration");
const describeDry = (finding: Finding): string =>
  `Dry mode checked each configuration and took its default: ${winnerOf(finding)}.`;

/** For a subject that has just been chosen, or that the visitor has come back to. */
export function describeKept(kept: Finding | undefined, hasGpu: boolean): string {
  if (!kept) {
    return hasGpu
      ? "Press Tune. A bar appears here for each configuration as your GPU runs it."
      : "Without a GPU nothing can be timed. Press Tune to check each configuration against WebGPU's default limits.";
  }
  if (!hasWinner(kept))
    return "Kept from a search that did not finish, so there is no winner. Press Tune to start over.";
  if (!hasGpu) return `Kept from earlier. ${describeDry(kept)}`;
  return `Kept from your earlier search. The winner is ${winnerOf(kept)}. Press Tune to ask Sluice's cache for it.`;
}

export function describeReport(source: TuneReport["source"], found: Finding, elapsedMs: number): string {
  const [winner, time] = [winnerOf(found), duration(elapsedMs)];
  if (source === "unmeasured") return describeDry(found);
  if (source === "cache")
    return `Cache hit: the stored winner was ready in ${time}, with nothing measured. It is ${winner}.`;
  return `Measured in ${time}. The winner is ${winner}. Press Tune again, even after a reload, to get it from the cache.`;
}

export function describeInterrupted(kept?: Finding): string {
  if (!kept) return "Nothing was measured.";
  return hasWinner(kept)
    ? `Your earlier result is shown again. Its winner is ${winnerOf(kept)}.`
    : "These results are from a search that did not finish, so there is no winner.";
}

export const describeFuller = (kept: Finding, found: Finding): string =>
  `Sluice's cache now has times for only ${timedOf(found)}, so your earlier result, with ${timedCount(kept)}, stays on ` +
  "show. Measure again replaces it.";

export const describeReplaced = (earlier: Finding): string =>
  `As you asked, it replaces a fuller result, which had times for ${timedOf(earlier)}.`;

export const askToReplace = (kept: Finding, budgetMs: number): string =>
  `Your result has times for ${timedOf(kept)}, and took longer than ${duration(budgetMs)}. ` +
  "Measuring again with this budget may replace it with fewer.";

/** Empty unless a budget cut the search short. */
export function describeShortfall(finding: Finding | undefined, largestBudgetMs: number): string {
  if (!hasWinner(finding) || outOfTimeCount(finding) === 0) return "";
  const budget = duration(finding.budgetMs);
  const advice =
    finding.budgetMs < largestBudgetMs
      ? `To go on, choose a budget of more than ${budget} and press Tune.`
      : "Press Measure again to give them their turn.";
  const left = plural(outOfTimeCount(finding), "configuration");
  return `The budget cut this search short, with ${left} still to measure. ${advice}`;
}
