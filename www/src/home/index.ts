import { type Runtime, createRuntime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, copyText, onAbort, prefersStillness } from "../ui/dom.ts";
import { count, duration } from "../ui/format.ts";
import { regionOf, showCode } from "../ui/syntax.ts";
import "./home.css";
import { Pace, scaleFor } from "./pace.ts";
import { canvasPainter, gpuPainter } from "./painters.ts";
import { createSimulation, swirlStandIn } from "./simulation.ts";
import simulationSource from "./simulation.ts?raw";
import { steer } from "./steering.ts";
import wgsl from "./swirl.wgsl";

export { default as html } from "./view.html?raw";

const LONGEST_STEP_MS = 50;

export async function start({ gpu, signal }: ViewContext): Promise<void> {
  showCode(byId("kernel-source"), wgsl);
  showCode(byId("launch-source"), regionOf(simulationSource, "launch"));
  const copy = byId("copy-install");
  copy.onclick = () => copyText(copy, byId("install").innerText);
  if (gpu.device) return animate(gpu, signal);

  byId("stage-hint").textContent = "No GPU: a JavaScript stand-in runs in the kernel's place";
  byId("launch-cost-label").textContent = "Stand-in, per launch";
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
  const paint = gpu.device ? gpuPainter(gpu, canvas, particles) : canvasPainter(canvas, particles);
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
    const pointer = targetAt(time);
    const began = performance.now();
    for (let i = 0; i < scale.launchesPerFrame; i++) step({ pointer, time: (time += dt), dt }, pace.count);
    if (pace.addFrame(frameMs, performance.now() - began)) showFigures(pace, scale.launchesPerFrame);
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

function showFigures(pace: Pace, launchesPerFrame: number): void {
  if (pace.launchMs > 0) byId("launch-cost").textContent = duration(pace.launchMs);
  byId("particle-count").textContent = count(pace.count);
  byId("launch-rate").textContent = count(Math.round(pace.framesPerSecond * launchesPerFrame));
  byId("frame-rate").textContent = count(Math.round(pace.framesPerSecond));
}
