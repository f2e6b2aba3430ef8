import { Bulk, bytesOf, dtypeCode, newArray } from "./arrays.js";
import { type Diagnostic, className, mismatch } from "./errors.js";
import { snapshot } from "./fields.js";
import { Recent } from "./recent.js";
import type { Session } from "./session.js";
import type { Grid, Kernel, KernelArgs, KernelBinding, KernelModule, KernelOptions } from "./types.js";

const MAX_KERNELS_OF_A_MODULE = 1024;

type Options = KernelOptions & { entryPoint?: string };
type Workgroups = [number, number, number];
type StandInCall = (buffers: [name: string, dtype: number, bytes: Uint8Array][], workgroups: Workgroups) => void;

interface Reflection {
  number: number;
  label: string;
  workgroupSize: Workgroups;
  workgroupMemoryBytes: number;
  bindings: Record<string, Omit<KernelBinding, "pack" | "unpack">>;
}

/**
 * The arguments to encode, and what the wasm calls in the kernel's place if the app has a stand-in of that label.
 * Both then share one reading of `args`: in a tunable's `run`, the call comes only when that has ended.
 */
export function withStandIn(session: Session, label: string, args: KernelArgs): [KernelArgs, StandInCall?] {
  const standIn = session.standIns.get(label);
  if (!standIn) return [args];
  const given = snapshot(args);
  const call: StandInCall = (buffers, workgroups) => {
    const arrays = buffers.map(([name, dtype, bytes]) => [name, newArray(dtype, bytes.buffer)]);
    const result: unknown = standIn({ ...given, ...Object.fromEntries(arrays) }, workgroups);
    if (!(result instanceof Promise)) return;
    result.catch(() => {});
    throw mismatch(`stand-in "${label}"`, "a synchronous function", standIn);
  };
  return [given, call];
}

export class Module implements KernelModule {
  readonly entryPoints: readonly string[];
  readonly #session: Session;
  readonly #text: string;
  readonly #kernels = new Recent<ModuleKernel>(MAX_KERNELS_OF_A_MODULE);

  constructor(session: Session, text: string) {
    session.core.checkTextLength(text.length);
    this.entryPoints = Object.freeze(session.call<string[]>("entryPoints", [], text));
    this.#session = session;
    this.#text = text;
  }

  get [Symbol.toStringTag](): string {
    return "KernelModule";
  }

  kernel(entryPoint?: string, options?: KernelOptions): Kernel {
    if (options !== undefined && typeof options !== "object") throw mismatch("options", "an object", options);
    this.#session.core.checkAlive();
    const copy: Options = { ...snapshot(options) };
    if (entryPoint !== undefined) copy.entryPoint = entryPoint;
    copy.constants &&= snapshot(copy.constants);
    return this.#kernels.get(keyOf(copy), () => new ModuleKernel(this.#session, this, this.#text, copy));
  }

  compile(): Promise<Diagnostic[]> {
    const taken = this.#kernels.values().map((kernel) => ModuleKernel.optionsOf(kernel));
    return compile(this.#session, this.#text, taken);
  }
}

/** Tells valid options apart exactly. Invalid ones only have to differ from those, since they are never cached. */
function keyOf(options: object, depth = 0): string {
  let key = "";
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === "string") key += `${name}"${value.length}:${value}`;
    else if (typeof value === "number" || typeof value === "boolean")
      key += `${name}=${Object.is(value, -0) ? "-0" : value};`;
    else if (depth === 0 && className(value) === "Object") key += `${name}{${keyOf(value, 1)}}`;
    else if (value != null) key += `${name}?`;
  }
  return key;
}

function compile(session: Session, text: string, kernels: readonly Options[]): Promise<Diagnostic[]> {
  return session.wait(() => session.start("compile", [kernels], text));
}

class ModuleKernel implements Kernel {
  readonly label: string;
  readonly module: KernelModule;
  readonly workgroupSize: readonly [number, number, number];
  readonly workgroupMemoryBytes: number;
  readonly bindings: Readonly<Record<string, KernelBinding>>;
  readonly #session: Session;
  readonly #text: string;
  readonly #options: Options;
  /** It lapses when the wasm's cache drops the kernel, and with the device. */
  #number = 0;
  readonly #names: readonly string[];

  static optionsOf(kernel: ModuleKernel): Options {
    return kernel.#options;
  }

  constructor(session: Session, module: Module, text: string, options: Options) {
    this.#session = session;
    this.#text = text;
    this.#options = options;
    const reflection = this.#renew();
    this.label = reflection.label;
    this.module = module;
    this.#names = Object.keys(reflection.bindings);
    this.workgroupSize = Object.freeze(reflection.workgroupSize);
    this.workgroupMemoryBytes = reflection.workgroupMemoryBytes;
    const bindings = Object.entries(reflection.bindings).map(([name, facts]): [string, KernelBinding] => [
      name,
      Object.freeze({
        ...facts,
        pack: (value: number | object) => {
          const encoded = session.encode(name, value);
          return session.core.call("pack", ...encoded, this.#liveNumber(), undefined);
        },
        unpack: <V>(bytes: ArrayBufferView) =>
          session.call<V>("unpack", [name, new Bulk(dtypeCode("u8"), bytesOf("bytes", bytes))], this.#liveNumber()),
      }),
    ]);
    this.bindings = Object.freeze(Object.fromEntries(bindings));
    Object.freeze(this);
  }

  #renew(): Reflection {
    const reflection = this.#session.call<Reflection>("kernel", [this.#options], this.#text);
    this.#number = reflection.number;
    return reflection;
  }

  #liveNumber(): number {
    return this.#session.core.isCompiled(this.#number) === undefined ? this.#renew().number : this.#number;
  }

  get isCompiled(): boolean {
    try {
      return this.#session.core.isCompiled(this.#liveNumber()) === true;
    } catch {
      // The device is gone, or the new one cannot run this kernel.
      return false;
    }
  }

  compile(): Promise<Diagnostic[]> {
    return compile(this.#session, this.#text, [this.#options]);
  }

  launch(args: KernelArgs, grid: Grid): void {
    const session = this.#session;
    if (session.standIns.size === 0 && args?.constructor === Object && grid?.constructor === Object) {
      const copy = { ...args };
      if (session.quick.launch(this.#number, this.#names, copy, grid)) return;
      // So that no getter runs a second time below.
      if (Object.getPrototypeOf(args) === Object.prototype) args = copy;
    }
    let standIn: StandInCall | undefined;
    if (session.standIns.size > 0) [args, standIn] = withStandIn(session, this.label, args);
    const [tokens, objects] = session.encode(args, grid);
    if (!session.core.call("launch", tokens, objects, this.#number, standIn)) {
      session.core.call("launch", tokens, objects, this.#renew().number, standIn);
    }
  }
}
