// The functions that a script shows its results with.

import { describe, isList } from "./describe.ts";
import { LONGEST_SIDE, MOST_OUTPUTS, type Output, fitsImage, shortened } from "./messages.ts";
import { plotOf } from "./points.ts";

export interface ShowFunctions {
  print(...values: unknown[]): void;
  plot(values: unknown): void;
  image(pixels: unknown, width: number, height: number): void;
}

export function showFunctions(post: (output: Output) => void): ShowFunctions {
  let sent = 0;
  function send(output: Output): void {
    if (++sent > MOST_OUTPUTS) throw new RangeError(`a run may show at most ${MOST_OUTPUTS} results`);
    post(output);
  }
  return {
    print(...values) {
      send({ kind: "print", text: shortened(values.map((value) => describe(value)).join(" ")) });
    },
    plot(values) {
      if (!isList(values)) throw new TypeError("plot takes an array of numbers, such as `await buffer.read()`");
      send(plotOf(Float64Array.from(values, Number)));
    },
    image(data, width, height) {
      // The bytes of floats would make a picture too, but a meaningless one.
      if (!ArrayBuffer.isView(data) || data.constructor.name.startsWith("Float")) {
        throw new TypeError("image takes a typed array of RGBA bytes, or of u32 as pack4x8unorm makes them");
      }
      const pixels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.byteLength).slice();
      if (!fitsImage(pixels, width, height)) {
        throw new RangeError(`image(pixels, width, height) takes 4 bytes a pixel, and sides up to ${LONGEST_SIDE}`);
      }
      send({ kind: "image", pixels, width, height });
    },
  };
}
