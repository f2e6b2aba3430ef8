import type { ViewContext } from "../shell/view.ts";
import { byId, fillSelect, onAbort } from "../ui/dom.ts";
import { keepValue } from "../ui/memory.ts";
import { regionOf, showCode } from "../ui/syntax.ts";
import { drawFinding, drawRunning } from "./draw.ts";
import { hasWinner, outOfTimeCount } from "./finding.ts";
import { keptFinding, search } from "./search.ts";
import { subjectsFor } from "./subjects.ts";
import subjectsSource from "./subjects.ts?raw";
import "./tuning.css";
import { askToReplace, describeKept, describeShortfall } from "./words.ts";

export { default as html } from "./view.html?raw";

export function start({ gpu, signal }: ViewContext): void {
  const subjects = subjectsFor(gpu);
  const [select, budget] = [byId<"select">("subject"), byId<"select">("budget")];
  const [button, again, reload] = [byId("tune"), byId("measure-again"), byId("reload")];
  const [status, question] = [byId("tuning-status"), byId("replace-question")];
  const progress = byId<"progress">("tuning-progress");
  const largestBudgetMs = Math.max(...[...budget.options].map(({ value }) => Number(value)));
  const chosen = () => subjects[select.selectedIndex];
  let running: AbortController | undefined;

  function showSubject(): void {
    const subject = chosen();
    byId("subject-words").textContent = subject.description;
    showCode(byId("subject-source"), regionOf(subjectsSource, subject.region));
    showFinding(describeKept(keptFinding(gpu, subject), Boolean(gpu.device)));
  }

  function showFinding(words: string): void {
    const finding = keptFinding(gpu, chosen());
    drawFinding(chosen(), finding);
    status.textContent = `${words} ${describeShortfall(finding, largestBudgetMs)}`.trim();
    progress.value = hasWinner(finding) ? 1 - outOfTimeCount(finding) / finding.rows.length : 0;
    showControls();
  }

  function showControls(): void {
    button.textContent = running ? "Stop" : "Tune";
    select.disabled = budget.disabled = running !== undefined;
    again.hidden = reload.hidden = running !== undefined || !gpu.device || !hasWinner(keptFinding(gpu, chosen()));
    question.hidden = true;
  }

  async function tune({ force }: { force: boolean }): Promise<void> {
    const subject = chosen();
    running = new AbortController();
    status.textContent = gpu.device ? "Compiling, checking and timing…" : "Checking…";
    progress.removeAttribute("value");
    // The button that started the search may be about to hide, and would take the focus with it.
    button.focus();
    showControls();
    const words = await search(gpu, subject, {
      budgetMs: Number(budget.value),
      force,
      signal: running.signal,
      onRows: (rows) => drawRunning(subject, rows),
      onProgress: (done, total) => (progress.value = done / total),
    });
    running = undefined;
    if (!signal.aborted) showFinding(words);
  }

  /** A forced search replaces the winner in Sluice's cache, so the visitor is asked before a shorter one starts. */
  function measureAgain(): void {
    const [kept, budgetMs] = [keptFinding(gpu, chosen()), Number(budget.value)];
    if (!kept || kept.usedMs <= budgetMs) return void tune({ force: true });
    byId("replace-words").textContent = askToReplace(kept, budgetMs);
    question.hidden = false;
    byId("keep-result").focus();
  }

  fillSelect(select, subjects);
  keepValue(select);
  keepValue(budget);
  select.onchange = showSubject;
  budget.onchange = showControls;
  button.onclick = () => (running ? running.abort() : tune({ force: false }));
  again.onclick = measureAgain;
  byId("replace-result").onclick = () => tune({ force: true });
  byId("keep-result").onclick = () => {
    again.focus();
    showControls();
  };
  reload.onclick = () => location.reload();
  onAbort(signal, () => running?.abort());
  showSubject();
}
