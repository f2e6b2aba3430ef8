import { buildPackage } from "./package.js";
import { buildWasm } from "./wasm.js";

/** Sets up the tools and builds what is out of date. `quick` leaves out LTO and wasm-opt, and keeps function names. */
export async function build({ quick = false } = {}) {
  await buildWasm({ quick });
  await buildPackage();
}
