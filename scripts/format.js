// npm run format
import { main, runNodeTool } from "./lib/command.js";
import { rustfmt } from "./lib/rustfmt.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  installNodeModules();
  const { setUpRust } = await import("./setup/toolchain.js");
  setUpRust();
  runNodeTool("prettier", ["--write", "--log-level", "warn", "."]);
  rustfmt([]);
});
