// npm run build [-- --quick]
import { parseArgs } from "node:util";
import { main } from "./lib/command.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  const { values } = parseArgs({ options: { quick: { type: "boolean" } } });
  installNodeModules();
  const { build } = await import("./build/index.js");
  await build(values);
});
