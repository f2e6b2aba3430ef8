import { type Runtime, createRuntime } from "sluice-gpu";
import { name, version } from "../../../package.json";
import type { ViewContext } from "../shell/view.ts";
import { byId, copyText, onAbort, prefersStillness } from "../ui/dom.ts";
import { count, duration } from "../ui/format.ts";
import { regionOf, showCode } from "../ui/syntax.ts";
import "./home.css";
import { Pace, scaleFor } from "./pace.ts";
import { canPaintOnGpu, canvasPainter, gpuPainter } from "./painters.ts";
import { createSimulation, swirlStandIn } from "./simulation.ts";
import simulationSource from "./simulation.ts?raw";
import { steer } from "./steering.ts";
import wgsl from "./swirl.wgsl";

export { default as html } from "./view.html?raw";

/** The site's build puts the packed package beside the page. */
const PACKAGE_FILE = `${name}-${version}.tgz`;
const LONGEST_STEP_MS = 50;
/** Every wave has made whole turns by then. The clock starts again, before an f32 grows too coarse for a step. */
const PERIOD_SECONDS = 200 * Math.PI;

export function open(): void {
  showCode(byId("kernel-source"), wgsl);
  showCode(byId("launch-source"), regionOf(simulationSource, "launch"));
  const [copy, command] = [byId("copy-install"), `npm install ./${PACKAGE_FILE}`];
  byId<"a">("download").href = PACKAGE_FILE;
  byId("install").textContent = command;
  copy.onclick = () => copyText(copy, command);
}

export async function start({ gpu, signal }: ViewContext): Promise<void> {
  if (gpu.device) return animate(gpu, signal);

  byId("stage-hint").textContent = "No GPU: a JavaScript stand-in runs in the kernel's place";
  byId("frame-cost-label").textContent = "Stand-in, a frame";
  const dry = await createRuntime({ backend: "dry", standIns: { swirl: swirlStandIn } });
  onAbort(signal, () => dry.dispose());
  await animate(dry, signal);
}

async function animate(gpu: Runtime, signal: AbortSignal): Promise<void> {
  const scale = scaleFor(gpu.properties);
  const { particles, step } = await createSimulation(gpu, scale.most);
  onAbort(signal, () => particles.dispose());
  if (signal.aborted) return;

  const canvas = byId<"canvas">("particles");
  const paint = canPaintOnGpu(gpu.properties) ? gpuPainter(gpu, canvas, particles) : canvasPainter(canvas, particles);
  const targetAt = steer(canvas);
  const pace = new Pace(scale);
  let [time, framesUnderWay, isPaused, isVisible] = [0, 0, false, true];
  let lastFrame: number | undefined;

  function draw(): void {
    framesUnderWay++;
    // Drawing fails only when the device is lost or the view has ended, and the shell handles both.
    paint(pace.count).then(
      () => framesUnderWay--,
      () => {},
    );
  }

  function advance(frameMs: number): void {
    const dt = Math.min(frameMs, LONGEST_STEP_MS) / 1000 / scale.launchesPerFrame;
    const pointer = targetAt((time %= PERIOD_SECONDS));
    const began = performance.now();
    for (let i = 0; i < scale.launchesPerFrame; i++) step({ pointer, time: (time += dt), dt }, pace.count);
    gpu.flush();
    if (pace.addFrame(frameMs, performance.now() - began)) showFigures(pace);
    draw();
  }

  function tick(now: number): void {
    if (signal.aborted) return;
    requestAnimationFrame(tick);
    if (isPaused || !isVisible) lastFrame = undefined;
    else if (framesUnderWay < scale.framesUnderWay) {
      if (lastFrame !== undefined) advance(now - lastFrame);
      lastFrame = now;
    }
  }

  const pause = byId<"button">("pause");
  pause.disabled = false;
  function setPaused(value: boolean): void {
    isPaused = value;
    pause.textContent = isPaused ? "Play" : "Pause";
  }
  pause.onclick = () => setPaused(!isPaused);
  setPaused(prefersStillness());
  byId("particle-count").textContent = count(pace.count);
  byId("launch-count").textContent = count(scale.launchesPerFrame);

  const sizes = new ResizeObserver(() => {
    canvas.width = Math.max(Math.round(canvas.clientWidth * scale.pixelRatio), 1);
    canvas.height = Math.max(Math.round(canvas.clientHeight * scale.pixelRatio), 1);
    draw();
  });
  const sightings = new IntersectionObserver((entries) => (isVisible = entries[entries.length - 1].isIntersecting));
  for (const observer of [sizes, sightings]) {
    observer.observe(canvas);
    onAbort(signal, () => observer.disconnect());
  }
  // Time in a hidden tab is not a slow frame.
  document.addEventListener("visibilitychange", () => (lastFrame = undefined), { signal });
  requestAnimationFrame(tick);
}

function showFigures(pace: Pace): void {
  if (pace.busyMs > 0) byId("frame-cost").textContent = duration(pace.busyMs);
  byId("particle-count").textContent = count(pace.count);
  byId("frame-rate").textContent = count(Math.round(pace.framesPerSecond));
}
