// One build and one browser serve every suite, in turn: a software GPU has no room for two.
import { after, describe } from "node:test";
import { openSite } from "./site.js";
import { benchmark } from "./views/benchmark.js";
import { device } from "./views/device.js";
import { home } from "./views/home.js";
import { images } from "./views/images.js";
import { manual } from "./views/manual.js";
import { playground } from "./views/playground.js";
import { playgroundCheck } from "./views/playground-check.js";
import { playgroundDrafts } from "./views/playground-drafts.js";
import { playgroundOutput } from "./views/playground-output.js";
import { pool } from "./views/pool.js";
import { shell } from "./views/shell.js";
import { sound } from "./views/sound.js";
import { tuning } from "./views/tuning.js";

const site = await openSite();

describe("the demo site", () => {
  after(site.close);
  const playgrounds = [playground, playgroundCheck, playgroundDrafts, playgroundOutput];
  for (const suite of [shell, home, ...playgrounds, images, sound, pool, device, benchmark, tuning, manual]) {
    describe(suite.name, () => suite(site));
  }
});
