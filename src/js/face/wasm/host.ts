import type { SliceTokens } from "../buffers/handle.js";
import { type Diagnostic, SluiceError, type SluiceErrorCode } from "../errors.js";
import type { FaultPlace, KernelFault } from "../types/faults.js";
import type { Chore } from "./chores.js";
import type { Session } from "./session.js";

/**
 * What the wasm calls, through `src/js/host.rs`. It is held from wasm, where the collector cannot see, so it must not
 * keep the runtime alive.
 */
export class Host {
  /** What the export that has just returned wants thrown. It is boxed, because an app may throw `undefined`. */
  refusal: { error: unknown } | undefined;
  /** The buffers that the last export gave. It returns how many there are. */
  readonly buffers: SliceTokens[] = [];
  readonly #session: WeakRef<Session>;

  constructor(session: Session) {
    this.#session = new WeakRef(session);
  }

  error(code: SluiceErrorCode, message: string, diagnostics: Diagnostic[], faults?: KernelFault[]): SluiceError {
    return new SluiceError(code, message, diagnostics, { faults });
  }

  refuse(error: unknown): void {
    this.refusal = { error };
  }

  give(place: number, id: number, dtype: number, offset: number, length: number): void {
    this.buffers[place] = [id, dtype, offset, length];
  }

  ask(chore: Chore): void {
    this.#session.deref()?.chores.schedule(chore);
  }

  print(text: string, place: FaultPlace): void {
    const print = this.#session.deref()?.print;
    print?.(text, place);
  }
}
