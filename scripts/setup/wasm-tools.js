// Each function leaves its tool on this process's PATH, and installs it into the user's cache if need be.
import { existsSync, lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { announce, Failure, outputOf, prependToPath } from "../lib/command.js";
import { inCache } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { viaCargo, viaConda } from "./installers.js";

const { versions } = settings;
const cargoBin = join(process.env.CARGO_HOME || join(homedir(), ".cargo"), "bin");

/** The program must have exactly the version of the crate. */
export function setUpWasmBindgen() {
  const version = versions.wasmBindgen;
  const prefix = inCache(`wasm-bindgen-${version}`);
  // The default features add only TLS, which the test runner does not need for a local driver.
  const install = (/** @type {string[]} */ ...flags) =>
    viaCargo(prefix, "wasm-bindgen-cli", version, "--no-default-features", ...flags);
  provide({
    programs: ["wasm-bindgen", "wasm-bindgen-test-runner"],
    isUsable: (program) => outputOf(program, ["--version"])?.split(" ")[1] === version,
    prefix,
    // The newest dependencies may need a later Rust than the machine has, and the locked ones do not.
    installers: [() => install(), () => install("--locked")],
    hint: `Run \`cargo install wasm-bindgen-cli --version ${version}\`.`,
  });
}

/** Only the Rust tests in the browser need it, and any version runs them. */
export function setUpWasmPack() {
  const version = versions.wasmPack;
  const prefix = inCache(`wasm-pack-${version}`);
  provide({
    programs: ["wasm-pack"],
    isUsable: (program) => outputOf(program, ["--version"]) !== undefined,
    prefix,
    installers: [() => viaConda(prefix, [`wasm-pack=${version}`]), () => viaCargo(prefix, "wasm-pack", version)],
    hint: `Run \`cargo install wasm-pack --version ${version}\`.`,
  });
}

/**
 * Tries what is on PATH, then an earlier install, then each installer in turn.
 * @param {object} tool
 * @param {string[]} tool.programs the first is the one that is checked
 * @param {(program: string) => boolean} tool.isUsable
 * @param {string} tool.prefix @param {(() => void)[]} tool.installers @param {string} tool.hint
 */
function provide({ programs, isUsable, prefix, installers, hint }) {
  const [program] = programs;
  if (isUsable(program)) return;

  const bin = join(prefix, "bin");
  const isInstalled = () => isUsable(join(bin, program));
  for (const install of installers) if (!isInstalled()) install();
  if (!isInstalled()) throw new Failure(`${program} is missing, and could not be installed. ${hint}`);

  linkIntoCargoBin(bin, programs);
  if (!isUsable(program)) prependToPath(bin);
}

/**
 * A plain `wasm-pack test` runs none of these scripts, and looks for its tools on PATH, where rustup has put Cargo's
 * `bin` folder. Programs that the user has installed there are left alone.
 * @param {string} bin @param {string[]} programs
 */
function linkIntoCargoBin(bin, programs) {
  if (!existsSync(cargoBin) || programs.some((program) => isUsersOwn(join(cargoBin, program)))) return;
  for (const program of programs) {
    const [target, link] = [join(bin, program), join(cargoBin, program)];
    try {
      rmSync(link, { force: true });
      symlinkSync(target, link);
      announce(`linked ${link} to ${target}`);
    } catch (error) {
      announce(`could not link ${link} (${error.code}); for a plain wasm-pack command, add ${bin} to PATH`);
    }
  }
}

/** Whether something is there, other than a link from an earlier set-up. @param {string} path */
function isUsersOwn(path) {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  return entry !== undefined && !(entry.isSymbolicLink() && readlinkSync(path).startsWith(inCache() + sep));
}
