// The kinds of thing that `load` takes, behind one interface.
import { SluiceError, className, mismatch } from "../errors.js";
import { bytesOf } from "../values/arrays.js";

export interface Source {
  /** The length in bytes, where that is certain. */
  size?: number;
  /** A length that may be wrong. */
  hint?: number;
  /** Takes the source over. Until then it is untouched, so a call that is refused changes nothing. */
  open(): void;
  /** The next chunk, of any length, or undefined at the end. */
  read(): Promise<Uint8Array | undefined>;
  /** Never throws. */
  cancel(reason: unknown): void;
}

export function sourceOf(given: unknown): Source {
  const kind = className(given);
  if (kind === "ReadableStream") return streamSource(given as ReadableStream);
  if (kind === "Response") return responseSource(given as Response);
  if (kind === "Blob" || kind === "File") return blobSource(given as Blob);
  if (ArrayBuffer.isView(given) || /ArrayBuffer$|^Float16Array$/.test(kind))
    return arraySource(bytesOf("source", given));
  throw mismatch("source", "a typed array, a Blob, a Response or a ReadableStream", given);
}

function arraySource(bytes: Uint8Array): Source {
  const chunks = [bytes];
  return { size: bytes.length, open() {}, read: async () => chunks.pop(), cancel() {} };
}

function blobSource(blob: Blob): Source {
  if (typeof blob.stream !== "function") throw mismatch("source", "a Blob that has the method `stream`", blob);
  return { ...streamSource(blob.stream()), size: blob.size };
}

function responseSource({ ok, status, url, body, bodyUsed, headers }: Response): Source {
  if (bodyUsed) throw new SluiceError("invalid-argument", "source: the response's body has already been read");
  const source = body ? streamSource(body) : arraySource(new Uint8Array());
  if (!ok) {
    const message = `source: the response ${url && `from ${url} `}has the status ${status}`;
    return { ...source, size: undefined, read: () => Promise.reject(new SluiceError("invalid-argument", message)) };
  }
  // Content-Length counts compressed bytes. Across origins, the header that would say so is hidden.
  const length = headers.has("Content-Encoding") ? NaN : Number(headers.get("Content-Length"));
  return { ...source, hint: Number.isSafeInteger(length) && length > 0 ? length : undefined };
}

function streamSource(stream: ReadableStream<unknown>): Source {
  if (typeof stream.getReader !== "function") throw mismatch("source", "a body that is a ReadableStream", stream);
  if (stream.locked) throw new SluiceError("invalid-argument", "source: the stream is locked to another reader");
  let reader: ReadableStreamDefaultReader<unknown>;
  return {
    open: () => void (reader = stream.getReader()),
    async read() {
      const { done, value } = await reader.read();
      if (!done) return value instanceof Uint8Array ? value : bytesOf("a chunk of the source", value);
      reader.releaseLock();
    },
    // A stream that has failed or ended refuses to be cancelled, and needs no cancelling.
    cancel: (reason) => void reader.cancel(reason).catch(() => {}),
  };
}
