// What a search found, in a form that the browser can store, so that the view can show it again without the GPU.

import type { TuneReport } from "sluice-gpu";
import { recallJson, rememberJson } from "../ui/memory.ts";

type Result = TuneReport["results"][number];

export interface Row extends Omit<Result, "config"> {
  label: string;
}

export interface Finding {
  rows: Row[];
  /** A place in `rows`. A search that did not reach its end has none. */
  winner?: number;
  /** The largest budget that it has had. Only a larger one makes Sluice go on. */
  budgetMs: number;
  /** How much of their budgets the searches behind it have used, in all. */
  usedMs: number;
}

export const rowsOf = (results: Result[]): Row[] =>
  results.map(({ config, ...verdict }) => ({ label: labelOf(config), ...verdict }));

/** `earlier` is the finding that Sluice recalled or went on from, if it did not start afresh. */
export function findingOf(report: TuneReport, budgetMs: number, elapsedMs: number, earlier?: Finding): Finding {
  const best = JSON.stringify(report.best);
  const usedMs = Math.min(elapsedMs, budgetMs);
  return {
    rows: rowsOf(report.results),
    winner: report.results.findIndex(({ config }) => JSON.stringify(config) === best),
    budgetMs: Math.max(budgetMs, earlier?.budgetMs ?? 0),
    usedMs: report.source === "cache" ? (earlier?.usedMs ?? budgetMs) : (earlier?.usedMs ?? 0) + usedMs,
  };
}

export const hasWinner = (finding?: Finding): finding is Finding & { winner: number } => finding?.winner !== undefined;

export const timedCount = ({ rows }: Finding): number => rows.filter(({ ms }) => ms).length;

/** How many configurations a budget kept from their turn. Only its reason tells such a row from other skipped ones. */
export const outOfTimeCount = ({ rows }: Finding): number =>
  rows.filter(({ status, reason }) => status === "skipped" && reason?.includes("budget")).length;

/** A search that reached its end counts for more than one that did not. Otherwise the number of times decides. */
export function isFuller(one: Finding, other: Finding): boolean {
  return hasWinner(one) === hasWinner(other) ? timedCount(one) > timedCount(other) : hasWinner(one);
}

export const recallFinding = (key: string): Finding | undefined => recallJson(`tuning:${key}`, isFinding);

export const rememberFinding = (key: string, finding: Finding): boolean => rememberJson(`tuning:${key}`, finding);

const isFinding = ({ rows, winner, budgetMs, usedMs }: Finding): boolean =>
  rows.every(({ label, ms }) => typeof label === "string" && Number.isFinite(ms ?? 0)) &&
  (winner === undefined || winner in rows) &&
  [budgetMs, usedMs].every(Number.isFinite);

/** The textbook kernel's configuration is a tile size. A built-in's is named by its fields, but for those that are off. */
function labelOf(config: unknown): string {
  if (typeof config !== "object" || !config) return `tile ${config}×${config}`;
  const { family, ...fields } = config as Record<string, unknown>;
  const words = Object.entries(fields)
    .filter(([, value]) => value)
    .map(([name, value]) => (value === true ? name : `${name} ${[value].flat().join("×")}`));
  // Most configurations are tiled, so only the other families are named.
  return [family === "tiled" ? undefined : family, ...words].filter(Boolean).join(", ");
}
