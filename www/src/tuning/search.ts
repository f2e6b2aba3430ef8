// Runs one search, and decides whether what it found takes the place of the subject's kept finding.

import type { Runtime } from "sluice-gpu";
import { deviceName, messageOf } from "../ui/format.ts";
import {
  type Finding,
  type Row,
  findingOf,
  hasWinner,
  isFuller,
  recallFinding,
  rememberFinding,
  rowsOf,
} from "./finding.ts";
import { type Subject, tuneSubject } from "./subjects.ts";
import { describeFuller, describeInterrupted, describeReplaced, describeReport } from "./words.ts";

export interface SearchOptions {
  budgetMs: number;
  /** Without it, Sluice answers from its cache, or goes on with a search that a smaller budget cut short. */
  force: boolean;
  signal: AbortSignal;
  onRows(rows: Row[]): void;
  onProgress(done: number, total: number): void;
}

/** Times say nothing of another GPU, so each device has findings of its own. */
const keyOf = (gpu: Runtime, subject: Subject): string => `${deviceName(gpu.properties)}:${subject.name}`;

export const keptFinding = (gpu: Runtime, subject: Subject): Finding | undefined => recallFinding(keyOf(gpu, subject));

/** Returns what happened, in words, and never rejects. What there is to show is then in `keptFinding`. */
export async function search(gpu: Runtime, subject: Subject, { onRows, ...options }: SearchOptions): Promise<string> {
  const { budgetMs, force, signal } = options;
  const key = keyOf(gpu, subject);
  const earlier = recallFinding(key);
  const began = performance.now();
  try {
    const report = await tuneSubject(gpu, subject, {
      ...options,
      onResults(results) {
        if (signal.aborted) return;
        // A reload gives no warning, so the results are kept as they come.
        const soFar = { rows: rowsOf(results), budgetMs, usedMs: 0 };
        if (!earlier || !isFuller(earlier, soFar)) rememberFinding(key, soFar);
        onRows(soFar.rows);
      },
    });
    const elapsedMs = performance.now() - began;
    const found = findingOf(report, budgetMs, elapsedMs, hasWinner(earlier) && !force ? earlier : undefined);
    const fuller = earlier && isFuller(earlier, found) ? earlier : undefined;
    // This happens where the browser has dropped Sluice's cache, and has kept the page's own storage.
    if (fuller && !force) return describeFuller(fuller, found);
    rememberFinding(key, found);
    const words = describeReport(report.source, found, elapsedMs);
    return fuller ? `${words} ${describeReplaced(fuller)}` : words;
  } catch (error) {
    const what = signal.aborted ? "Stopped." : `Tuning failed: ${messageOf(error).replace(/\.?$/, ".")}`;
    return `${what} ${describeInterrupted(recallFinding(key))}`;
  }
}
