// Counts what is opened and not closed, by wrapping the platform. For good, so only in a worker of its own.

/** @param {any} owner @param {string} name @param {(result: any, self: any, args: any[]) => void} observe */
function afterEachCall(owner, name, observe) {
  const original = owner[name];
  owner[name] = function (...args) {
    const result = original.apply(this, args);
    observe(result, this, args);
    return result;
  };
}

export class Ledger {
  /** Everything that a device has made. @type {WeakRef<object>[]} */
  made = [];
  #undestroyed = 0;
  #listeners = 0;
  #timers = new Set();

  constructor() {
    const live = new WeakSet();
    const open = (resource) => live.add(resource) && this.#undestroyed++;
    for (const kind of ["Buffer", "Texture", "QuerySet"]) afterEachCall(GPUDevice.prototype, `create${kind}`, open);
    afterEachCall(GPUAdapter.prototype, "requestDevice", (device) => device.then(open));
    for (const kind of ["Buffer", "Texture", "QuerySet", "Device"]) {
      afterEachCall(
        globalThis[`GPU${kind}`].prototype,
        "destroy",
        (_, self) => live.delete(self) && this.#undestroyed--,
      );
    }
    for (const kind of ["Buffer", "Texture", "BindGroup", "ShaderModule", "ComputePipeline"]) {
      afterEachCall(GPUDevice.prototype, `create${kind}`, (resource) => this.made.push(new WeakRef(resource)));
    }
    afterEachCall(GPUTexture.prototype, "createView", (view) => this.made.push(new WeakRef(view)));

    afterEachCall(EventTarget.prototype, "addEventListener", () => this.#listeners++);
    afterEachCall(EventTarget.prototype, "removeEventListener", () => this.#listeners--);

    const { setTimeout } = globalThis;
    globalThis.setTimeout = (callback, ms) => {
      const timer = setTimeout(() => this.#timers.delete(timer) && callback(), ms);
      this.#timers.add(timer);
      return timer;
    };
    afterEachCall(globalThis, "setInterval", (timer) => this.#timers.add(timer));
    for (const name of ["clearTimeout", "clearInterval"]) {
      afterEachCall(globalThis, name, (_, __, [timer]) => this.#timers.delete(timer));
    }
  }

  get open() {
    return { resources: this.#undestroyed, listeners: this.#listeners, timers: this.#timers.size };
  }
}
