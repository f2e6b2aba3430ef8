import type { StaticProperties } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, onAbort, saveJson } from "../ui/dom.ts";
import { deviceName, duration, messageOf } from "../ui/format.ts";
import "./benchmark.css";
import { Board } from "./board.ts";
import type { Contest } from "./contest.ts";
import { gemmContest } from "./contests/gemm.ts";
import { launchContest } from "./contests/launch.ts";
import { memoryContests } from "./contests/memory.ts";
import { primitiveContests } from "./contests/primitives.ts";
import { measure } from "./measure.ts";

export { default as html } from "./view.html?raw";

function contestsFor({ isSoftware }: StaticProperties): Contest[] {
  const [computed, moved] = isSoftware ? [2 ** 16, 2 ** 18] : [2 ** 23, 2 ** 23];
  const gemm = gemmContest(isSoftware ? 128 : 1024, isSoftware);
  return [launchContest, gemm, ...primitiveContests(computed), ...memoryContests(moved)];
}

export function start({ gpu: { device, properties }, signal }: ViewContext): void {
  const [button, save] = [byId<"button">("measure"), byId<"button">("save-results")];
  const [status, progress] = [byId("benchmark-status"), byId<"progress">("benchmark-progress")];
  const contests = contestsFor(properties);
  const turns = contests.flatMap((contest) => contest.entrants.map((entrant) => ({ contest, entrant })));
  turns.sort((one, other) => Number(one.entrant.goesLast ?? 0) - Number(other.entrant.goesLast ?? 0));
  const board = new Board(byId("contests"), contests);
  let run: AbortController | undefined;

  async function measureAll(device: GPUDevice): Promise<void> {
    const { signal: stopped } = (run = new AbortController());
    [button.textContent, save.disabled, progress.value] = ["Stop", true, 0];
    board.clear();
    const began = performance.now();
    let failures = 0;
    for (const [place, { contest, entrant }] of turns.entries()) {
      status.textContent = `${place + 1} of ${turns.length}. ${contest.title}: ${entrant.label}`;
      board.set(entrant, "measuring");
      const outcome = await measure(device, entrant, stopped).then(
        (ms) => ({ ms }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      board.set(entrant, stopped.aborted ? undefined : outcome);
      if (stopped.aborted) break;
      if ("error" in outcome) failures++;
      progress.value = (place + 1) / turns.length;
    }
    const verdict = failures > 0 ? `${failures} of ${turns.length} failed.` : "Every result was right.";
    status.textContent = stopped.aborted ? "Stopped." : `Done in ${duration(performance.now() - began)}. ${verdict}`;
    [button.textContent, save.disabled, run] = ["Run again", false, undefined];
  }

  if (!device) {
    button.disabled = true;
    status.textContent = "The benchmark needs WebGPU. Nothing can be measured here, so no number is shown.";
    return;
  }
  status.textContent = properties.isSoftware
    ? "This GPU is software on your CPU, so the sizes are small and the numbers say little about a real one."
    : `Ready to measure on ${deviceName(properties)}.`;
  button.onclick = () => (run ? run.abort() : measureAll(device));
  save.onclick = () => saveJson("sluice-benchmark.json", { device: deviceName(properties), results: board });
  onAbort(signal, () => run?.abort());
}
