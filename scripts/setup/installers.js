// An installer that fails says why on stderr and returns, so that its caller can try another.
import { announce, findOnPath, outputOf } from "../lib/command.js";

/** @type {import("../lib/command.js").Options} */
export const SHOWING_PROGRESS = { stdio: ["ignore", process.stderr, process.stderr] };

/** These tools run for seconds, and optimising them would take several times as long as building Sluice does. */
const UNOPTIMISED = [
  "--debug",
  ...["debug=false", "debug-assertions=false"].flatMap((setting) => ["--config", `profile.dev.${setting}`]),
];

/** @param {string} prefix @param {string[]} packages */
export function viaConda(prefix, packages) {
  if (!findOnPath("micromamba")) return;
  announce(`installing ${packages.join(" ")} from conda-forge into ${prefix}`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  outputOf("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages], SHOWING_PROGRESS);
}

/** @param {string} prefix @param {string} crate @param {string} version @param {string[]} flags */
export function viaCargo(prefix, crate, version, ...flags) {
  announce(`building ${crate} ${version} into ${prefix} (once; it takes a minute or two)`);
  const args = ["install", crate, "--version", version, "--root", prefix, ...UNOPTIMISED, ...flags];
  outputOf("cargo", args, SHOWING_PROGRESS);
}
