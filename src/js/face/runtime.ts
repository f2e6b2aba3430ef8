import { Bulk, type DType, DTYPES, bytesOf, dtypeCode, toBulk, uploadable } from "./arrays.js";
import { type DeviceBuffer, ownerOf } from "./buffer.js";
import { supportUsing } from "./disposable.js";
import { checkOnlyOption, checkSynchronous, mismatch } from "./errors.js";
import { snapshot } from "./fields.js";
import { type SliceTokens, buffersIn } from "./handle.js";
import { Module, withStandIn } from "./kernel.js";
import { Lifecycle } from "./lifecycle.js";
import { type WasmSource, loadWasm } from "./load.js";
import type { DeviceProperties } from "./properties.js";
import { isCount } from "./quick.js";
import { Recent } from "./recent.js";
import type { Runtime } from "./runtime-type.js";
import type { Session } from "./session.js";
import { trace } from "./trace.js";
import { Tuning } from "./tunable.js";
import type { Rehearsal, Tunable, TunableSpec, TuneOptions } from "./tuning-types.js";
import type * as Types from "./types.js";

const MAX_MODULES = 1024;

export async function openRuntime(options: Types.RuntimeOptions = {}, ownWasm: () => WasmSource): Promise<Runtime> {
  if (typeof options !== "object" || !options) throw mismatch("createRuntime", "an object of options", options);
  const copy = { ...snapshot(options) };
  await loadWasm(() => copy.wasm ?? ownWasm());
  return new SluiceRuntime(await Lifecycle.open(copy));
}

export class SluiceRuntime implements Runtime {
  readonly #lifecycle: Lifecycle;
  readonly #session: Session;
  readonly #tuning: Tuning;
  #modules = new Recent<Module>(MAX_MODULES);

  static {
    supportUsing(this.prototype);
  }

  static lifecycleOf(runtime: Runtime): Lifecycle {
    return (runtime as SluiceRuntime).#lifecycle;
  }

  constructor(lifecycle: Lifecycle) {
    this.#lifecycle = lifecycle;
    this.#session = lifecycle.session;
    this.#tuning = new Tuning(lifecycle.session);
  }

  get [Symbol.toStringTag](): string {
    return "Runtime";
  }

  get properties(): DeviceProperties {
    return this.#lifecycle.tenure.properties;
  }

  get device(): GPUDevice | null {
    return this.#lifecycle.tenure.connection?.device ?? null;
  }

  get lost(): Promise<Types.DeviceLoss> {
    return this.#lifecycle.tenure.lost;
  }

  get isDisposed(): boolean {
    return !this.#session.coreIfOpen;
  }

  from<T extends DType>(data: unknown, dtype?: T): DeviceBuffer<T> {
    const bulk = toBulk(data, dtypeCode(dtype ?? "f32"));
    if (dtype !== undefined && DTYPES[bulk.dtype] !== dtype) {
      throw mismatch(
        "data",
        `${dtype} elements (only plain arrays are converted, and \`fromBytes\` reinterprets)`,
        data,
      );
    }
    return this.#upload(bulk);
  }

  fromBytes<T extends DType>(bytes: ArrayBufferLike | ArrayBufferView, dtype: T): DeviceBuffer<T> {
    return this.#upload(new Bulk(dtypeCode(dtype), uploadable(bytesOf("bytes", bytes))));
  }

