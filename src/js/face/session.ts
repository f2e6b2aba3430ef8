import type { Core, Method, Wait } from "#wasm";
import { Collector } from "./collector.js";
import { type Encoded, type Recipient, encode } from "./encode.js";
import { type Diagnostic, SluiceError, type SluiceErrorCode } from "./errors.js";
import { QuickLauncher } from "./quick.js";
import type { RuntimeStats, StandIn } from "./types.js";

/** As `Chore` in the Rust. */
const enum Chore {
  Flush,
  Age,
  StoreTuning,
}

const AGEING_MS = 5000;
const MAX_INTERNED_NAMES = 4096;
const MAX_INTERNED_LENGTH = 128;

/** What the wasm calls. It is held from wasm, where the collector cannot see, so it must not hold the session. */
export class Host {
  readonly #session: WeakRef<Session>;

  constructor(session: Session) {
    this.#session = new WeakRef(session);
  }

  error(code: SluiceErrorCode, message: string, diagnostics: Diagnostic[]): SluiceError {
    return new SluiceError(code, message, diagnostics);
  }

  ask(chore: Chore): void {
    this.#session.deref()?.schedule(chore);
  }
}

/** @internal One runtime's hold on the wasm, shared by its buffers, kernels and tunables. */
export class Session implements Recipient {
  readonly collector: Collector = new Collector((id) => this.#core?.collect(id));
  readonly quick: QuickLauncher = new QuickLauncher(this);
  standIns: ReadonlyMap<string, StandIn | undefined> = new Map();
  /** Stores the changes to the tuning cache. Never rejects. */
  storeTuning: () => Promise<void> = async () => {};
  /** How many rehearsals are under way. */
  rehearsals = 0;
  #core: Core | undefined;
  /** As JSON, so that each caller gets a copy. */
  #lastStats = "{}";
  readonly #names = new Map<string, number>();
  readonly #objectIds = new WeakMap<object, number>();
  #lastObjectId = 0;
  readonly #timers = new Map<Chore, ReturnType<typeof setTimeout>>();
  readonly #waiting = new Set<(error: SluiceError) => void>();

  open(core: Core): void {
    this.#core = core;
  }

  get core(): Core {
    if (!this.#core) throw disposedError();
    return this.#core;
  }

  /** For what must not throw once the runtime is disposed. */
  get coreIfOpen(): Core | undefined {
    return this.#core;
  }

  encode(...values: unknown[]): Encoded {
    return encode(this, values);
  }

  /** See `src/js/calls.rs`. */
  call<T = void>(method: Method, values: readonly unknown[] = [], subject?: unknown, callback?: unknown): T {
    const { core } = this;
    const [tokens, objects] = encode(this, values);
    return core.call(method, tokens, objects, subject, callback);
  }

  callIfOpen<T = void>(method: Method, values?: readonly unknown[]): T | undefined {
    return this.#core && this.call<T>(method, values);
  }

  /** It may throw, and its promise may never settle: see `wait`. */
  start<T = void>(wait: Wait, values: readonly unknown[] = [], subject?: unknown, callback?: unknown): Promise<T> {
    return this.core.start(wait, ...encode(this, values), subject, callback);
  }

  nameId(name: string, isField: boolean): number {
    const id = this.#names.get(name);
    if (id) return id;
    // Labels may never repeat, so they get only part of the table.
    const room = isField ? MAX_INTERNED_NAMES : MAX_INTERNED_NAMES / 8;
    if (!this.#core || this.#names.size >= room || name.length > MAX_INTERNED_LENGTH) return 0;
    this.#core.intern(name);
    return this.#names.set(name, this.#names.size + 1).size;
  }

  objectId(object: object): number {
    if (!this.#objectIds.has(object)) this.#objectIds.set(object, ++this.#lastObjectId);
    return this.#objectIds.get(object) ?? 0;
  }

  stats(): RuntimeStats {
    return this.callIfOpen<RuntimeStats>("stats") ?? JSON.parse(this.#lastStats);
  }

  schedule(chore: Chore): void {
    if (!this.#core || this.#timers.has(chore)) return;
    const timer = chore === Chore.Age ? Session.#ageLater(new WeakRef(this)) : setTimeout(() => this.#do(chore), 0);
    this.#timers.set(chore, timer);
  }

  /** Ageing is no reason for Node, or for a runtime that the app has forgotten, to stay alive. */
  static #ageLater(reference: WeakRef<Session>): ReturnType<typeof setTimeout> {
    const timer = setTimeout(() => {
      const session = reference.deref();
      if (session) session.#do(Chore.Age);
    }, AGEING_MS);
    (timer as { unref?(): void }).unref?.();
    return timer;
  }

  #do(chore: Chore): void {
    this.#timers.delete(chore);
    if (chore === Chore.Flush) this.#core?.flushLater();
    else if (chore === Chore.Age) this.#core?.age();
    else void this.storeTuning();
  }

  /** Starts work that must settle even if the device never answers, or the signal aborts it. */
  wait<T>(start: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      signal?.throwIfAborted();
      const work = start();
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      this.#waiting.add(reject);
      void work.then(resolve, reject).then(() => {
        this.#waiting.delete(reject);
        signal?.removeEventListener("abort", abort);
      });
    });
  }

  rejectWaiting(error: SluiceError): void {
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }

  close(): void {
    const { core } = this;
    void this.storeTuning();
    core.dispose();
    this.#lastStats = JSON.stringify(this.stats());
    this.#core = undefined;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.rejectWaiting(disposedError());
    // This may be a callback, with a call on the core still under way below it.
    void Promise.resolve().then(() => core.free());
  }
}

export function disposedError(): SluiceError {
  return new SluiceError("disposed", "the runtime is disposed");
}
