import { byId } from "../ui/dom.ts";
import { keepValue } from "../ui/memory.ts";
import { SCALES } from "./scale.ts";
import type { Settings } from "./spectrogram.ts";

/** Returns a function that reads the settings. */
export function setUpControls(onChange: () => void): () => Settings {
  const [size, scale] = [byId<"select">("sound-size"), byId<"select">("sound-scale")];
  const range = byId<"input">("sound-range");
  for (const control of [size, scale, range]) {
    keepValue(control);
    control.oninput = onChange;
  }
  return () => ({ size: Number(size.value), scale: SCALES[scale.value], range: range.valueAsNumber });
}
