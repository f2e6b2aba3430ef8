import { Tag } from "./encode.js";
import { Handle } from "./handle.js";
import { wasmMemory } from "./load.js";
import type { Session } from "./session.js";

const CAPACITY = 512;

type Fields = Record<string, unknown>;

export const isCount = (count: unknown): count is number => typeof count === "number" && count >>> 0 === count;

function fieldCount(value: object): number {
  let count = 0;
  // Object.keys would allocate.
  for (const _ in value) count++;
  return count;
}

/** Writes the usual launch straight into wasm memory, for `src/runtime/quick.rs`. */
export class QuickLauncher {
  readonly #session: Session;
  #tokens: Float64Array = new Float64Array();
  /** Shows whether a getter has launched something itself, and so overwritten the tokens. */
  #attempts = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  /** `names` are those of the kernel's bindings. Returns false, with nothing done, if the launch is not a usual one. */
  launch(kernel: number, names: readonly string[], args: object, grid: Fields): boolean {
    if (fieldCount(args) !== names.length || fieldCount(grid) !== 1) return false;
    const session = this.#session;
    const attempt = ++this.#attempts;
    // A view is empty once wasm memory has grown.
    if (this.#tokens.length === 0) {
      const address = session.core.quickTokens(CAPACITY);
      this.#tokens = new Float64Array(wasmMemory.buffer, address, CAPACITY);
    }
    const tokens = this.#tokens;
    const { threads } = grid;
    const size = threads ?? grid.workgroups;
    let x = size;
    let y: unknown = 1;
    let z: unknown = 1;
    if (Array.isArray(size) && size.length <= 3) [x, y = 1, z = 1] = size;
    if (!isCount(x) || !isCount(y) || !isCount(z)) return false;

    // This throws once the runtime is disposed, when the tokens' memory may be another's.
    const core = session.core;
    let at = 0;
    for (const name of names) {
      const value = (args as Fields)[name];
      const handle = typeof value === "object" && value !== null ? Handle.of(value) : undefined;
      if (at + 5 > CAPACITY) return false;
      if (handle?.session === session) {
        tokens[at++] = Tag.Buffer;
        tokens[at++] = handle.id;
        tokens[at++] = handle.dtype;
        tokens[at++] = handle.offset;
        tokens[at++] = handle.length;
      } else if (typeof value === "number") {
        tokens[at++] = Tag.Number;
        tokens[at++] = value;
      } else {
        const [plain, objects] = session.encode(value);
        if (objects.length > 0 || at + plain.length > tokens.length) return false;
        for (const token of plain) tokens[at++] = token;
      }
    }
    const isIntact = attempt === this.#attempts && tokens.length > 0;
    return isIntact && core.launchQuickly(kernel, x, y, z, size === threads);
  }
}
