// The words and marks around the picture. They are HTML, so that they stay sharp at any size of the canvas.

import { byId, element } from "../ui/dom.ts";
import { count, duration, rounded } from "../ui/format.ts";
import { type Scale, heightOf } from "./scale.ts";
import type { Peak, Settings } from "./spectrogram.ts";

const NOTES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];

const decibelWords = (decibels: number): string => `${count(Math.round(decibels) || 0).replace("-", "−")} dB`;

export function showSettings({ scale, range }: Settings): void {
  const ticks = scale.ticks.map((hertz) => {
    const words = hertz < 1000 ? `${hertz} Hz` : `${hertz / 1000} kHz`;
    return element("span", { style: `bottom: ${heightOf(hertz, scale) * 100}%` }, words);
  });
  byId("sound-axis").replaceChildren(...ticks);
  byId("sound-floor").textContent = decibelWords(-range);
  byId("sound-range-words").textContent = byId("sound-range").ariaValueText = `${range} dB`;
}

export function showResolution(size: number, rate: number, hop: number): void {
  const [span, step] = [size, hop].map((samples) => duration((samples / rate) * 1000));
  byId("sound-resolution").textContent =
    `At ${rounded(rate / 1000)} kHz, a window spans ${span}, and its bins are ${rounded(rate / size)} Hz apart. ` +
    `There is a column every ${step}.`;
}

/** Without a peak, it shows that none is known yet. One that is too faint for the picture is not named. */
export function showPeak(peak: Peak | undefined, { scale, range }: Settings): void {
  const heard = peak && peak.decibels > -range ? peak : undefined;
  const hertz = heard?.hertz.toLocaleString("en-US", { maximumFractionDigits: 0 });
  byId("sound-peak").textContent = heard ? `${hertz} Hz` : peak ? "None" : "–";
  byId("sound-peak-detail").textContent = heard
    ? `Nearest note ${noteOf(heard.hertz)}, at ${decibelWords(heard.decibels)}`
    : peak
      ? `Nothing is above ${decibelWords(-range)}`
      : "Painting the picture…";
  moveMarker(heard?.hertz, scale);
}

function moveMarker(hertz: number | undefined, scale: Scale): void {
  const marker = byId("sound-marker");
  marker.hidden = hertz === undefined;
  if (hertz !== undefined) marker.style.bottom = `${heightOf(hertz, scale) * 100}%`;
}

function noteOf(hertz: number): string {
  const fromLowestC = Math.round(12 * Math.log2(hertz / 440)) + 57;
  return `${NOTES.at(fromLowestC % 12)}${Math.floor(fromLowestC / 12)}`;
}
