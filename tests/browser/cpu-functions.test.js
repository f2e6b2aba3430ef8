// Every operator and built-in function. WGSL allows a float function a range of results, so the CPU backend and the
// device agree when both lie in that range. For integers and booleans the range is one value.
import { IS_FIREFOX } from "./cpu/compare.js";
import { blends, exponentials, trigonometry } from "./cpu/functions/approximations.js";
import { ATOMICS } from "./cpu/functions/atomics.js";
import { BITCASTS, CONVERSIONS, HALF_BITCASTS } from "./cpu/functions/conversions.js";
import { exactFunctions, floatOperators, frexp } from "./cpu/functions/floats.js";
import { geometry } from "./cpu/functions/geometry.js";
import { integerFunctions, integerOperators } from "./cpu/functions/integers.js";
import { FLOATS } from "./cpu/functions/intervals.js";
import { BOOLEANS, selections } from "./cpu/functions/logic.js";
import { matrices } from "./cpu/functions/matrices.js";
import { PACKING } from "./cpu/functions/packing.js";
import { itAgrees } from "./cpu/functions/run.js";
import { itMatches } from "./cpu/programs.js";
import { SCALARS } from "./cpu/scalars.js";

describe("the CPU backend's functions agree with the device's", () => {
  for (const T of ["i32", "u32"]) {
    itAgrees(`${T} operators`, integerOperators(T));
    itAgrees(`${T} functions`, integerFunctions(T));
  }
  for (const F of Object.values(FLOATS)) {
    itAgrees(`${F.name} operators`, floatOperators(F));
    itAgrees(`${F.name} rounding and splitting`, exactFunctions(F));
    itAgrees(`${F.name} trigonometry`, trigonometry(F));
    itAgrees(`${F.name} exponentials`, exponentials(F));
    itAgrees(`${F.name} blends`, blends(F));
    itAgrees(`${F.name} geometry`, geometry(F));
    itAgrees(`${F.name} matrices`, matrices(F));
  }
  itAgrees("booleans", BOOLEANS);
  itAgrees("selection, swizzles and constructors", Object.keys(SCALARS).map(selections));
  itAgrees("conversions", CONVERSIONS);
  itAgrees("bitcasts", BITCASTS);
  // Firefox's compiler has no bitcast that changes the number of components, and gives an f16 an exponent of 16 bits.
  itAgrees("bitcasts of f16", HALF_BITCASTS, { compilesOnDevice: !IS_FIREFOX });
  itAgrees("frexp of f16", frexp(FLOATS.f16), { compilesOnDevice: !IS_FIREFOX });
  itAgrees("frexp of f32", frexp(FLOATS.f32));
  itAgrees("packing", PACKING);
  ATOMICS.forEach(itMatches);
});
