// The visitor's recent runs. Each is stored as it goes, so that leaving or reloading loses no result.

import { recallJson, rememberJson } from "../ui/memory.ts";
import type { Contest, Entrant } from "./contest.ts";

export type Outcome = { ms: number } | { error: string };
export type Result = { job: string; details: string; way: string } & Outcome;

/** This is also what a saved file holds. */
export interface Run {
  device: string;
  /** As an ISO date. */
  began: string;
  /** False for a run that was stopped or left, which has fewer results than were `planned`. */
  isComplete: boolean;
  planned: number;
  results: Result[];
}

const KEPT_RUNS = 10;

const keyOf = (device: string): string => `benchmark:${device}`;

/** Newest first. */
export function runsOn(device: string): Run[] {
  const isRun = ({ began, results }: Run) => typeof began === "string" && results.every(({ job }) => job);
  return recallJson<Run[]>(keyOf(device), (runs) => runs.every(isRun)) ?? [];
}

export function addResult(run: Run, { title, words }: Contest, { label }: Entrant, outcome: Outcome): void {
  run.results.push({ job: title, details: words, way: label, ...outcome });
  run.isComplete = run.results.length === run.planned;
  const runs = [run, ...runsOn(run.device).filter(({ began }) => began !== run.began)];
  // Partial runs are counted apart, so that they never push out a complete one.
  const isRecent = (one: Run) => runs.filter((other) => other.isComplete === one.isComplete).indexOf(one) < KEPT_RUNS;
  rememberJson(keyOf(run.device), runs.filter(isRecent));
}

export const outcomeOf = (run: Run | undefined, { title, words }: Contest, { label }: Entrant): Outcome | undefined =>
  run?.results.find(({ job, details, way }) => job === title && details === words && way === label);
