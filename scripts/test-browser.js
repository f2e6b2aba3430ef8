// node scripts/test-browser.js [--firefox] [--compatibility] [--grep PATTERN] [--files a,b] [--without a,b]
//   [--repeat N] [--build-only]
// Runs tests/browser/*.test.js against the last `npm run build`. With --compatibility, every device is in that mode.
// With --foreign, it runs tests/foreign instead, where --wgsl prints the text of each shader that fails.
import { parseArgs } from "node:util";
import { runPage } from "./browser/run-page.js";
import { announce, main } from "./lib/command.js";
import { installNodeModules } from "./setup/node-modules.js";

await main(async () => {
  const { values } = parseArgs({
    options: {
      firefox: { type: "boolean" },
      compatibility: { type: "boolean" },
      foreign: { type: "boolean" },
      wgsl: { type: "boolean" },
      grep: { type: "string", default: "" },
      files: { type: "string" },
      without: { type: "string" },
      repeat: { type: "string", default: "1" },
      "build-only": { type: "boolean" },
    },
  });
  installNodeModules();
  const { bundleBrowserTests, bundleForeignTests } = await import("./browser/bundle-tests.js");
  const chosen = { only: values.files?.split(","), without: values.without?.split(",") };
  const folder = await (values.foreign ? bundleForeignTests() : bundleBrowserTests(chosen));
  if (values["build-only"]) return announce(`built ${folder}`);

  const query = new URLSearchParams({ grep: values.grep, repeat: values.repeat });
  if (values.compatibility) query.set("compatibility", "");
  if (values.wgsl) query.set("wgsl", "");
  const page = `index.html?${query}`;
  process.exitCode = await runPage({ folder, page, browser: values.firefox ? "firefox" : "chromium" });
});
