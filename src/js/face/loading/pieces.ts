import { SluiceError, messageOf } from "../errors.js";
import { U8, newArray } from "../values/arrays.js";
import type { Source } from "./source.js";

/** Chunks that are always ready would otherwise keep the page from its other tasks. */
const MOST_MS_WITHOUT_PAUSE = 8;
const NO_BYTES = new Uint8Array();

type OnProgress = (bytes: number, total: number) => void;

/** Cuts and joins a source's chunks into the pieces that the wasm asks for, through `src/js/load.rs`. */
export class Pieces {
  /** Resolves with the reason if the load is stopped, and in any case at its end, which frees what waits for it. */
  readonly stopped: Promise<unknown>;
  #announceStop!: (reason: unknown) => void;
  #stop: { reason: unknown } | undefined;
  readonly #source: Source;
  readonly #onProgress: OnProgress | undefined;
  /** What the length in bytes must be, where that is known. */
  readonly #exactBytes: number | undefined;

  #chunk: Uint8Array = NO_BYTES;
  /** The chunk's length when it arrived, and how much of it has been taken. */
  #chunkLength = 0;
  #taken = 0;
  #hasEnded = false;
  /** Where small chunks are joined. It serves piece after piece. */
  #joined: Uint8Array | undefined;
  #bytes = 0;
  #hasReportedAll = false;
  #lastPause = -Infinity;

  constructor(source: Source, exactBytes: number | undefined, onProgress: OnProgress | undefined) {
    this.#source = source;
    this.#exactBytes = exactBytes;
    this.#onProgress = onProgress;
    this.stopped = new Promise((resolve) => (this.#announceStop = resolve));
  }

  /** Cancels the source. Only the first call counts. */
  stop(reason: unknown): void {
    if (this.#stop) return;
    this.#stop = { reason };
    this.#announceStop(reason);
    this.#source.cancel(reason);
  }

  end(): void {
    this.#announceStop(undefined);
  }

  /** Exactly `wanted` bytes, fewer in the last piece, and then undefined. They are valid until the next call. */
  async next(wanted: number): Promise<Uint8Array | undefined> {
    let filled = 0;
    while (filled < wanted && !this.#hasEnded) {
      if (performance.now() - this.#lastPause > MOST_MS_WITHOUT_PAUSE) await this.#pause();
      this.#check();
      if (this.#taken === this.#chunkLength) await this.#readChunk();
      const part = this.#take(wanted - filled);
      const isWhole = part.length === wanted;
      if (!isWhole) (this.#joined ??= newArray(U8, wanted) as Uint8Array).set(part, filled);
      filled += part.length;
      this.#report(part.length);
      if (isWhole) return part;
    }
    if (filled > 0) return this.#joined?.subarray(0, filled);
    this.#reportEnd();
  }

  /** Yields by a message, since timers are slow to fire, and may be a test runner's fakes. jsdom has no channels. */
  async #pause(): Promise<void> {
    if (typeof MessageChannel !== "undefined") {
      const { port1, port2 } = new MessageChannel();
      await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(null)));
      port1.close();
    }
    this.#lastPause = performance.now();
  }

  /**
   * Throws if the load was stopped, or the chunk has lost its memory. That also vouches for the piece before, which was
   * a view of the chunk while the wasm copied it.
   */
  #check(): void {
    if (this.#stop) throw this.#stop.reason;
    // In Node 20, optimised code may still see the old length of a detached array, but not that of its buffer.
    if (this.#chunk.length !== this.#chunkLength || this.#chunk.buffer.byteLength < this.#chunkLength) {
      throw new SluiceError("invalid-argument", "source: the array was detached or resized while it was loading");
    }
  }

  async #readChunk(): Promise<void> {
    let chunk;
    try {
      chunk = await this.#source.read();
    } catch (thrown) {
      throw thrown instanceof SluiceError ? thrown : causedBy(thrown, "source: it could not be read");
    }
    this.#hasEnded = chunk === undefined;
    this.#chunk = chunk ?? NO_BYTES;
    this.#chunkLength = this.#chunk.length;
    this.#taken = 0;
    this.#check();
  }

  #take(most: number): Uint8Array {
    const part = this.#chunk.subarray(this.#taken, this.#taken + most);
    this.#taken += part.length;
    return part;
  }

  /** The total is 0 while it is unknown, as a `ProgressEvent`'s is. */
  #report(newBytes: number): void {
    this.#bytes += newBytes;
    if (newBytes === 0 || this.#bytes > (this.#exactBytes ?? Infinity)) return;
    const total = this.#exactBytes ?? this.#source.hint ?? 0;
    this.#tell(this.#bytes <= total ? total : 0);
  }

  #reportEnd(): void {
    if (!this.#hasReportedAll && this.#bytes === (this.#exactBytes ?? this.#bytes)) this.#tell(this.#bytes);
  }

  #tell(total: number): void {
    this.#hasReportedAll = this.#bytes === total;
    try {
      this.#onProgress?.call(undefined, this.#bytes, total);
    } catch (thrown) {
      throw causedBy(thrown, "onProgress threw");
    }
  }
}

function causedBy(cause: unknown, what: string): SluiceError {
  return new SluiceError("invalid-argument", `${what}: ${messageOf(cause)}`, [], { cause });
}
