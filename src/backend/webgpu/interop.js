// What wgpu's browser backend cannot do: adopt an existing device, compile in the background, wrap the app's texture
// views and buffers, and keep bulk data out of wasm memory. wgpu is given a facade of the device, through which it
// can be lent an object in place of the one that it would create.
import { Textures } from "./textures.js";

/** @typedef {{ kind: "memory" | "invalid", message: string }} Failure */
/** @typedef {{ descriptor: GPUComputePipelineDescriptor, pipeline?: GPUComputePipeline }} Compilation */
/** @typedef {Omit<GPUProgrammableStage, "module"> & { label?: string, groups?: GPUBindGroupLayoutEntry[][] }} Recipe */
/** @typedef {{ entry: GPUBindGroupLayoutEntry, resource: any }} Member */
/** @typedef {{ destroy(): void }} Destroyable */
/** @typedef {import("./waiter.js").Waiter} Waiter */

const CREATED_KINDS = ["Buffer", "ShaderModule", "ComputePipeline", "BindGroup", "QuerySet", "CommandEncoder"];

export class Bridge {
  textures = new Textures(this);
  /** @type {GPUDevice} */
  #device;
  /** @type {unknown} */
  #lent;
  /** @type {GPUCommandEncoder | undefined} */
  #encoder;
  /** @type {WeakMap<GPUShaderModule, Promise<GPUCompilationMessage[]>>} */
  #messages = new WeakMap();
  /** @type {Set<Destroyable>} What `abandon` must destroy, because the wasm may no longer be able to. */
  #owned = new Set();
  /** @type {(thrown: unknown) => void} */
  #onThrow;
  /** @type {Waiter} */
  #waiter;
  #openScopes = 0;
  #isAbandoned = false;

  /**
   * @param {GPUDevice} device
   * @param {(thrown: unknown) => void} onThrow Told when one of the browser's methods throws, which ends the runtime.
   * @param {Waiter} waiter
   */
  constructor(device, onThrow, waiter) {
    this.#device = device;
    this.#onThrow = onThrow;
    this.#waiter = waiter;
  }

  /** @returns {GPUDevice} */
  get device() {
    return this.#device;
  }

  /** @returns {Waiter} */
  get waiter() {
    return this.#waiter;
  }

