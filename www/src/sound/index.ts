import type { Runtime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import "../ui/bench.css";
import { byId, onAbort } from "../ui/dom.ts";
import { executingRuntime } from "../ui/executor.ts";
import { FrameLoop } from "../ui/frames.ts";
import { showListings } from "../ui/listings.ts";
import { createScreen } from "../ui/screen.ts";
import { offerSources } from "../ui/sources.ts";
import { regionOf } from "../ui/syntax.ts";
import { setUpControls } from "./controls.ts";
import { fileClip } from "./file.ts";
import { showPeak, showResolution, showSettings } from "./labels.ts";
import { MICROPHONE, microphoneSound } from "./microphone.ts";
import paint from "./paint.wgsl";
import peak from "./peak.wgsl";
import scroll from "./scroll.wgsl";
import { signalClip } from "./signal.ts";
import "./sound.css";
import type { Sound } from "./sound.ts";
import { type Settings, type Spectrogram, createSpectrogram } from "./spectrogram.ts";
import spectrogramSource from "./spectrogram.ts?raw";
import { Transport } from "./transport.ts";
import cut from "./window.wgsl";

export { default as html } from "./view.html?raw";

/** Numbers that change at every frame cannot be read. */
const READOUT_MS = 120;

export function open(): void {
  const code = ["columns", "peak", "show"].map((name) => regionOf(spectrogramSource, name)).join("\n\n");
  const files = { "window.wgsl": cut, "paint.wgsl": paint, "peak.wgsl": peak, "scroll.wgsl": scroll };
  showListings(code, "sound-kernel", files);
}

export async function start(context: ViewContext): Promise<void> {
  const { signal } = context;
  let loop: FrameLoop | undefined = undefined;
  let sound: Sound | undefined;
  let spectrogram: Spectrogram | undefined;
  let lastReadout = 0;
  const settings = setUpControls(startOver);
  showSettings(settings());
  const gpu = await executingRuntime(context);
  await compileAhead(gpu, settings());
  if (signal.aborted) return;

  const screen = createScreen(gpu, byId<"canvas">("sound-canvas"), signal);
  onAbort(signal, () => spectrogram?.dispose());

  /** The next frame paints the whole picture anew, so that all of it agrees with the labels. */
  function startOver(): void {
    spectrogram?.dispose();
    spectrogram = undefined;
    showSettings(settings());
    showPeak(undefined, settings());
    loop?.redraw();
  }

  async function draw(seconds: number): Promise<void> {
    if (!sound) return;
    if (!spectrogram) {
      spectrogram = createSpectrogram(gpu, sound, settings());
      showResolution(settings().size, sound.rate, spectrogram.hop);
    }
    const drawn = spectrogram;
    const found = screen(drawn.picture, drawn.draw);
    const isBehind = drawn.isBehind();
    if (isBehind) frames.redraw();
    const peak = await found;
    if (signal.aborted || drawn !== spectrogram) return;
    if (seconds > 0 && performance.now() - lastReadout < READOUT_MS) return;
    lastReadout = performance.now();
    showPeak(isBehind ? undefined : peak, settings());
    transport.showPosition();
  }

  const transport = new Transport(signal, { onSeek: () => frames.redraw(), onListen: () => frames.setPaused(false) });
  const frames: FrameLoop = (loop = new FrameLoop(gpu, signal, {
    key: "sound",
    moves: () => sound !== undefined,
    draw,
    onPauseChange: (isPaused) => transport.setRunning(!isPaused),
  }));
  await offerSources<Sound>(
    {
      key: "sound",
      labels: { own: "Signal", live: "Microphone", pick: "Open an audio file…", accept: "audio/*" },
      device: MICROPHONE,
      own: signalClip,
      fromFile: fileClip,
      fromStream: microphoneSound,
      use(next, kind) {
        transport.use((sound = next), !frames.isPaused);
        if (kind === "live") frames.setPaused(false);
        startOver();
      },
    },
    signal,
  );
}

/** Compiles in the background what the first frame will launch. */
function compileAhead(gpu: Runtime, settings: Settings): Promise<unknown> {
  return gpu.rehearse(() => {
    const { picture, draw } = createSpectrogram(gpu, signalClip(), settings);
    // Nothing executes in a rehearsal, so the read of the peak rejects.
    draw(gpu.texture({ size: picture, format: "rgba8unorm" })).catch(() => {});
  });
}
