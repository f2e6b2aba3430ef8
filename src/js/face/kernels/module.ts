import { type Diagnostic, className, mismatch, wrongThis } from "../errors.js";
import type { Kernel, KernelModule, KernelOptions } from "../types/kernels.js";
import { snapshot } from "../values/fields.js";
import type { Session } from "../wasm/session.js";
import { ModuleKernel } from "./kernel.js";
import { type KernelChoice, ModuleSource } from "./module-source.js";
import { Recent } from "./recent.js";

const MAX_KERNELS_OF_A_MODULE = 1024;

export class Module implements KernelModule {
  readonly entryPoints: readonly string[];
  readonly #source: ModuleSource;
  readonly #kernels = new Recent<{ kernel: Kernel; options: KernelChoice }>(MAX_KERNELS_OF_A_MODULE);

  constructor(session: Session, text: string) {
    this.#source = new ModuleSource(session, text);
    this.entryPoints = this.#source.entryPoints;
  }

  static #sourceOf(self: Module): ModuleSource {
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
    const options: KernelChoice = { ...snapshot(given) };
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
