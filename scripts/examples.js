// npm run examples: builds the package, and serves examples/ on loopback.
import { main } from "./lib/command.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  installNodeModules();
  const { build } = await import("./build/index.js");
  await build();

  const { serveExamples } = await import("./browser/serve-examples.js");
  console.log(`\nThe examples are at ${(await serveExamples()).url}`);
});
