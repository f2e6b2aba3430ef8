import { buildPackage } from "./package.js";
import { checkSize } from "./size.js";
import { buildWasm } from "./wasm.js";

/** Sets up the tools and builds what is out of date. `quick` leaves out LTO, wasm-opt and the size check. */
export async function build({ quick = false } = {}) {
  await buildWasm({ quick });
  await buildPackage();
  if (!quick) await checkSize();
}
