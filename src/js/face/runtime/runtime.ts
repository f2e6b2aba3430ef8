import { type DeviceBuffer, ownerOf } from "../buffers/buffer.js";
import { Handle, type SliceTokens, buffersIn } from "../buffers/handle.js";
import { type DeviceTexture, textureOf } from "../buffers/texture.js";
import { supportUsing } from "../disposable.js";
import { mismatch, wrongThis } from "../errors.js";
import { Module } from "../kernels/module.js";
import { Recent } from "../kernels/recent.js";
import { type StandInCall, standInFor } from "../kernels/stand-in.js";
import { load } from "../loading/load.js";
import { Tuning } from "../tuning/tunable.js";
import type { DeviceLoss, LiveBuffer, LoadOptions, PoolBuffer, RuntimeOptions, RuntimeStats } from "../types/api.js";
import type { TextureOptions, Trace, Word } from "../types/api.js";
import type { Graph } from "../types/graph.js";
import type { Count, Kernel, KernelArgs, KernelModule, KernelOptions } from "../types/kernels.js";
import type { Runtime } from "../types/runtime.js";
import type { Rehearsal, Tunable, TunableSpec, TuneOptions } from "../types/tuning.js";
import { type Bulk, type DType, DTYPES, bytesOf, dtypeCode, toBulk, uploadable } from "../values/arrays.js";
import { checkIsNumber, checkOnlyOption, checkSynchronous } from "../values/checks.js";
import { snapshot } from "../values/fields.js";
import type { Session } from "../wasm/session.js";
import type { WasmSource } from "../wasm/sources.js";
import { loadBackend } from "./backend.js";
import { capture } from "./graph.js";
import { Lifecycle } from "./lifecycle.js";
import type { DeviceProperties } from "./properties.js";
import { trace } from "./trace.js";

const MAX_MODULES = 1024;

export async function openRuntime(options: RuntimeOptions = {}, ownWasm: () => WasmSource): Promise<Runtime> {
  if (typeof options !== "object" || !options) throw mismatch("createRuntime", "an object of options", options);
  const copy = { ...snapshot(options) };
  return new SluiceRuntime(await Lifecycle.open(await loadBackend(copy, ownWasm), copy));
}

interface Parts {
  lifecycle: Lifecycle;
  session: Session;
  tuning: Tuning;
  modules: Recent<Module>;
}

let partsOf: (self: unknown) => Parts;

export class SluiceRuntime implements Runtime {
  readonly #parts: Parts;

