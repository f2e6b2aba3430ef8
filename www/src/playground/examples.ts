import type { Draft } from "./drafts.ts";

const files = import.meta.glob<string>("./examples/*", { query: "?raw", import: "default", eager: true });

const textOf = (file: string): string => files[`./examples/${file}`].replaceAll("\r\n", "\n").trimEnd();

function example(id: string, name: string, wgslFile = id): Draft {
  return { id, name, original: { wgsl: textOf(`${wgslFile}.wgsl`), js: textOf(`${id}.js`) }, isFromLink: false };
}

export const EXAMPLES = [
  example("julia", "A Julia set (image)"),
  example("saxpy", "Scale and add (numbers)"),
  example("heat", "Heat along a rod (plot)"),
  example("histogram", "A histogram with atomics (plot)"),
  example("coral", "Reaction and diffusion (image)"),
  example("builtins", "Built-ins: multiply, sort, FFT"),
  example("prints", "Prints from a kernel"),
];

export const PLANTED_BUGS = [
  example("race", "A sum that is sometimes right"),
  example("bounds", "A smoothing that goes too far"),
  example("unwritten", "A total that starts anywhere"),
  example("mistake", "A buffer of the wrong type", "saxpy"),
];
