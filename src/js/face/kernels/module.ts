import { type Diagnostic, className, mismatch, wrongThis } from "../errors.js";
import type { Kernel, KernelModule, KernelOptions } from "../types/kernels.js";
import { snapshot } from "../values/fields.js";
import type { Session } from "../wasm/session.js";
import { type KernelFacts, ModuleKernel, type Options } from "./kernel.js";
import { Recent } from "./recent.js";

const MAX_KERNELS_OF_A_MODULE = 1024;

/** What a module and its kernels share. */
export class Source {
  readonly session: Session;
  readonly entryPoints: readonly string[];
  readonly #text: string;
  /** It lapses when the wasm's cache drops the module, and with the device. */
  #id = 0;
  #generation = 0;

  constructor(session: Session, text: string) {
    session.call((core) => core.checkTextLength(text.length));
    this.session = session;
    this.#text = text;
    this.entryPoints = Object.freeze(this.#renew());
  }

  #renew(): string[] {
    const facts: { id: number; entryPoints: string[] } = this.session.call((core) => core.module(this.#text));
    [this.#id, this.#generation] = [facts.id, this.session.generation];
    return facts.entryPoints;
  }

  #liveId(): number {
    const { session } = this;
    if (!session.call((core) => core.hasModule(this.#id)) || this.#generation !== session.generation) this.#renew();
    return this.#id;
  }

  take(options: Options): KernelFacts {
    const id = this.#liveId();
    return this.session.call((core, at) => core.kernel(at, id), [options]);
  }

  compile(kernels: readonly Options[]): Promise<Diagnostic[]> {
    return this.session.wait(() => {
      const id = this.#liveId();
      return this.session.call((core, at) => core.compile(at, id), [kernels]);
    });
  }
}

export class Module implements KernelModule {
  readonly entryPoints: readonly string[];
  readonly #source: Source;
  readonly #kernels = new Recent<{ kernel: Kernel; options: Options }>(MAX_KERNELS_OF_A_MODULE);

  constructor(session: Session, text: string) {
    this.#source = new Source(session, text);
    this.entryPoints = this.#source.entryPoints;
  }

  static #sourceOf(self: Module): Source {
    if (!(#source in Object(self))) throw wrongThis("KernelModule", self);
    return self.#source;
  }

  get [Symbol.toStringTag](): string {
    return "KernelModule";
  }

  kernel(entryPoint?: string, given?: KernelOptions): Kernel {
    const source = Module.#sourceOf(this);
    if (given !== undefined && typeof given !== "object") throw mismatch("options", "an object", given);
    source.session.checkAlive();
    const options: Options = { ...snapshot(given) };
    if (entryPoint !== undefined) options.entryPoint = entryPoint;
    if (options.constants) options.constants = snapshot(options.constants);
    return this.#kernels.get(keyOf(options), () => ({ kernel: new ModuleKernel(this, source, options), options }))
      .kernel;
  }

  async compile(): Promise<Diagnostic[]> {
    return Module.#sourceOf(this).compile(this.#kernels.values().map(({ options }) => options));
  }
}

/** Tells valid options apart exactly. Invalid ones only have to differ from those, since they are never cached. */
function keyOf(options: object, depth = 0): string {
  let key = "";
  for (const name of Object.keys(options)) {
    const value: unknown = Reflect.get(options, name);
    if (typeof value === "string") key += `${name}"${value.length}:${value}`;
    else if (typeof value === "number" || typeof value === "boolean")
      key += `${name}=${Object.is(value, -0) ? "-0" : value};`;
    else if (depth === 0 && className(value) === "Object") key += `${name}{${keyOf(value as object, 1)}}`;
    else if (value != null) key += `${name}?`;
  }
  return key;
}