  static {
    supportUsing(this.prototype);
    partsOf = (self) => {
      if (!(#parts in Object(self))) throw wrongThis("Runtime", self);
      return (self as SluiceRuntime).#parts;
    };
  }

  /** For the hooks in `testing.ts`. */
  static sessionOf(runtime: Runtime): Session {
    return partsOf(runtime).session;
  }

  constructor(lifecycle: Lifecycle) {
    const { session } = lifecycle;
    this.#parts = { lifecycle, session, tuning: new Tuning(session), modules: new Recent(MAX_MODULES) };
  }

  get [Symbol.toStringTag](): string {
    return "Runtime";
  }

  get properties(): DeviceProperties {
    return partsOf(this).lifecycle.current.properties;
  }

  get device(): GPUDevice | null {
    return partsOf(this).lifecycle.current.connection?.device ?? null;
  }

  get lost(): Promise<DeviceLoss> {
    return partsOf(this).lifecycle.current.lost;
  }

  get isDisposed(): boolean {
    return partsOf(this).session.isClosed;
  }

  from<T extends DType>(data: unknown, dtype?: T): DeviceBuffer<T> {
    const { session } = partsOf(this);
    const bulk = toBulk(session, data, dtypeCode(dtype ?? "f32"));
    if (dtype !== undefined && DTYPES[bulk.dtype] !== dtype) {
      const expected = `${dtype} elements (only plain arrays are converted, and \`fromBytes\` reinterprets)`;
      throw mismatch("data", expected, data);
    }
    return upload(session, bulk);
  }

  fromBytes<T extends DType>(bytes: ArrayBufferLike | ArrayBufferView, dtype: T): DeviceBuffer<T> {
    return upload(partsOf(this).session, { dtype: dtypeCode(dtype), bytes: uploadable(bytesOf("bytes", bytes)) });
  }

  async load<T extends DType>(source: unknown, dtype: T, options?: LoadOptions): Promise<DeviceBuffer<T>> {
    return load(partsOf(this).session, source, dtype, options);
  }

  zeros<T extends DType>(dtype: T, length: number): DeviceBuffer<T> {
    return allocate(partsOf(this).session, dtypeCode(dtype), length, true);
  }

  empty<T extends DType>(dtype: T, length: number): DeviceBuffer<T> {
    return allocate(partsOf(this).session, dtypeCode(dtype), length, false);
  }

  texture(options: TextureOptions): DeviceTexture {
    const { session } = partsOf(this);
    const fields = snapshot(options);
    const [slice] = session.callForBuffers((core, at) => core.texture(at), [fields]);
    return textureOf(session, slice, fields.label ?? undefined);
  }

  wrap<T extends DType>(buffer: GPUBuffer, dtype: T): DeviceBuffer<T>;
  wrap(texture: GPUTexture): DeviceTexture;
  wrap(object: GPUBuffer | GPUTexture, dtype?: DType): DeviceBuffer | DeviceTexture {
    const { session } = partsOf(this);
    const [slice, allocation]: [SliceTokens, number] = session.call((core, at) => core.wrap(at), [object, dtype]);
    session.appObjects.identityOf(object).allocation = allocation;
    return dtype ? ownerOf(session, ...slice) : textureOf(session, slice);
  }

  scope<R>(body: () => R): R {
    const { session } = partsOf(this);
    checkSynchronous("scope", body);
    session.call((core) => core.beginScope());
    let survivors: number[] = [];
    try {
      const result = body();
      survivors = buffersIn(result, session).map(([, handle]) => handle.id);
      return result;
    } finally {
      session.callIfUsable((core, at) => core.endScope(at), [survivors]);
    }
  }

  stats(): RuntimeStats {
    return partsOf(this).session.stats();
  }

  liveBuffers(): LiveBuffer[] {
    return partsOf(this).session.callIfUsable((core) => core.liveBuffers()) ?? [];
  }

  poolBuffers(): PoolBuffer[] {
    return partsOf(this).session.callIfUsable((core) => core.poolBuffers()) ?? [];
  }

  trim(): void {
    partsOf(this).session.callIfUsable((core) => core.trim());
  }

  module(wgsl: string): KernelModule {
    partsOf(this).session.checkAlive();
    return moduleOf(partsOf(this), wgsl);
  }

  kernel(wgsl: string, options?: KernelOptions & { entryPoint?: string }): Kernel {
    return moduleOf(partsOf(this), wgsl).kernel(undefined, options);
  }

  flush(): void {
    partsOf(this).session.call((core) => core.flush());
  }

  async sync(): Promise<void> {
    const { session } = partsOf(this);
    await session.wait(() => session.call((core) => core.sync()));
  }

  async throttle(): Promise<void> {
    const { session } = partsOf(this);
    await session.wait(() => session.call((core) => core.throttle()));
  }

  capture<R>(body: () => R): Graph<R> {
    return capture(partsOf(this).session, body);
  }

  elementwise(statements: string, args: KernelArgs, options?: { label?: string }): void {
    const { session } = partsOf(this);
    const standIn = session.standIns.size > 0 ? standInFor(session, options?.label ?? "elementwise", args) : undefined;
    builtin(session, ["elementwise", statements, standIn?.args ?? args, options], standIn);
  }

  gemm<T extends DType>(a: DeviceBuffer, b: DeviceBuffer, options: object): DeviceBuffer<T> {
    return builtin<T>(partsOf(this).session, ["gemm", a, b, options])[0];
  }

  reduce<T extends DType>(x: DeviceBuffer, op: string, options?: object): DeviceBuffer<T> {
    return builtin<T>(partsOf(this).session, ["reduce", x, op, options])[0];
  }

  scan<T extends Word>(x: DeviceBuffer<T>, options?: object): DeviceBuffer<T> {
    return builtin<T>(partsOf(this).session, ["scan", x, options])[0];
  }

  sort(keys: DeviceBuffer, options?: object): void {
    builtin(partsOf(this).session, ["sort", keys, options]);
  }

  argsort(keys: DeviceBuffer, options?: object): Indices {
    return builtin<"u32">(partsOf(this).session, ["argsort", keys, options])[0];
  }

  topK<T extends Word>(x: DeviceBuffer<T>, k: number, options?: object): { values: DeviceBuffer<T>; indices: Indices } {
    const [values, indices] = builtin(partsOf(this).session, ["topK", x, k, options]);
    return { values: values as DeviceBuffer<T>, indices: indices as Indices };
  }

  compact<T extends Word>(x: DeviceBuffer<T>, keep: string, options?: object): Compacted<T> {
    const [values, count, indices] = builtin(partsOf(this).session, ["compact", x, keep, options]);
    return { values, count, ...(indices && { indices }) } as Compacted<T>;
  }

  histogram<T extends Word>(x: DeviceBuffer, options: object): DeviceBuffer<T> {
    return builtin<T>(partsOf(this).session, ["histogram", x, options])[0];
  }

  random<T extends Word>(length: number, options: object): DeviceBuffer<T> {
    return builtin<T>(partsOf(this).session, ["random", length, options])[0];
  }

  transpose<T extends DType>(x: DeviceBuffer<T>, options: object): DeviceBuffer<T> {
    return builtin<T>(partsOf(this).session, ["transpose", x, options])[0];
  }

  fft(x: DeviceBuffer<"f32">, options: object): DeviceBuffer<"f32"> {
    return builtin<"f32">(partsOf(this).session, ["fft", x, options])[0];
  }

  tunable<A, C, R = void>(spec: TunableSpec<A, C, R>): Tunable<A, C, R> {
    return partsOf(this).tuning.tunable(spec);
  }

  exportTuning(): string {
    return JSON.stringify(partsOf(this).session.call((core) => core.exportTuning()));
  }

  async rehearse(body: () => unknown, options?: { tune?: boolean | TuneOptions }): Promise<Rehearsal> {
    return partsOf(this).tuning.rehearse(body, options);
  }

  async trace<R>(body: () => R): Promise<Trace<R>> {
    return trace(partsOf(this).session, body);
  }

  async recover(options?: { device?: GPUDevice }): Promise<void> {
    checkOnlyOption("recover", options, "device");
    return partsOf(this).lifecycle.recover(options?.device);
  }

  dispose(): void {
    const parts = partsOf(this);
    parts.modules = new Recent(MAX_MODULES);
    parts.lifecycle.dispose();
  }

  declare [Symbol.dispose]: () => void;
}

type Indices = DeviceBuffer<"u32">;
type Compacted<T extends DType> = { values: DeviceBuffer<T>; count: Count; indices: Indices };

function upload<T extends DType>(session: Session, { dtype, bytes }: Bulk): DeviceBuffer<T> {
  return ownerOf(session, ...session.callForBuffers((core) => core.upload(dtype, bytes), [])[0]);
}

function allocate<T extends DType>(session: Session, dtype: number, length: number, zeroed: boolean): DeviceBuffer<T> {
  checkIsNumber("length", length);
  const id = session.call((core) => core.allocate(dtype, length, zeroed));
  // Adding 0 turns -0 into 0.
  return ownerOf(session, id, dtype, 0, length + 0);
}

function moduleOf({ session, modules }: Parts, wgsl: string): Module {
  if (typeof wgsl !== "string") throw mismatch("wgsl", "the WGSL as a string", wgsl);
  return modules.get(wgsl, () => new Module(session, wgsl));
}

/** Calls a built-in, and gives its results. One that is among the arguments, such as `out`, is that very object. */
function builtin<T extends DType>(
  session: Session,
  call: [name: string, ...args: unknown[]],
  standIn?: StandInCall,
): DeviceBuffer<T>[] {
  const given: DeviceBuffer<T>[] = [];
  const values = standIn ? [standIn.buffers, ...call] : call;
  const results = session.callForBuffers((core, at) => core.builtin(at, standIn?.call), values, given);
  return results.map(
    (slice) =>
      given.findLast((buffer) => Handle.of(buffer)?.is(slice)) ??
      ownerOf(session, slice[0], slice[1], slice[2], slice[3]),
  );
}
