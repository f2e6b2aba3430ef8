import { type DeviceBuffer, ownerOf } from "../buffers/buffer.js";
import { SluiceError, messageOf, mismatch } from "../errors.js";
import type { LoadOptions } from "../types/api.js";
import { type DType, ELEMENT_BYTES, dtypeCode } from "../values/arrays.js";
import { checkIsFunction, checkIsSignal } from "../values/checks.js";
import { snapshot } from "../values/fields.js";
import type { Session } from "../wasm/session.js";
import { Pieces } from "./pieces.js";
import { sourceOf } from "./source.js";

export async function load<T extends DType>(
  session: Session,
  given: unknown,
  dtype: T,
  givenOptions?: LoadOptions,
): Promise<DeviceBuffer<T>> {
  const code = dtypeCode(dtype);
  const options = snapshot(givenOptions) ?? {};
  if (Object.getPrototypeOf(options) !== Object.prototype) throw mismatch("load", "an object of options", options);
  const { length, signal, onProgress } = options;
  if (signal != null) checkIsSignal(signal);
  if (onProgress != null) checkIsFunction("onProgress", onProgress);

  const source = sourceOf(given);
  const exactBytes = typeof length === "number" ? length * ELEMENT_BYTES[code] : source.size;
  const pieces = new Pieces(source, exactBytes, onProgress);
  const loaded = session.call(
    (core, at) => core.load(at, pieces, source.size, source.hint) as Promise<[id: number, length: number]>,
    [dtype, { ...options, signal: null, onProgress: null }],
  );
  source.open();

  const abort = (): void => pieces.stop(abortError(signal?.reason));
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  try {
    return await session.wait(() => loaded.then(([id, length]) => ownerOf<T>(session, id, code, 0, length)));
  } catch (error) {
    pieces.stop(error);
    throw error;
  } finally {
    pieces.end();
    signal?.removeEventListener("abort", abort);
  }
}

function abortError(cause: unknown): SluiceError {
  return new SluiceError("not-executed", `the load was aborted: ${messageOf(cause)}`, [], { cause });
}
