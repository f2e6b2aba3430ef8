#!/usr/bin/env node
// The command `sluice-gpu`.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Finding, check, isError } from "./checker.js";
import { declarationPathOf, updateDeclaration } from "./declaration-file.js";
import { filesAt, readText, refusalOf } from "./files.js";
import { reportOf } from "./report.js";

const HELP = `Usage: sluice-gpu types [--check] PATH...
       sluice-gpu check PATH...

  types           Writes the TypeScript declaration NAME.wgsl.d.ts beside each file.
  types --check   Writes nothing, and fails if a declaration is missing or stale.
  check           Compiles each file with no GPU. WGSL that is newer than the checker gets a warning.
  -h, --help      Prints this.

A PATH is a file, or a folder that is searched for .wgsl files. The search leaves out node_modules, links to
folders, and names that begin with a dot.

The exit status is 1 if any file has an error or cannot be read, and 2 if the arguments are wrong.`;

const OPTIONS = { check: { type: "boolean" }, help: { type: "boolean", short: "h" } } as const;

type Task = (path: string, text: string) => Finding[];

process.exitCode = main();

function main(): number {
  let parsed;
  try {
    parsed = parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return refuseArguments((error as Error).message);
  }
  const [command, ...paths] = parsed.positionals;
  if (parsed.values.help) {
    console.log(HELP);
    return 0;
  }
  if (command === undefined) return refuseArguments("name a command");
  if (command !== "types" && command !== "check") return refuseArguments(`there is no command "${command}"`);
  if (command === "check" && parsed.values.check) return refuseArguments("only `types` takes --check");
  if (paths.length === 0) return refuseArguments("name at least one file or folder");
  return runOn(paths, command === "check" ? (_, text) => check(text) : typesTask(!parsed.values.check));
}

function refuseArguments(why: string): number {
  console.error(`sluice-gpu: ${why}\n\n${HELP}`);
  return 2;
}

function typesTask(mayWrite: boolean): Task {
  return (path, text) => {
    const { findings, refusal, isWritten } = updateDeclaration(path, text, { mayWrite });
    if (isWritten) console.log(`wrote ${declarationPathOf(path)}`);
    return refusal ? [...findings, refusal] : findings;
  };
}

/** Gives the exit status. */
function runOn(paths: string[], task: Task): number {
  const seen = new Set<string>();
  const all: Finding[] = [];
  const report = (path: string, finding: Finding): void => {
    console.error(reportOf(path, finding));
    all.push(finding);
  };
  for (const given of paths) {
    const files = [...filesAt(given)];
    if (files.length === 0) report(given, { severity: "error", message: "this folder has no .wgsl file" });
    for (const { path, refusal } of files) {
      if (seen.has(resolve(path))) continue;
      seen.add(resolve(path));
      for (const finding of refusal ? [refusal] : findingsOf(path, task)) report(path, finding);
    }
  }
  const errors = all.filter(isError).length;
  console.log(`${counted(seen.size, "file")}, ${counted(errors, "error")}, ${counted(all.length - errors, "warning")}`);
  return errors > 0 ? 1 : 0;
}

function findingsOf(path: string, task: Task): Finding[] {
  let text;
  try {
    text = readText(path);
  } catch (thrown) {
    return [refusalOf("cannot read it", thrown)];
  }
  return task(path, text);
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
