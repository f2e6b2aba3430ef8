// A script may end in `main();` with no `await`. It has only finished once it waits for no timer and no call of Sluice.

import { DeviceBuffer, DeviceTexture, type Runtime } from "sluice-gpu";

const WAITING_METHODS = ["read", "compile", "sync", "throttle", "load", "rehearse", "trace", "tune", "recover"];
const ANY_KERNEL = "@compute @workgroup_size(1) fn main() {}";

export class Waits {
  /** What each call that rejected gave, with an error whose stack says where the script made that call. */
  readonly rejections = new Map<unknown, Error>();
  readonly #promises = new Set<Promise<unknown>>();
  readonly #timers = new Map<number, () => void>();

  /** The script gets these in place of the global ones, which Sluice uses for chores that nobody waits for. */
  readonly timerFunctions = {
    setTimeout: this.#counted(setTimeout, { repeats: false }),
    setInterval: this.#counted(setInterval, { repeats: true }),
    clearTimeout: (id: number) => this.#endTimer(id),
    clearInterval: (id: number) => this.#endTimer(id),
  };

  watch(gpu: Runtime): void {
    const prototypes = [gpu, gpu.module(ANY_KERNEL), gpu.kernel(ANY_KERNEL)].map(Object.getPrototypeOf);
    for (const owner of [...prototypes, DeviceBuffer.prototype, DeviceTexture.prototype]) this.#watchMethods(owner);
    const tunable = gpu.tunable.bind(gpu);
    gpu.tunable = (definition) => this.#watchMethods(tunable(definition));
  }

  /** Resolves once a whole task has passed with nothing to wait for. */
  async over(): Promise<void> {
    do {
      await Promise.all(this.#promises);
      await new Promise((resolve) => setTimeout(resolve));
    } while (this.#promises.size > 0);
  }

  #watchMethods<Owner extends object>(owner: Owner): Owner {
    const watched = (promise: Promise<unknown>) => this.#watched(promise);
    for (const name of WAITING_METHODS.filter((name) => name in owner)) {
      const method = Reflect.get(owner, name) as (...args: unknown[]) => Promise<unknown>;
      Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
        return watched(method.apply(this, args));
      });
    }
    return owner;
  }

  /** The script gets a new promise, so that a rejection which it ignores is still reported as unhandled. */
  #watched(promise: Promise<unknown>): Promise<unknown> {
    const call = new Error();
    this.#add(promise.catch((error: unknown) => this.rejections.set(error, call)));
    return promise.then();
  }

  #add(promise: Promise<unknown>): void {
    this.#promises.add(promise);
    void promise.then(() => this.#promises.delete(promise));
  }

  #counted(start: (callback: () => void, ms?: number) => number, { repeats }: { repeats: boolean }) {
    return (callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]): number => {
      const id = start(() => {
        if (!repeats) this.#endTimer(id);
        callback(...args);
      }, ms);
      this.#add(new Promise<void>((resolve) => this.#timers.set(id, resolve)));
      return id;
    };
  }

  #endTimer(id: number): void {
    clearTimeout(id);
    this.#timers.get(id)?.();
    this.#timers.delete(id);
  }
}
