// npm run build:www [-- --quick]: the demo site as static files in build/www, for any host and any base path.
import { parseArgs } from "node:util";
import { main } from "./lib/command.js";
import { inRoot } from "./lib/paths.js";
import { packForSite } from "./lib/site-package.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  const { values } = parseArgs({ options: { quick: { type: "boolean" } } });
  installNodeModules();
  const { build } = await import("./build/index.js");
  await build(values);
  packForSite();
  await (await import("vite")).build({ root: inRoot("www") });
});
