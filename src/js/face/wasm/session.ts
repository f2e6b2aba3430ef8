import { Collector } from "../buffers/collector.js";
import type { SliceTokens } from "../buffers/handle.js";
import { SluiceError } from "../errors.js";
import type { Printer } from "../runtime/backend.js";
import type { RuntimeStats, StandIn } from "../types/api.js";
import { AppObjects } from "../values/app-objects.js";
import { Chore, Chores } from "./chores.js";
import type { InstanceUser } from "./instance.js";
import { type Export, Link } from "./link.js";
import type { Wasm } from "./load.js";

/** @internal One runtime's hold on the wasm, shared by its buffers, kernels and tunables. */
export class Session implements InstanceUser {
  readonly collector: Collector = new Collector(this);
  readonly chores: Chores = new Chores(
    (chore) => this.#do(chore),
    () => this.callIfUsable((core) => core.endTurn()),
  );
  standIns: ReadonlyMap<string, StandIn | undefined> = new Map();
  /** Stores the changes to the tuning cache. Never rejects. */
  storeTuning: () => Promise<void> = async () => {};
  /** Told when the wasm instance has failed. */
  onFailure: (error: SluiceError) => void = () => {};
  /** How many rehearsals are under way. */
  rehearsals = 0;
  /** How many calls of a tunable's `run` are under way. */
  tunableRuns = 0;
  /** How many bodies of `capture` are under way. */
  captures = 0;
  /** The current device. Only the WebGPU backend has one. */
  device: GPUDevice | undefined;
  /** Ids mean something only in the wasm instance that gave them out. This counts the instances that have failed. */
  generation = 0;
  appObjects: AppObjects = new AppObjects();
  /** Gets what kernels print on the CPU backend. */
  readonly print: Printer | undefined;
  readonly #wasm: Wasm;
  /** Undefined after a failure, until a new one has opened, and after disposal. */
  #link: Link | undefined;
  #isClosed = false;
  #failure = "";
  /** What `stats` gives when there is no wasm to ask. It is JSON, so that each caller gets a copy. */
  #lastStats = "{}";
  readonly #waiting = new Set<(error: SluiceError) => void>();
  /** The link whose core is being opened. */
  #opening: Link | undefined;

  constructor(wasm: Wasm, print?: Printer) {
    this.#wasm = wasm;
    this.print = print;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Whether the runtime has lost its wasm instance, and has no other yet. */
  get hasFailed(): boolean {
    return !this.#isClosed && (!this.#link || this.#link.instance.fault !== undefined);
  }

  /** Takes a wasm instance. `openCore` makes the runtime in it. */
  async open(openCore: (link: Link) => Promise<Link["core"]>): Promise<void> {
    const link = (this.#opening = new Link(this, this.#wasm));
    try {
      link.core = await openCore(link);
      this.checkNotClosed();
    } catch (error) {
      link.close();
      throw error;
    } finally {
      this.#opening = undefined;
    }
    this.#link = link;
    this.#lastStats = JSON.stringify(this.stats());
  }

  /** Throws if the runtime is disposed. Unlike `checkAlive`, it passes with a lost device. */
  checkNotClosed(): void {
    if (this.#isClosed) throw disposedError();
  }

  get link(): Link {
    const link = this.#link;
    if (link && !link.instance.fault) return link;
    this.checkNotClosed();
    this.noticeFailure();
    throw new SluiceError("device-lost", this.#failure);
  }

  /** Calls an export, with the app's `values` in the channel, and throws what it refuses with. */
  call<T>(target: Export<T>, values?: readonly unknown[]): T {
    return values ? this.link.call(target, values) : this.link.enter(target);
  }

  /** For an export that gives buffers. `given`, if there is one, collects the `DeviceBuffer`s among the values. */
  callForBuffers(target: Export<number>, values: readonly unknown[], given?: object[]): SliceTokens[] {
    const { link } = this;
    return link.host.buffers.slice(0, link.call(target, values, given));
  }

  /** For what must never throw, whatever has become of the runtime. The export must refuse nothing. */
  callIfUsable<T>(target: Export<T>, values?: readonly unknown[]): T | undefined {
    const link = this.#link;
    try {
      return link && !link.instance.fault ? this.call(target, values) : undefined;
    } catch (error) {
      if (!link?.instance.fault) throw error;
    }
  }

  /** Throws unless the device works. */
  checkAlive(): void {
    this.call((core) => core.checkAlive());
  }

  stats(): RuntimeStats {
    return this.callIfUsable((core) => core.stats()) ?? JSON.parse(this.#lastStats);
  }

  #do(chore: Chore): void {
    if (chore === Chore.StoreTuning) void this.storeTuning();
    else this.callIfUsable((core) => (chore === Chore.Flush ? core.flushLater() : core.age()));
  }

  /** Starts work that must settle even if the device never answers, the wasm fails, or the signal aborts it. */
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

  noticeFailure(): void {
    if (this.#opening?.instance.fault) return this.rejectWaiting(this.#opening.instance.error());
    const link = this.#link;
    if (!link?.instance.fault) return;
    // Every step can be repeated until the link is let go, since the stack may run out at any of them.
    const error = link.instance.error();
    this.#failure = error.message;
    this.appObjects = new AppObjects();
    this.chores.cancelAll();
    this.rejectWaiting(error);
    this.onFailure(error);
    link.close();
    this.#link = undefined;
    this.generation++;
  }

  close(): void {
    void this.storeTuning();
    this.callIfUsable((core) => core.dispose());
    this.#lastStats = JSON.stringify(this.stats());
    this.#link?.close();
    this.#link = undefined;
    this.#isClosed = true;
    this.chores.cancelAll();
    this.rejectWaiting(disposedError());
  }
}

function disposedError(): SluiceError {
  return new SluiceError("disposed", "the runtime is disposed");
}