  #upload<T extends DType>(bulk: Bulk): DeviceBuffer<T> {
    const session = this.#session;
    return ownerOf(session, ...session.call<SliceTokens>("upload", [bulk]));
  }

  zeros<T extends DType>(dtype: T, length: number): DeviceBuffer<T> {
    return this.#allocate(dtypeCode(dtype), length, true);
  }

  empty<T extends DType>(dtype: T, length: number): DeviceBuffer<T> {
    return this.#allocate(dtypeCode(dtype), length, false);
  }

  #allocate<T extends DType>(dtype: number, length: number, isZeroed: boolean): DeviceBuffer<T> {
    const session = this.#session;
    const id = isCount(length) ? session.core.allocateQuickly(dtype, length, isZeroed) : -1;
    if (id >= 0) return ownerOf(session, id, dtype, 0, length + 0);
    return ownerOf(session, ...session.call<SliceTokens>("allocate", [DTYPES[dtype], length, isZeroed]));
  }

  scope<R>(body: () => R): R {
    const session = this.#session;
    checkSynchronous("scope", body);
    session.core.beginScope();
    let survivors: number[] = [];
    try {
      const result = body();
      survivors = buffersIn(result, session).map(([, handle]) => handle.id);
      return result;
    } finally {
      session.callIfOpen("endScope", [survivors]);
    }
  }

  stats(): Types.RuntimeStats {
    return this.#session.stats();
  }

  liveBuffers(): Types.LiveBuffer[] {
    return this.#session.callIfOpen("liveBuffers") ?? [];
  }

  poolBuffers(): Types.PoolBuffer[] {
    const buffers = this.#session.callIfOpen<Types.PoolBuffer[]>("poolBuffers") ?? [];
    return buffers.sort((a, b) => a.id - b.id);
  }

  trim(): void {
    this.#session.coreIfOpen?.trim();
  }

  module(wgsl: string): Types.KernelModule {
    this.#session.core.checkAlive();
    return this.#module(wgsl);
  }

  #module(wgsl: string): Module {
    if (typeof wgsl !== "string") throw mismatch("wgsl", "the WGSL as a string", wgsl);
    return this.#modules.get(wgsl, () => new Module(this.#session, wgsl));
  }

  kernel(wgsl: string, options?: Types.KernelOptions & { entryPoint?: string }): Types.Kernel {
    return this.#module(wgsl).kernel(undefined, options);
  }

  flush(): void {
    this.#session.call("flush");
  }

  sync(): Promise<void> {
    return this.#session.wait(() => this.#session.start("sync"));
  }

  elementwise(statements: string, args: Types.KernelArgs, options?: { label?: string }): void {
    const session = this.#session;
    if (typeof statements === "string") session.core.checkTextLength(statements.length);
    const [given, standIn] = withStandIn(session, options?.label ?? "elementwise", args);
    session.call("builtin", ["elementwise", statements, given, options], undefined, standIn);
  }

  gemm<T extends Types.Float>(a: DeviceBuffer, b: DeviceBuffer, options: Types.GemmOptions<T>): DeviceBuffer<T> {
    options = snapshot(options);
    return this.#builtin(options?.c, "gemm", a, b, options);
  }

  reduce<T extends Types.Word>(x: DeviceBuffer, op: string, options?: { segment?: number }): DeviceBuffer<T> {
    return this.#builtin(undefined, "reduce", x, op, options);
  }

  scan<T extends Types.Word>(
    x: DeviceBuffer<T>,
    options?: { exclusive?: boolean; out?: DeviceBuffer<T> },
  ): DeviceBuffer<T> {
    options = snapshot(options);
    return this.#builtin(options?.out, "scan", x, options);
  }

  sort(keys: DeviceBuffer, options?: { values?: DeviceBuffer; descending?: boolean }): void {
    this.#builtin(keys, "sort", keys, options);
  }

  /** `given` is the buffer of the app's that takes the result, if there is one. */
  #builtin<T extends DType>(given: DeviceBuffer<T> | undefined, ...call: unknown[]): DeviceBuffer<T> {
    const result = this.#session.call<SliceTokens>("builtin", call);
    return given ?? ownerOf(this.#session, ...result);
  }

  tunable<A, C, R = void>(spec: TunableSpec<A, C, R>): Tunable<A, C, R> {
    return this.#tuning.tunable(spec);
  }

  exportTuning(): string {
    return JSON.stringify(this.#session.call("exportTuning"));
  }

  rehearse(body: () => unknown, options?: { tune?: boolean | TuneOptions }): Promise<Rehearsal> {
    return this.#tuning.rehearse(body, options);
  }

  trace<R>(body: () => R): Promise<Types.Trace<R>> {
    return trace(this.#session, body);
  }

  async recover(options?: { device?: GPUDevice }): Promise<void> {
    checkOnlyOption("recover", options, "device");
    return this.#lifecycle.recover(options?.device);
  }

  dispose(): void {
    this.#modules = new Recent(MAX_MODULES);
    this.#lifecycle.dispose();
  }

  declare [Symbol.dispose]: () => void;
}
