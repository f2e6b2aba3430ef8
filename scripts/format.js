// npm run format
import { main, runNodeTool } from "./lib/command.js";
import { rustfmt } from "./lib/rustfmt.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  installNodeModules();
  const { setUpRustLinters } = await import("./setup/rust.js");
  setUpRustLinters();
  runNodeTool("prettier", ["--write", "--log-level", "warn", "."]);
  rustfmt([]);
});