  /** @returns {GPUCommandEncoder} The one that wgpu made last, so that commands can be put among its own. */
  get encoder() {
    return /** @type {GPUCommandEncoder} */ (this.#encoder);
  }

  /**
   * Runs wgpu's `Instance::new`, which reads `navigator.gpu` during that call and keeps it, and panics where there is
   * neither a `Window` nor a worker scope. Both are replaced only during this synchronous call.
   * @param {() => void} createInstance
   */
  withFacade(createInstance) {
    const facade = this.#facade();
    const adapter = { features: facade.features, limits: facade.limits, requestDevice: async () => facade };
    const gpu = { requestAdapter: async () => adapter };
    const restorers = [
      globalThis.navigator ? replace(globalThis.navigator, "gpu", gpu) : replace(globalThis, "navigator", { gpu }),
    ];
    if (!("Window" in globalThis || "WorkerGlobalScope" in globalThis)) {
      restorers.push(replace(globalThis, "Window", {}));
    }
    try {
      createInstance();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /** @returns {Record<string, unknown>} */
  #facade() {
    const device = /** @type {any} */ (this.#device);
    /** @type {Record<string, unknown>} */
    const facade = { features: device.features, limits: device.limits, destroy() {} };
    for (const kind of CREATED_KINDS) {
      facade[`create${kind}`] = (/** @type {unknown} */ descriptor) => {
        const lent = this.#takeLent();
        if (lent) return lent;
        const made = this.watching(() => device[`create${kind}`](descriptor));
        if (kind === "Buffer") this.own(made);
        return kind === "CommandEncoder" ? (this.#encoder = this.#watchedEncoder(made)) : made;
      };
    }
    const { queue } = device;
    facade.queue = {
      submit: (/** @type {unknown} */ commands) => queue.submit(commands),
      writeBuffer: (/** @type {unknown[]} */ ...args) => this.watching(() => queue.writeBuffer(...args)),
    };
    return facade;
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @returns {GPUCommandEncoder} The same one, whose copies now report what they throw.
   */
  #watchedEncoder(encoder) {
    const copy = /** @type {(...args: unknown[]) => undefined} */ (encoder.copyBufferToBuffer.bind(encoder));
    encoder.copyBufferToBuffer = (/** @type {unknown[]} */ ...args) => this.watching(() => copy(...args));
    return encoder;
  }

  /**
   * For a call whose exception would not unwind through the wasm. Either something catches it, or wgpu turns it into a
   * panic, which would look like a fault of Sluice's own.
   * @template T
   * @param {() => T} call
   * @returns {T}
   */
  watching(call) {
    try {
      return call();
    } catch (thrown) {
      this.#report(thrown);
      throw thrown;
    }
  }

  /**
   * The same for asynchronous work. The report comes before any caller hears of the rejection, and handles it.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #watchingAsync(work) {
    const promise = work();
    promise.catch((thrown) => this.#report(thrown));
    return promise;
  }

  /** @param {unknown} thrown */
  #report(thrown) {
    // The runtime may be on another device by now, which this one's failures must not end.
    if (!this.#isAbandoned) this.#onThrow(thrown);
  }

  /** @returns {unknown} */
  #takeLent() {
    const lent = this.#lent;
    this.#lent = undefined;
    return lent;
  }

  /** @param {unknown} object What wgpu's next `create` call gets. */
  lend(object) {
    this.#lent = object;
  }

  /** @param {Destroyable} resource */
  own(resource) {
    this.#owned.add(resource);
  }

  /** @param {Destroyable} resource */
  destroy(resource) {
    // At the end of the app's stack this call can throw. The resource then stays listed, for `dispose` to destroy.
    resource.destroy();
    this.#owned.delete(resource);
  }

  /**
   * @param {number} count
   * @returns {Promise<GPUQuerySet | undefined>} A set for timestamps, unless the device refuses one.
   */
  checkedQuerySet(count) {
    return this.#watchingAsync(async () => {
      let set;
      this.pushScopes();
      despiteThrowing(() => this.own((set = this.#device.createQuerySet({ type: "timestamp", count }))));
      return (await this.popScopes()) ? undefined : set;
    });
  }

  pushScopes() {
    this.#pushScope("validation");
    this.#pushScope("out-of-memory");
  }

  /** @returns {Promise<Failure | undefined>} */
  popScopes() {
    return this.#watchingAsync(async () => {
      const scopes = [this.#popScope(), this.#popScope()];
      const [memory, invalid] = await this.#waiter.wait(Promise.all(scopes));
      if (memory) return { kind: "memory", message: memory.message };
      return invalid ? { kind: "invalid", message: invalid.message } : undefined;
    });
  }

  /** For calls that create no memory, and so can only be invalid. Each scope adds to the time of a small job. */
  pushValidationScope() {
    this.#pushScope("validation");
  }

  /** @returns {Promise<Failure | undefined>} */
  popValidationScope() {
    return this.#watchingAsync(async () => {
      const invalid = await this.#waiter.wait(this.#popScope());
      return invalid ? { kind: "invalid", message: invalid.message } : undefined;
    });
  }

  /** @param {GPUErrorFilter} filter */
  #pushScope(filter) {
    this.#device.pushErrorScope(filter);
    this.#openScopes++;
  }

  /** @returns {Promise<GPUError | null>} */
  #popScope() {
    if (this.#openScopes === 0) return Promise.resolve(null);
    this.#openScopes--;
    return this.#device.popErrorScope().catch(() => null);
  }

  /**
   * @param {string} code
   * @returns {GPUShaderModule}
   */
  createShader(code) {
    this.#pushScope("validation");
    const module = this.#device.createShaderModule({ code });
    // Asked for now: on an idle device, Chromium may leave a later request unanswered until other work comes.
    const messages = module.getCompilationInfo().then(
      (info) => [...info.messages],
      () => [],
    );
    this.#messages.set(module, messages);
    void this.#popScope();
    return module;
  }

