// One build and one browser serve every suite, in turn: a software GPU has no room for two.
import { after, describe } from "node:test";
import { openSite } from "./site.js";
import { benchmark } from "./views/benchmark.js";
import { device } from "./views/device.js";
import { home } from "./views/home.js";
import { playground } from "./views/playground.js";
import { pool } from "./views/pool.js";
import { shell } from "./views/shell.js";
import { tuning } from "./views/tuning.js";

const site = await openSite();

describe("the demo site", () => {
  after(site.close);
  for (const suite of [shell, home, playground, pool, device, benchmark, tuning]) {
    describe(suite.name, () => suite(site));
  }
});
