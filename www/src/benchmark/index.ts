import type { StaticProperties } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, onAbort, saveJson } from "../ui/dom.ts";
import { deviceName, messageOf } from "../ui/format.ts";
import "./benchmark.css";
import { Board } from "./board.ts";
import { type Contest, heatsOf } from "./contest.ts";
import { fftContest } from "./contests/fft.ts";
import { gemmContest } from "./contests/gemm.ts";
import { launchContest } from "./contests/launch.ts";
import { memoryContests } from "./contests/memory.ts";
import { primitiveContests } from "./contests/primitives.ts";
import { randomContest } from "./contests/random.ts";
import { measure } from "./measure.ts";
import { type Run, addResult, runsOn } from "./runs.ts";

export { default as html } from "./view.html?raw";

function contestsFor({ isSoftware }: StaticProperties): Contest[] {
  const [computed, moved] = isSoftware ? [2 ** 16, 2 ** 18] : [2 ** 23, 2 ** 23];
  const gemm = gemmContest(isSoftware ? 128 : 1024, isSoftware);
  return [
    launchContest,
    gemm,
    ...primitiveContests(computed),
    fftContest(computed / 4),
    randomContest(computed),
    ...memoryContests(moved),
  ];
}

export function start({ gpu: { device, properties }, signal }: ViewContext): void {
  const [button, save, chooser] = [byId<"button">("measure"), byId<"button">("save-results"), byId<"select">("runs")];
  const [status, progress] = [byId("benchmark-status"), byId<"progress">("benchmark-progress")];
  const contests = contestsFor(properties);
  const heats = heatsOf(contests);
  const planned = heats.flatMap(({ entrants }) => entrants).length;
  const board = new Board(byId("contests"), contests);
  const name = deviceName(properties);
  let measuring: AbortController | undefined;

  async function measureAll(device: GPUDevice): Promise<void> {
    const { signal: stopped } = (measuring = new AbortController());
    const began = new Date().toISOString();
    const run: Run = { device: name, began, isComplete: false, planned, results: [] };
    [button.textContent, save.disabled, chooser.hidden] = ["Stop", true, true];
    for (const { contest, entrants } of heats) {
      const labels = entrants.map(({ label }) => label).join("; ");
      status.textContent = `${run.results.length + 1} of ${planned}. ${contest.title}: ${labels}`;
      progress.value = run.results.length / planned;
      board.draw(run, entrants);
      const outcomes = await Promise.all(
        entrants.map((entrant) =>
          measure(device, contest, entrant, stopped).then(
            (ms) => ({ ms }),
            (error: unknown) => ({ error: messageOf(error) }),
          ),
        ),
      );
      if (stopped.aborted) break;
      entrants.forEach((entrant, place) => addResult(run, contest, entrant, outcomes[place]));
    }
    measuring = undefined;
    showRuns();
    if (run.results.length === 0) status.textContent = `Stopped before its first result. ${status.textContent}`;
  }

  function showRuns(): void {
    const runs = runsOn(name);
    button.textContent = runs.length > 0 ? "Run again" : "Run the benchmark";
    chooser.replaceChildren(...runs.map((run) => new Option(`${timeOf(run)}${run.isComplete ? "" : ", partial"}`)));
    chooser.hidden = runs.length < 2;
    chooser.onchange = () => show(runs[chooser.selectedIndex]);
    show(runs[0]);
  }

  function show(run: Run | undefined): void {
    board.draw(run);
    status.textContent = run ? summaryOf(run) : `Ready to measure on ${name}.`;
    progress.value = run ? run.results.length / run.planned : 0;
    save.disabled = !run;
    save.onclick = () => saveJson(`sluice-benchmark${run?.isComplete ? "" : "-partial"}.json`, run);
  }

  if (!device) {
    board.draw(undefined);
    button.disabled = true;
    status.textContent = "The benchmark needs WebGPU. Nothing can be measured here, so no number is shown.";
    return;
  }
  byId("software-hint").hidden = !properties.isSoftware;
  button.onclick = () => (measuring ? measuring.abort() : measureAll(device));
  onAbort(signal, () => measuring?.abort());
  showRuns();
}

const timeOf = ({ began }: Run): string =>
  new Date(began).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });

function summaryOf(run: Run): string {
  const { isComplete, results, planned } = run;
  const failures = results.filter((result) => "error" in result).length;
  const extent = isComplete
    ? "is complete"
    : `is partial: it stopped after ${results.length} of ${planned} measurements`;
  const verdict = failures > 0 ? `${failures} of ${results.length} failed.` : "Every result was right.";
  return `The run of ${timeOf(run)} ${extent}. ${verdict}`;
}