  /**
   * @param {GPUShaderModule} module
   * @returns {Promise<readonly GPUCompilationMessage[]>}
   */
  diagnostics(module) {
    return this.#watchingAsync(async () => {
      const messages = await this.#waiter.wait(this.#messages.get(module) ?? Promise.resolve([]));
      await this.#waiter.newsOfLoss();
      return messages;
    });
  }

  /**
   * @param {GPUShaderModule} module
   * @param {Recipe} recipe
   * @returns {Compilation} A pipeline that is not yet created.
   */
  describePipeline(module, { label, groups, ...stage } = {}) {
    /** @type {GPUComputePipelineDescriptor} */
    const descriptor = { label, layout: "auto", compute: { module, ...stage } };
    try {
      const bindGroupLayouts = groups?.map((entries) => this.#device.createBindGroupLayout({ entries }));
      if (bindGroupLayouts) descriptor.layout = this.#device.createPipelineLayout({ bindGroupLayouts });
    } catch (thrown) {
      // A storage texture may have a texel format that the device lacks. The compilation then fails, and says where.
      if (!groups?.flat().some((entry) => entry.storageTexture)) throw thrown;
    }
    return { descriptor };
  }

  /**
   * @param {Compilation} compilation
   * @param {boolean} isUrgent
   * @returns {Promise<string | undefined>} Why it failed.
   */
  compile(compilation, isUrgent) {
    return this.#watchingAsync(async () => {
      if (isUrgent) {
        this.#pushScope("internal");
        despiteThrowing(() => this.watching(() => this.pipelineOf(compilation)));
        return (await this.#popScope())?.message;
      }
      const creation = this.#device.createComputePipelineAsync(compilation.descriptor);
      try {
        const pipeline = await this.#waiter.wait(creation);
        compilation.pipeline ??= pipeline;
      } catch (error) {
        return String(/** @type {Error} */ (error).message);
      }
    });
  }

  /**
   * @param {Compilation} compilation
   * @returns {GPUComputePipeline} Made now, if a launch cannot wait for the background.
   */
  pipelineOf(compilation) {
    return (compilation.pipeline ??= this.#device.createComputePipeline(compilation.descriptor));
  }

  /**
   * For groups with textures or samplers.
   * @param {GPUComputePipeline} pipeline
   * @param {number} group
   * @param {Member[]} members
   * @returns {GPUBindGroup}
   */
  bindGroup(pipeline, group, members) {
    const layout = pipeline.getBindGroupLayout(group);
    try {
      const entries = members.map((member) => ({ binding: member.entry.binding, resource: this.#bindable(member) }));
      return this.#device.createBindGroup({ layout, entries });
    } catch {
      // One of the app's objects is not what it seemed. This group is invalid, so the failure travels with the data.
      return this.#device.createBindGroup({ layout, entries: [] });
    }
  }

  /**
   * @param {Member} member
   * @returns {GPUBindingResource}
   */
  #bindable({ entry, resource }) {
    if (entry.sampler) return this.#device.createSampler(resource);
    if (!("createView" in resource)) return resource;
    const half = entry.texture?.sampleType === "uint" ? "stencil-only" : "depth-only";
    return resource.createView({
      dimension: (entry.texture ?? entry.storageTexture)?.viewDimension,
      aspect: /^depth.*stencil/.test(resource.format) ? half : "all",
      mipLevelCount: entry.storageTexture ? 1 : undefined,
    });
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {number} offset
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {number} size
   */
  writeBuffer(buffer, offset, bytes, size) {
    this.#device.queue.writeBuffer(buffer, offset, bytes, 0, size);
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {number} size
   * @returns {Uint8Array}
   */
  mappedBytes(buffer, size) {
    const range = this.watching(() => buffer.getMappedRange(0, Math.ceil(size / 4) * 4));
    return new Uint8Array(range, 0, size);
  }

  /**
   * @param {GPUBuffer} buffer Resolved timestamps, which this destroys.
   * @returns {Promise<Float64Array>} Milliseconds.
   */
  readTimestamps(buffer) {
    return this.#watchingAsync(async () => {
      const failed = await this.#waiter.map(buffer, buffer.size, false);
      const nanoseconds = failed === undefined ? new BigUint64Array(buffer.getMappedRange()) : [];
      const times = Float64Array.from(nanoseconds, (time) => Number(time) / 1e6);
      this.destroy(buffer);
      return times;
    });
  }

  /** Leaves nothing of the runtime behind: no timer, no GPU memory, and no error scope on a device of the app's. */
  abandon() {
    this.#isAbandoned = true;
    this.#waiter.stop();
    for (const resource of this.#owned) despiteThrowing(() => this.destroy(resource));
    while (this.#openScopes > 0) despiteThrowing(() => this.#popScope());
  }
}

/**
 * Makes a call and ignores what it throws. Safari's calls throw once its GPU process has died, and the error scopes and
 * resources around such a call must still be closed.
 * @param {() => unknown} call
 */
export function despiteThrowing(call) {
  try {
    call();
  } catch {
    // The caller goes on regardless.
  }
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {unknown} value
 * @returns {() => void} Puts back what was there.
 */
function replace(owner, name, value) {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: true });
  return () => void (original ? Object.defineProperty(owner, name, original) : Reflect.deleteProperty(owner, name));
}
