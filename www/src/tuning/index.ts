import type { TuneReport } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, fillSelect, onAbort } from "../ui/dom.ts";
import { duration, messageOf } from "../ui/format.ts";
import { recall, remember } from "../ui/memory.ts";
import { regionOf, showCode } from "../ui/syntax.ts";
import { drawResults, labelOf } from "./draw.ts";
import { subjectsFor, tuneSubject } from "./subjects.ts";
import subjectsSource from "./subjects.ts?raw";
import "./tuning.css";

export { default as html } from "./view.html?raw";

export function start({ gpu, signal }: ViewContext): void {
  const subjects = subjectsFor(gpu);
  const [select, budget] = [byId<"select">("subject"), byId<"select">("budget")];
  const [button, again, reload, status] = [byId("tune"), byId("measure-again"), byId("reload"), byId("tuning-status")];
  const progress = byId<"progress">("tuning-progress");
  let search: AbortController | undefined;
  let hasWinner = false;

  function choose(): void {
    const subject = subjects[select.selectedIndex];
    byId("subject-words").textContent = subject.words;
    showCode(byId("subject-source"), regionOf(subjectsSource, subject.region));
    drawResults(subject, []);
    [hasWinner, progress.value] = [false, 0];
    status.textContent = gpu.device
      ? "Press Tune. A bar appears here for each configuration as your GPU runs it."
      : "Without a GPU nothing can be timed. Press Tune to check each configuration against WebGPU's default limits.";
    showControls();
  }

  function showControls(): void {
    button.textContent = search ? "Stop" : "Tune";
    select.disabled = budget.disabled = search !== undefined;
    again.hidden = reload.hidden = !hasWinner || search !== undefined;
  }

  /** Without `force`, a search that a budget cut short goes on if this budget is larger. */
  async function tune({ force = false } = {}): Promise<void> {
    const subject = subjects[select.selectedIndex];
    const { signal: stopped } = (search = new AbortController());
    status.textContent = "Compiling, checking and timing…";
    progress.removeAttribute("value");
    showControls();
    const began = performance.now();
    try {
      const report = await tuneSubject(gpu, subject, {
        budgetMs: Number(budget.value),
        force,
        signal: stopped,
        onResults: (results) => drawResults(subject, results),
        onProgress: (done, total) => (progress.value = done / total),
      });
      stopped.throwIfAborted();
      drawResults(subject, report.results, labelOf(report.best));
      status.textContent = summaryOf(report, performance.now() - began);
      hasWinner = report.source !== "unmeasured";
      if (hasWinner) {
        remember("tuned", subject.name);
        remember("tuning-budget", budget.value);
      }
    } catch (error) {
      status.textContent = stopped.aborted ? "Stopped." : `Tuning failed: ${messageOf(error)}`;
      progress.value = 0;
    }
    search = undefined;
    showControls();
  }

  fillSelect(select, subjects);
  select.onchange = choose;
  button.onclick = () => (search ? search.abort() : tune());
  again.onclick = () => tune({ force: true });
  reload.onclick = () => location.reload();
  onAbort(signal, () => search?.abort());

  // A visitor who comes back sees the stored winner at once. A larger budget than theirs would measure more.
  const tuned = gpu.device ? subjects.findIndex(({ name }) => name === recall("tuned")) : -1;
  select.selectedIndex = Math.max(tuned, 0);
  choose();
  if (tuned < 0) return;
  budget.value = recall("tuning-budget") ?? budget.options[0].value;
  void tune();
}

function summaryOf({ source, best }: TuneReport, ms: number): string {
  const winner = labelOf(best);
  if (source === "unmeasured") return `Dry mode checked each configuration and took its default: ${winner}.`;
  if (source === "cache") {
    return `Cache hit: the stored winner was ready in ${duration(ms)}, with nothing measured. It is ${winner}.`;
  }
  return `Measured in ${duration(ms)}. The winner is ${winner}. Reload the page to get it from the cache.`;
}
