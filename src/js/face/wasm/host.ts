import type { SliceTokens } from "../buffers/handle.js";
import { type Diagnostic, SluiceError, type SluiceErrorCode } from "../errors.js";
import type { Chore, Chores } from "./chores.js";

/**
 * What the wasm calls, through `src/js/host.rs`. It is held from wasm, where the collector cannot see, so it must not
 * keep the runtime alive.
 */
export class Host {
  /** What the export that has just returned wants thrown. It is boxed, because an app may throw `undefined`. */
  refusal: { error: unknown } | undefined;
  /** The buffers that the last export gave. It returns how many there are. */
  readonly buffers: SliceTokens[] = [];
  readonly #chores: WeakRef<Chores>;

  constructor(chores: Chores) {
    this.#chores = new WeakRef(chores);
  }

  error(code: SluiceErrorCode, message: string, diagnostics: Diagnostic[]): SluiceError {
    return new SluiceError(code, message, diagnostics);
  }

  refuse(error: unknown): void {
    this.refusal = { error };
  }

  give(place: number, id: number, dtype: number, offset: number, length: number): void {
    this.buffers[place] = [id, dtype, offset, length];
  }

  ask(chore: Chore): void {
    this.#chores.deref()?.schedule(chore);
  }
}
