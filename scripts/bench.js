import { join } from "node:path";
import { parseArgs } from "node:util";
import { runPage } from "./browser/run-page.js";
import { serveFolder } from "./browser/server.js";
import { announce, main, run } from "./lib/command.js";
import { installNodeModules } from "./setup/node-modules.js";

const USAGE = `npm run bench -- [options]

  --suites a,b   launch, patterns, frames, graphs, minilm, gemm, gemm-f16, gemm-f16-inputs, gemm-int8, gemm-quantized,
                 gemm-epilogue, primitives, sorting, selection, transforms, transfer, latency, memory (the default),
                 growth and thresholds
  --peers a,b    webgpu, tfjs, ort, jax, playcanvas, three, luma (the default), or none
  --rows PATTERN only the matching rows, in every suite but launch, memory, growth and thresholds
  --baseline DIR also measure the build in another checkout, in turns with this one and with hand-written WebGPU
  --untuned      leave tuning out
  --exhaustive   also time every configuration of each built-in
  --verbose      print every configuration and setting that was tried
  --small        tiny sizes on a software GPU, to check the benchmark itself
  --dry          the memory and growth suites in Node, on the dry backend
  --cpu          the cpu suite in Node, on the CPU backend
  --firefox      instead of Chromium
  --serve        print the page's URL, for a browser of your own
  --build-only   make build/bench/ and stop
  --quick        measure a quick build of Sluice`;

/** These reach the page in its URL. */
const PAGE_TEXTS = ["suites", "peers", "rows"];
const PAGE_FLAGS = ["untuned", "exhaustive", "verbose", "small"];
const FLAGS = [...PAGE_FLAGS, "dry", "cpu", "firefox", "serve", "build-only", "quick", "help"];
/** The page prints once a suite, and has time-outs of its own. */
const SILENCE_MS = 3_600_000;

await main(async () => {
  const typed = (type, names) => Object.fromEntries(names.map((name) => [name, { type }]));
  const { values } = parseArgs({
    options: { ...typed("string", [...PAGE_TEXTS, "baseline"]), ...typed("boolean", FLAGS) },
  });
  if (values.help) return console.log(USAGE);

  installNodeModules();
  const { build } = await import("./build/index.js");
  const { bundleBench } = await import("./browser/bundle-bench.js");
  await build({ quick: values.quick });
  const folder = await bundleBench({ baseline: values.baseline, withOrt: values.peers?.split(",").includes("ort") });
  if (values["build-only"]) return announce(`built ${folder}`);
  const inNode = ["dry", "cpu"].find((name) => values[name]);
  if (inNode) return run(process.execPath, [join(folder, `${inNode}.js`), ...(values.small ? ["--small"] : [])]);

  const given = [...PAGE_TEXTS, ...PAGE_FLAGS].filter((name) => values[name]);
  const page = `index.html?${new URLSearchParams(given.map((name) => [name, values[name] === true ? "1" : values[name]]))}`;
  if (values.serve) return console.log(`Open ${(await serveFolder(folder)).url}${page}`);
  const browser = values.firefox ? "firefox" : "chromium";
  process.exitCode = await runPage({ folder, page, browser, hardware: !values.small, silenceMs: SILENCE_MS });
});
