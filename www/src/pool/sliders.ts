import { byId, element } from "../ui/dom.ts";
import { bytes, count } from "../ui/format.ts";
import { keepValue } from "../ui/memory.ts";
import type { Thresholds } from "./record.ts";

const MIB = 2 ** 20;
/** The stops are far below Sluice's defaults, so that a small workload reaches them. Past the last one is "off". */
const SLIDERS = [
  { key: "launches", label: "Launches", stops: [1, 2, 4, 8, 16, 24, 32], initial: 16, format: count },
  { key: "lockedBuffers", label: "Locked buffers", stops: [2, 4, 8, 12, 16, 24, 32], initial: 12, format: count },
  {
    key: "lockedBytes",
    label: "Locked or uploaded bytes",
    stops: [0.5, 1, 2, 3, 4, 6, 8].map((size) => size * MIB),
    initial: 4 * MIB,
    format: bytes,
  },
];

export const NO_THRESHOLDS: Thresholds = { launches: Infinity, lockedBuffers: Infinity, lockedBytes: Infinity };

/** Returns a function that reads the thresholds. */
export function setUpSliders(onChange: () => void): () => Thresholds {
  const useDefaults = byId<"input">("use-defaults");
  keepValue(useDefaults);
  const sliders = SLIDERS.map(({ key, label, stops, initial, format }) => {
    const input = element("input", { type: "range", id: key, min: "0", max: String(stops.length), oninput: changed });
    input.valueAsNumber = stops.indexOf(initial);
    keepValue(input);
    const shown = element("span", { ariaHidden: "true" });
    byId("sliders").append(element("label", { className: "field slider" }, label, shown, input));

    const value = () => stops[input.valueAsNumber] ?? Infinity;
    const show = () => {
      input.disabled = useDefaults.checked;
      const words = input.disabled ? "default" : value() === Infinity ? "off" : format(value());
      shown.textContent = input.ariaValueText = words;
    };
    show();
    return { key, input, value, show };
  });

  function changed(): void {
    sliders.forEach(({ show }) => show());
    onChange();
  }
  useDefaults.oninput = changed;
  byId("thresholds-off").onclick = () => {
    useDefaults.checked = false;
    useDefaults.dispatchEvent(new Event("input"));
    for (const { input } of sliders) {
      input.value = input.max;
      input.dispatchEvent(new Event("input"));
    }
  };
  return () => (useDefaults.checked ? {} : Object.fromEntries(sliders.map(({ key, value }) => [key, value()])));
}
