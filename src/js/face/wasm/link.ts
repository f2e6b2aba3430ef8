import type { Core } from "#wasm";
import { Encoder } from "../values/encode.js";
import { Channel } from "./channel.js";
import { Host } from "./host.js";
import { Instance, type InstanceUser } from "./instance.js";
import type { Wasm } from "./load.js";
import type { Session } from "./session.js";

/** Calls one export, and does nothing else that may throw. `at` is where the tokens of the call's values begin. */
export type Export<T> = (core: Core, at: number) => T;

/** One runtime's place in one wasm instance. A runtime gets a new link only after its instance has failed. */
export class Link {
  readonly instance: Instance;
  readonly host: Host;
  readonly channel: Channel;
  /** Set once `Core.open` has resolved. Until then, exports that take no core are all that can be called. */
  core!: Core;
  readonly #session: Session;
  readonly #user: WeakRef<InstanceUser>;

  constructor(session: Session, wasm: Wasm) {
    this.#session = session;
    this.#user = new WeakRef(session);
    this.instance = Instance.lend(wasm, this.#user);
    this.host = new Host(session);
    this.channel = this.instance.enter(() => new Channel(this.instance));
  }

  /** `buffers`, if given, collects the `DeviceBuffer`s among the values. */
  call<T>(target: Export<T>, values: readonly unknown[], buffers?: object[]): T {
    const { channel } = this;
    const at = channel.top;
    const objectCount = channel.objects.length;
    try {
      new Encoder(this.#session, channel, buffers).call(values);
      // A getter may have disposed the runtime.
      this.#session.checkNotClosed();
      return this.enter(target, at);
    } finally {
      channel.top = at;
      channel.tidy(objectCount);
    }
  }

  enter<T>(target: Export<T>, at = 0): T {
    const { instance, host } = this;
    let result: T | undefined;
    try {
      if (!instance.fault) result = target(this.core, at);
    } catch (thrown) {
      instance.fault ??= { thrown };
    }
    const { refusal } = host;
    host.refusal = undefined;
    // The fault may also have come in a call that a callback made.
    if (instance.fault) throw instance.fail();
    if (refusal) throw refusal.error;
    return result as T;
  }

  /** Frees the runtime's wasm memory. That waits for a microtask, as the app may be in a callback from the wasm. */
  close(): void {
    const { instance, core, channel } = this;
    instance.giveBack(this.#user);
    void Promise.resolve().then(() => {
      instance.runInBackground(() => [core, channel.wasm].forEach((object) => object?.free()));
      if (instance.fault) instance.wreckage.push(core, channel.wasm);
    });
  }
}
