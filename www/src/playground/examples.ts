import type { Program } from "./sandbox/messages.ts";

const files = import.meta.glob<string>("./examples/*", { query: "?raw", import: "default", eager: true });

const example = (file: string, name: string, wgslFile = file): Program & { name: string } => ({
  name,
  wgsl: files[`./examples/${wgslFile}.wgsl`],
  js: files[`./examples/${file}.js`],
});

export const EXAMPLES = [
  example("julia", "A Julia set (image)"),
  example("saxpy", "Scale and add (numbers)"),
  example("heat", "Heat along a rod (plot)"),
  example("histogram", "A histogram with atomics (plot)"),
  example("coral", "Reaction and diffusion (image)"),
  example("builtins", "Built-ins: multiply, sort, scan"),
  example("mistake", "A mistake, caught at the call", "saxpy"),
];
