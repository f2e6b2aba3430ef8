import type { DeviceBuffer, DeviceTexture, Runtime } from "sluice-gpu";
import { type Executor, executorOf } from "../ui/executor.ts";
import type { Size } from "../ui/screen.ts";
import paintWgsl from "./paint.wgsl";
import peakWgsl from "./peak.wgsl";
import { SECONDS_SHOWN, type Scale } from "./scale.ts";
import scrollWgsl from "./scroll.wgsl";
import type { Sound } from "./sound.ts";
import windowWgsl from "./window.wgsl";

export interface Settings {
  /** The samples in a window. */
  size: number;
  scale: Scale;
  /** In decibels. */
  range: number;
}

export interface Peak {
  hertz: number;
  decibels: number;
}

export interface Spectrogram {
  picture: Size;
  /** The samples from one column to the next. */
  hop: number;
  /** Whether the last `draw` left columns for the next. */
  isBehind(): boolean;
  /** Paints the columns that the sound has gained, and resolves with the peak of the last one painted. */
  draw(screen: DeviceTexture): Promise<Peak>;
  dispose(): void;
}

/** `batch` is the most columns in a frame. A slow device takes several frames to paint a whole picture anew. */
const EXTENTS: Record<Executor, { picture: Size; batch: number }> = {
  gpu: { picture: [1000, 512], batch: 1000 },
  software: { picture: [500, 256], batch: 125 },
  cpu: { picture: [250, 128], batch: 25 },
};

/** Column c is the spectrum of the window that ends at the sample c × hop. Other settings need a new spectrogram. */
export function createSpectrogram(gpu: Runtime, sound: Sound, { size, scale, range }: Settings): Spectrogram {
  const [cut, paint, scroll] = [gpu.kernel(windowWgsl), gpu.kernel(paintWgsl), gpu.kernel(scrollWgsl)];
  const [measure, refine] = [gpu.module(peakWgsl).kernel("measure"), gpu.module(peakWgsl).kernel("refine")];

  const { picture, batch } = EXTENTS[executorOf(gpu.properties)];
  const [columns, rows] = picture;
  const hop = Math.round((sound.rate * SECONDS_SHOWN) / columns);
  const [bins, hertzPerBin] = [size / 2 + 1, sound.rate / size];
  const [low, high] = [scale.low / hertzPerBin, scale.high / hertzPerBin];
  const [lowest, highest] = [Math.max(Math.round(low), 1), Math.min(Math.floor(high), bins - 1)];

  // These hold a whole batch, and a frame uses as much of them as it needs. So its size never asks the pool for more.
  const host = new Float32Array((batch - 1) * hop + size);
  const samples = gpu.zeros("f32", host.length);
  const [allFrames, allSpectra] = [gpu.empty("f32", batch * size), gpu.empty("f32", batch * bins * 2)];
  const [levels, peak] = [gpu.empty("f32", bins), gpu.zeros("f32", 2)];
  const history = gpu.texture({ size: picture, format: "rgba8unorm", label: "history" });

  const inRing = (column: number): number => ((column % columns) + columns) % columns;
  /** The first column that is not painted yet, and the last that the sound has reached. */
  let [next, newest] = [-Infinity, -Infinity];

  function transform(first: number, count: number): DeviceBuffer<"f32"> {
    const fresh = host.subarray(0, (count - 1) * hop + size);
    sound.read(first * hop - size, fresh);
    const [frames, spectra] = [allFrames.view(0, count * size), allSpectra.view(0, count * bins * 2)];
    const look = { bins, first: inRing(first), low, high, is_logarithmic: scale.isLogarithmic, range };
    // #region columns
    // Each new column needs a window of the sound.
    samples.write(fresh);
    const framing = { size, hop };
    cut.launch({ framing, samples, frames }, { threads: [size, count] });

    // One call transforms them all.
    gpu.fft(frames, { shape: size, real: true, out: spectra });
    paint.launch({ look, spectra, history }, { threads: [rows, count] });
    // #endregion
    return spectra;
  }

  function findPeak(spectra: DeviceBuffer<"f32">): void {
    const search = { start: spectra.length / 2 - bins, bins, lowest, highest };
    // #region peak
    // The newest spectrum's peak is found where it lies.
    measure.launch({ search, spectra, levels }, { threads: bins });
    const top = gpu.reduce(levels, "argmax");
    refine.launch({ search, spectra, top, peak }, { threads: 1 });
    // #endregion
  }

  return {
    picture,
    hop,
    isBehind: () => next <= newest,
    async draw(screen) {
      const reached = Math.floor(sound.position() / hop);
      const oldest = reached - columns + 1;
      // After a step back, the ring holds columns from the future where those at the left edge belong.
      if (reached < newest || next < oldest) next = oldest;
      newest = reached;
      const count = Math.min(newest + 1 - next, batch);
      if (count > 0) findPeak(transform(next, count));
      next += count;

      const ring = { oldest: inRing(oldest), painted: next - oldest };
      // #region show
      // The peak is all that the page reads of the spectra.
      scroll.launch({ ring, history, screen }, { threads: picture });
      const [bin, decibels] = await peak.read();
      // #endregion
      return { hertz: bin * hertzPerBin, decibels };
    },
    dispose() {
      for (const handle of [samples, allFrames, allSpectra, levels, peak, history]) handle.dispose();
    },
  };
}
