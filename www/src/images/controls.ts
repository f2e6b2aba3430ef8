import { byId, element } from "../ui/dom.ts";
import { keepValue } from "../ui/memory.ts";
import { NEUTRAL, PRESETS, type Settings } from "./settings.ts";

interface Slider {
  key: keyof Settings;
  label: string;
  range: [min: number, max: number, step: number];
  format(value: number): string;
}

const signed = (value: number, digits = 0): string =>
  `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value).toFixed(digits)}`;
const percent = (value: number): string => `${Math.round(value * 100)}%`;
const percentOrOff = (value: number): string => (value > 0 ? percent(value) : "off");
const change = (value: number): string => `${signed(value * 100)}%`;

/** In the order of the passes. */
const PASSES: Record<string, Slider[]> = {
  Blur: [{ key: "radius", label: "Radius", range: [0, 24, 1], format: (value) => (value > 0 ? `${value} px` : "off") }],
  Edges: [{ key: "outline", label: "Amount", range: [0, 1, 0.05], format: percentOrOff }],
  Bloom: [
    { key: "bloom", label: "Strength", range: [0, 2, 0.05], format: percentOrOff },
    { key: "threshold", label: "Threshold", range: [0.1, 0.95, 0.05], format: percent },
  ],
  Grade: [
    { key: "exposure", label: "Exposure", range: [-2, 2, 0.1], format: (value) => `${signed(value, 1)} EV` },
    { key: "contrast", label: "Contrast", range: [-0.8, 0.8, 0.05], format: change },
    { key: "saturation", label: "Saturation", range: [-1, 1, 0.05], format: change },
    { key: "warmth", label: "Warmth", range: [-1, 1, 0.05], format: change },
    { key: "vignette", label: "Vignette", range: [0, 1, 0.05], format: percentOrOff },
  ],
};

/** Draws the presets and sliders. The settings that it returns follow them. */
export function setUpControls(onChange: () => void): Readonly<Settings> {
  const settings = { ...NEUTRAL };
  const inputs = new Map<keyof Settings, HTMLInputElement>();
  const presets = Object.entries(PRESETS).map(([name, preset]) => ({
    preset,
    button: element("button", { onclick: () => apply(preset) }, name),
  }));

  function apply(preset: Settings): void {
    for (const [key, input] of inputs) {
      input.valueAsNumber = preset[key];
      input.dispatchEvent(new Event("input"));
    }
  }

  function markPreset(): void {
    for (const { preset, button } of presets) {
      button.ariaPressed = String([...inputs.keys()].every((key) => preset[key] === settings[key]));
    }
  }

  function drawSlider({ key, label, range, format }: Slider): HTMLElement {
    const [min, max, step] = range.map(String);
    const input = element("input", { type: "range", id: `image-${key}`, min, max, step });
    const shown = element("span", { ariaHidden: "true" });
    const follow = (): void => {
      settings[key] = Number(input.value);
      shown.textContent = input.ariaValueText = format(settings[key]);
    };
    input.valueAsNumber = Object.values(PRESETS)[0][key];
    keepValue(input);
    follow();
    input.oninput = () => {
      follow();
      markPreset();
      onChange();
    };
    inputs.set(key, input);
    return element("label", {}, label, input, shown);
  }

  byId("image-presets").append(...presets.map(({ button }) => button));
  for (const [name, sliders] of Object.entries(PASSES)) {
    byId("image-passes").append(element("fieldset", {}, element("legend", {}, name), ...sliders.map(drawSlider)));
  }
  markPreset();
  return settings;
}
