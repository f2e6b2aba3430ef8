import { rmSync } from "node:fs";
import { run } from "./command.js";
import { filesUnder } from "./files.js";
import { inRoot } from "./paths.js";

/** Packs the last build among the site's static files. The package is on no registry, so the home page offers that file. */
export function packForSite() {
  const folder = inRoot("www/public");
  for (const earlier of filesUnder(folder, /\.tgz$/)) rmSync(earlier);
  // Without --ignore-scripts, `prepare` would build again.
  run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}
