import type { Runtime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import "../ui/bench.css";
import { byId, onAbort } from "../ui/dom.ts";
import { executingRuntime } from "../ui/executor.ts";
import { messageOf } from "../ui/format.ts";
import { FrameLoop } from "../ui/frames.ts";
import { showListings } from "../ui/listings.ts";
import { type Size, createScreen } from "../ui/screen.ts";
import { offerSources } from "../ui/sources.ts";
import { regionOf } from "../ui/syntax.ts";
import blur from "./blur.wgsl";
import compare from "./compare.wgsl";
import { setUpControls } from "./controls.ts";
import { setUpDivider } from "./divider.ts";
import edges from "./edges.wgsl";
import grade from "./grade.wgsl";
import highlights from "./highlights.wgsl";
import { drawHistogram } from "./histogram.ts";
import "./images.css";
import { type Pipeline, createPipeline } from "./pipeline.ts";
import pipelineSource from "./pipeline.ts?raw";
import { savePng } from "./save.ts";
import scene from "./scene.wgsl";
import { PRESETS } from "./settings.ts";
import { type ImageSource, cameraSource, pictureSource, sceneSource } from "./sources.ts";

export { default as html } from "./view.html?raw";

export function open(): void {
  const code = ["passes", "show", "blur"].map((name) => regionOf(pipelineSource, name)).join("\n\n");
  showListings(code, "image-kernel", {
    "blur.wgsl": blur,
    "edges.wgsl": edges,
    "highlights.wgsl": highlights,
    "grade.wgsl": grade,
    "compare.wgsl": compare,
    "scene.wgsl": scene,
  });
}

export async function start(context: ViewContext): Promise<void> {
  const { signal } = context;
  let loop: FrameLoop | undefined = undefined;
  const settings = setUpControls(() => loop?.redraw());
  const share = setUpDivider(() => loop?.redraw());
  const gpu = await executingRuntime(context);
  await compileAhead(gpu);
  if (signal.aborted) return;

  const screen = createScreen(gpu, byId<"canvas">("image-canvas"), signal);
  let source: ImageSource | undefined;
  let pipeline: Pipeline | undefined;
  /** The source whose picture the pipeline holds. */
  let held: ImageSource | undefined;
  onAbort(signal, () => pipeline?.dispose());

  function pipelineFor(size: Size): Pipeline {
    if (pipeline?.size.every((length, axis) => length === size[axis])) return pipeline;
    pipeline?.dispose();
    byId("image-ground").style.setProperty("--aspect", String(size[0] / size[1]));
    held = undefined;
    return (pipeline = createPipeline(gpu, size));
  }

  function process(from: ImageSource, seconds: number): Pipeline {
    const passes = pipelineFor(from.size());
    if (from.moves || held !== from) from.fill(passes.source, seconds);
    held = from;
    passes.run(settings);
    return passes;
  }

  async function draw(seconds: number): Promise<void> {
    if (!source) return;
    const passes = process(source, seconds);
    // The read submits the frame, and its end tells the loop that the GPU has finished.
    const counts = await screen(passes.size, (texture) => passes.show(texture, share()).read());
    if (!signal.aborted) drawHistogram(counts);
  }

  const save = byId<"button">("image-save");
  save.onclick = async () => {
    try {
      if (source) await savePng(process(source, 0).result, "sluice-result.png");
    } catch (error) {
      if (!signal.aborted) byId("source-status").textContent = `The picture could not be saved: ${messageOf(error)}`;
    }
  };

  const frames = (loop = new FrameLoop(gpu, signal, { key: "images", moves: () => source?.moves ?? false, draw }));
  await offerSources<ImageSource>(
    {
      key: "images",
      labels: { own: "Scene", live: "Camera", pick: "Open a picture…", accept: "image/*" },
      device: { name: "camera", constraints: { video: { width: { ideal: 1280 }, height: { ideal: 720 } } } },
      own: () => sceneSource(gpu),
      fromFile: (file) => pictureSource(gpu, file),
      fromStream: (stream, life) => cameraSource(gpu, stream, life),
      use(next, kind) {
        [source, save.disabled] = [next, false];
        if (kind === "live") frames.setPaused(false);
        frames.redraw();
      },
    },
    signal,
  );
}

/** Compiles every pass in the background, so that neither the first frame nor a slider has to wait for one. */
function compileAhead(gpu: Runtime): Promise<unknown> {
  return gpu.rehearse(() => {
    const source = sceneSource(gpu);
    const passes = createPipeline(gpu, source.size());
    source.fill(passes.source, 0);
    passes.run(PRESETS.Neon);
    passes.show(gpu.texture({ size: passes.size, format: "rgba8unorm" }), 0);
  });
}
