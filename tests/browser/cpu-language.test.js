import { BARRIERS } from "./cpu/language/barriers.js";
import { CONTROL_FLOW } from "./cpu/language/control-flow.js";
import { GRIDS, assertSameIds } from "./cpu/language/grids.js";
import { LAYOUTS, assertLayout } from "./cpu/language/layouts.js";
import { POINTERS } from "./cpu/language/pointers.js";
import { VARIABLES } from "./cpu/language/variables.js";
import { itMatches } from "./cpu/programs.js";

describe("the CPU backend agrees with the device", () => {
  describe("on control flow:", () => CONTROL_FLOW.forEach(itMatches));
  describe("on variables:", () => VARIABLES.forEach(itMatches));
  describe("on pointers:", () => POINTERS.forEach(itMatches));
  describe("on barriers:", () => BARRIERS.forEach(itMatches));

  describe("on the layout of", () => {
    for (const [title, layout] of Object.entries(LAYOUTS)) it(title, () => assertLayout(layout));
  });

  describe("on the built-in inputs for", () => {
    for (const [title, grid] of Object.entries(GRIDS)) it(title, () => assertSameIds(grid));
  });
});
