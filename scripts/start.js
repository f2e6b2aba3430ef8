// npm start: builds the package, and serves the demo on loopback.
import { main } from "./lib/command.js";
import { inRoot } from "./lib/paths.js";
import { packForSite } from "./lib/site-package.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  installNodeModules();
  const { build } = await import("./build/index.js");
  await build();
  packForSite();

  const { createServer } = await import("vite");
  const server = await createServer({ root: inRoot("www"), clearScreen: false, server: { host: "127.0.0.1" } });
  await server.listen();
  console.log(`\nSluice is running at ${server.resolvedUrls?.local[0]}`);
});
