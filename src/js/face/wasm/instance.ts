// An exception that unwinds through Rust runs no destructors, so it leaves that wasm instance in an unknown state. It
// may be a panic, the end of the app's stack, or a browser method that throws. The instance is then never entered again.

import { SluiceError, messageOf } from "../errors.js";
import type { Wasm } from "./load.js";

/** Chromium has address space for only about a hundred wasm memories, so beyond this many, runtimes share. */
const MAX_INSTANCES = 16;

export interface InstanceUser {
  /** Called soon after the instance has failed. */
  noticeFailure(): void;
}

export class Instance {
  /** The instances that work, whether in use or not. */
  static all: Instance[] = [];

  readonly glue: ReturnType<Wasm["newGlue"]>;
  readonly memory: WebAssembly.Memory;
  /** The first thing that went wrong. It is set by plain assignment, which works even with no stack left. */
  fault: { thrown: unknown } | { panic: string } | undefined;
  /** After a fault, what must not be freed: the collector would run Rust's destructors on a broken heap. */
  readonly wreckage: object[] = [];
  readonly #wasm: Wasm;
  readonly #users = new Set<WeakRef<InstanceUser>>();

  /** Prefers an instance that no other runtime is using, so that a failure ends only one runtime. */
  static lend(wasm: Wasm, user: WeakRef<InstanceUser>): Instance {
    Instance.all = Instance.all.filter((instance) => !instance.fault);
    const instances = Instance.all.filter((instance) => instance.#wasm === wasm);
    let [chosen] = instances.sort((a, b) => a.#countUsers() - b.#countUsers());
    if (!chosen || (chosen.#countUsers() > 0 && instances.length < MAX_INSTANCES)) {
      Instance.all.push((chosen = new Instance(wasm)));
    }
    chosen.#users.add(user);
    return chosen;
  }

  constructor(wasm: Wasm) {
    const { module, newGlue } = (this.#wasm = wasm);
    // A promise, unlike `queueMicrotask`, is left alone by a test runner's fake timers.
    this.glue = newGlue((task) => void Promise.resolve().then(() => this.runInBackground(task)));
    this.memory = this.glue.initSync({ module }).memory;
    this.glue.onPanic((panic: string) => (this.fault ??= { panic }));
  }

  #countUsers(): number {
    for (const user of this.#users) if (!user.deref()) this.#users.delete(user);
    return this.#users.size;
  }

  giveBack(user: WeakRef<InstanceUser>): void {
    this.#users.delete(user);
  }

  /** For the browser's exceptions that do not unwind through the wasm. There may be no call under way to notice. */
  readonly noteThrown = (thrown: unknown): void => {
    this.fault ??= { thrown };
    void this.fail();
  };

  /** Runs `work`, which does nothing but call the wasm. */
  enter<T>(work: () => T): T {
    try {
      if (!this.fault) return work();
    } catch (thrown) {
      this.fault ??= { thrown };
    }
    throw this.fail();
  }

  /** For work that has no caller to throw at. The users hear of a failure all the same. */
  runInBackground(task: () => void): void {
    try {
      if (!this.fault) task();
    } catch (thrown) {
      this.fault ??= { thrown };
    }
    if (this.fault) this.#tellUsers();
  }

  /** The error for the call that met the fault. The users are told from a fresh stack, as this one may be full. */
  fail(): SluiceError {
    void Promise.resolve().then(() => this.#tellUsers());
    return this.error();
  }

  #tellUsers(): void {
    for (const user of this.#users) user.deref()?.noticeFailure();
  }

  error(): SluiceError {
    const advice = "Its buffers are gone, and `recover()` starts it again";
    if (this.fault && "panic" in this.fault) {
      return new SluiceError("internal", `a fault in Sluice stopped the runtime: ${this.fault.panic}. ${advice}`);
    }
    const cause = this.fault?.thrown;
    return new SluiceError("device-lost", `an exception stopped the runtime: ${messageOf(cause)}. ${advice}`, [], {
      cause,
    });
  }
}
