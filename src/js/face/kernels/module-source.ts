import type { Diagnostic } from "../errors.js";
import type { KernelBinding, KernelOptions } from "../types/kernels.js";
import type { Session } from "../wasm/session.js";

/** All that picks one kernel of a module. */
export type KernelChoice = KernelOptions & { entryPoint?: string };

/** As `KernelFacts` in `src/js/kernels.rs`. */
export interface KernelFacts {
  id: number;
  label: string;
  workgroupSize: [number, number, number];
  workgroupMemoryBytes: number;
  bindings: [name: string, Omit<KernelBinding, "pack" | "unpack">][];
  constants: [name: string, value: number | boolean][];
}

/** A module's text, and its place in the wasm. The module and its kernels share this. */
export class ModuleSource {
  readonly session: Session;
  readonly entryPoints: readonly string[];
  readonly #text: string;
  /** The wasm's id for the module. It lapses when the wasm's cache drops the module, and with the device. */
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

  takeKernel(options: KernelChoice): KernelFacts {
    const id = this.#liveId();
    return this.session.call((core, at) => core.kernel(at, id), [options]);
  }

  compile(kernels: readonly KernelChoice[]): Promise<Diagnostic[]> {
    return this.session.wait(() => {
      const id = this.#liveId();
      return this.session.call((core, at) => core.compile(at, id), [kernels]);
    });
  }
}
