import type { ViewContext } from "../shell/view.ts";
import { byId, fillSelect } from "../ui/dom.ts";
import { messageOf } from "../ui/format.ts";
import { keepValue } from "../ui/memory.ts";
import { regionOf, showCode } from "../ui/syntax.ts";
import { drawRecording } from "./draw.ts";
import { setUpPlayer } from "./player.ts";
import "./pool.css";
import { type Step, record } from "./record.ts";
import { NO_THRESHOLDS, setUpSliders } from "./sliders.ts";
import { WORKLOADS, type Workload } from "./workloads.ts";
import workloadsSource from "./workloads.ts?raw";

export { default as html } from "./view.html?raw";

export function start({ gpu, signal }: ViewContext): Promise<void> {
  const select = byId<"select">("workload");
  const thresholds = setUpSliders(update);
  const player = setUpPlayer(signal);
  const unbounded = new Map<Workload, Step[]>();
  let shown: Workload | undefined;
  let latest = Promise.resolve();

  /** Recordings take turns. A dragged slider asks for many, so one is skipped if a newer one is waiting behind it. */
  function update(): Promise<void> {
    const mine: Promise<void> = latest
      .then(() => (mine === latest && !signal.aborted ? recordAndShow() : undefined))
      .catch((error: unknown) => {
        if (!signal.aborted) byId("verdict").textContent = `The workload failed: ${messageOf(error)}`;
      });
    return (latest = mine);
  }

  async function recordAndShow(): Promise<void> {
    const workload = WORKLOADS[select.selectedIndex];
    byId("workload-lesson").textContent = workload.lesson;
    showCode(byId("workload-source"), loopOf(workload));
    const reference = unbounded.get(workload) ?? (await record(gpu, workload, NO_THRESHOLDS));
    unbounded.set(workload, reference);
    const steps = await record(gpu, workload, thresholds());
    if (signal.aborted) return;
    const showStep = drawRecording(steps, reference);
    if (workload === shown) player.swap(showStep);
    else player.start(steps.length, showStep);
    shown = workload;
  }

  byId("pool-backend").textContent = gpu.device ? "Recorded on your GPU" : "Recorded in dry mode";
  fillSelect(select, WORKLOADS);
  keepValue(select);
  select.onchange = update;
  return update();
}

/** The yields only mark the steps of the recording, so the page leaves them out. */
const loopOf = ({ region }: Workload): string =>
  `// In a loop:\n${regionOf(workloadsSource, region).replace(/\n *yield .*/g, "")}`;
