// The two classes through which wasm-bindgen's glue passes strings. It would take them from the global scope, but Jest's
// jsdom environment has neither. The library uses the host's own where they exist, so browsers lose no speed.

import { utf8fromStringLoose, utf8toStringLoose } from "@exodus/bytes/utf8.js";

export class TextDecoder {
  decode(bytes: Uint8Array = new Uint8Array()): string {
    return utf8toStringLoose(bytes);
  }
}

export class TextEncoder {
  encode(text: string): Uint8Array {
    // Asked for a Uint8Array, the library throws under Vitest with jsdom, which replaces that class.
    return new Uint8Array(utf8fromStringLoose(text, "arraybuffer"));
  }
}
