// npm run docs: writes the API reference. It needs no build.
import { writeFileSync } from "node:fs";
import { main } from "./lib/command.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  installNodeModules();
  const { apiPage, apiPath } = await import("./docs/api.js");
  writeFileSync(apiPath, await apiPage());
});
