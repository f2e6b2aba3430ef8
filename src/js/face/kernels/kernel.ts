import { type Diagnostic, className, mismatch, wrongThis } from "../errors.js";
import type { CountGrid, Grid, Kernel, KernelArgs, KernelBinding, KernelModule } from "../types/kernels.js";
import { bytesOf } from "../values/arrays.js";
import type { KernelChoice, KernelFacts, ModuleSource } from "./module-source.js";
import { type StandInCall, standInFor } from "./stand-in.js";

export class ModuleKernel implements Kernel {
  readonly label: string;
  readonly module: KernelModule;
  readonly workgroupSize: readonly [number, number, number];
  readonly workgroupMemoryBytes: number;
  readonly bindings: Readonly<Record<string, KernelBinding>>;
  readonly #source: ModuleSource;
  readonly #options: KernelChoice;
  /** The names of the bindings, in the order in which the wasm takes their arguments. */
  readonly #names: readonly string[];
  readonly #constants: object;
  /** The wasm's id for the kernel. It lapses when the wasm's cache drops the kernel, and with the device. */
  #id = 0;
  #generation = 0;

  constructor(module: KernelModule, source: ModuleSource, options: KernelChoice) {
    this.#source = source;
    this.#options = options;
    const facts = this.#renew();
    this.label = facts.label;
    this.module = module;
    this.workgroupSize = Object.freeze(facts.workgroupSize);
    this.workgroupMemoryBytes = facts.workgroupMemoryBytes;
    const bindings = facts.bindings.map(([name, binding], place) => [name, this.#withPacking(binding, place)]);
    this.bindings = Object.freeze(Object.fromEntries(bindings));
    this.#names = Object.keys(this.bindings);
    this.#constants = Object.freeze(Object.fromEntries(facts.constants));
    Object.freeze(this);
  }

  static #sourceOf(self: ModuleKernel): ModuleSource {
    if (!(#source in Object(self))) throw wrongThis("Kernel", self);
    return self.#source;
  }

  #withPacking(binding: KernelFacts["bindings"][number][1], place: number): KernelBinding {
    const { session } = this.#source;
    return Object.freeze({
      ...binding,
      pack: (value: number | object) => {
        const id = this.#liveId();
        return session.call((core, at) => core.pack(at, id, place), [value]) as Uint8Array<ArrayBuffer>;
      },
      unpack: <V>(view: ArrayBufferView): V => {
        const [bytes, id] = [bytesOf("bytes", view), this.#liveId()];
        return session.call((core) => core.unpack(id, place, bytes));
      },
    });
  }

  #renew(): KernelFacts {
    const facts = this.#source.takeKernel(this.#options);
    [this.#id, this.#generation] = [facts.id, this.#source.session.generation];
    return facts;
  }

  #liveId(): number {
    const { session } = this.#source;
    if (!session.call((core) => core.hasKernel(this.#id)) || this.#generation !== session.generation) this.#renew();
    return this.#id;
  }

  get isCompiled(): boolean {
    const { session } = ModuleKernel.#sourceOf(this);
    try {
      const id = this.#liveId();
      return session.call((core) => core.isCompiled(id));
    } catch {
      // The device is gone, or the new one cannot run this kernel.
      return false;
    }
  }

  async compile(): Promise<Diagnostic[]> {
    return ModuleKernel.#sourceOf(this).compile([this.#options]);
  }

  launch(args: KernelArgs, grid: Grid | CountGrid): void {
    const { session } = ModuleKernel.#sourceOf(this);
    const standIn = session.standIns.size > 0 ? standInFor(session, this.label, args, this.#constants) : undefined;
    const values = this.#valuesOf(args ?? {}, grid, standIn);
    if (this.#generation !== session.generation) this.#renew();
    // The wasm answers false if its cache has dropped the kernel.
    while (!session.call((core, at) => core.launch(at, this.#id, standIn?.call), values)) this.#renew();
  }

  /** The values of a launch, in the order in which `launch` in `src/js/launch.rs` takes them. */
  #valuesOf(args: KernelArgs, grid: Grid | CountGrid, standIn: StandInCall | undefined): unknown[] {
    if (className(args) !== "Object") throw mismatch(`kernel "${this.label}"`, "an object of arguments", args);
    const names = this.#names;
    let extraNames: string[] | undefined;
    // Unlike `Object.keys`, this allocates nothing. An inherited name is never refused.
    for (const name in args) {
      if (!names.some((known) => known === name) && Object.hasOwn(args, name)) (extraNames ??= []).push(name);
    }
    const fields = (standIn?.args ?? args) as Record<string, unknown>;
    const values = new Array<unknown>(2 + names.length);
    values[0] = extraNames;
    values[1] = grid;
    for (let place = 0; place < names.length; place++) values[2 + place] = fields[names[place]];
    return standIn ? [standIn.buffers, ...values] : values;
  }
}
