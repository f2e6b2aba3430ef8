// Compiled, never run: the public types as an app uses them.
import { bucket, createRuntime, DeviceBuffer, DeviceProperties, SluiceError } from "sluice-gpu";
import type { Diagnostic, DType, GemmOptions, Grid, Kernel, KernelArgs, KernelBinding, KernelModule } from "sluice-gpu";
import type { KernelOptions, Runtime, RuntimeOptions, RuntimeStats, StaticProperties, TraceEntry } from "sluice-gpu";
import type { Tunable, TunableSpec, TuneOptions, TuneReport, TypedArrayOf } from "sluice-gpu";
import * as inline from "sluice-gpu/inline";
import { typeOf } from "./expect.js";

const options: RuntimeOptions = {
  backend: "dry",
  profile: { maxBufferSize: 1 << 20, features: ["shader-f16"] },
  standIns: { scale: ({ x }, [groups]) => x.fill(groups) },
  flush: { launches: 8 },
  wasm: new Uint8Array(),
};
using gpu = await createRuntime(options);
typeOf(gpu).is<Runtime>();
typeOf(await inline.createRuntime({ profile: gpu.properties.toJSON() })).is<Runtime>();

export async function buffers(): Promise<void> {
  using x = gpu.from([1, 2, 3]);
  typeOf(x).is<DeviceBuffer<"f32">>();
  typeOf(gpu.from([1], "i16")).is<DeviceBuffer<"i16">>();
  typeOf(gpu.from(new Uint32Array(1))).is<DeviceBuffer<"u32">>();
  typeOf(gpu.from(new Float16Array(1))).is<DeviceBuffer<"f16">>();
  typeOf(gpu.from(new Uint8ClampedArray(4))).is<DeviceBuffer<"u8">>();
  typeOf(gpu.fromBytes(new ArrayBuffer(4), "i8").view(0).clone().keep()).is<DeviceBuffer<"i8">>();
  typeOf(await x.as("u16").read()).is<Uint16Array<ArrayBuffer>>();
  typeOf(await x.read(new Float32Array(new SharedArrayBuffer(12)))).is<Float32Array<SharedArrayBuffer>>();
  typeOf(gpu.scope(() => ({ y: gpu.zeros("i32", 1) }))).is<{ y: DeviceBuffer<"i32"> }>();
  const anyBuffer: DeviceBuffer = x;
  typeOf(anyBuffer.dtype).is<DType>();
  typeOf(await anyBuffer.read()).is<TypedArrayOf<ArrayBuffer>[DType]>();
}

export async function kernels(args: KernelArgs, kernelOptions: KernelOptions): Promise<void> {
  const kernel = gpu.module("").kernel("main", kernelOptions);
  typeOf(kernel).is<Kernel>();
  typeOf(kernel.module).is<KernelModule>();
  typeOf(await kernel.compile()).is<Diagnostic[]>();
  typeOf(kernel.bindings.points).is<KernelBinding>();
  typeOf(kernel.bindings.points.unpack<{ x: number }[]>(new Uint8Array())).is<{ x: number }[]>();
  const grids: Grid[] = [{ threads: 1 }, { workgroups: [1, 2] }, { indirectWorkgroups: gpu.zeros("u32", 3) }];
  for (const grid of grids) kernel.launch(args, grid);
}

export function builtins(a: DeviceBuffer<"f32">, half: DeviceBuffer<"f16">, counts: DeviceBuffer<"i32">): void {
  const shape = { m: 1, n: 1, k: 1 };
  const intoHalves: GemmOptions<"f16"> = { ...shape, c: half };
  typeOf(gpu.gemm(half, a, shape)).is<DeviceBuffer<"f32">>();
  typeOf(gpu.gemm(a, a, { ...shape, dtype: "f16" })).is<DeviceBuffer<"f16">>();
  typeOf(gpu.gemm(a, a, intoHalves)).is<DeviceBuffer<"f16">>();
  typeOf(gpu.reduce(counts, "max")).is<DeviceBuffer<"i32">>();
  typeOf(gpu.reduce(a, "argmin", { segment: 2 })).is<DeviceBuffer<"u32">>();
  typeOf(gpu.scan(counts, { exclusive: true })).is<DeviceBuffer<"i32">>();
  gpu.sort(a, { values: counts, descending: true });
  gpu.elementwise("a = 2 * a;", { a }, { label: "double" });
}

export async function tuning(tuneOptions: TuneOptions): Promise<void> {
  type Args = { x: DeviceBuffer<"f32"> };
  type Config = { size: number; unroll: boolean };
  const fromFields = gpu.tunable({
    name: "copy",
    configs: { size: [64, 256], unroll: [true, false] },
    run: (_config, { x }: Args) => x.clone(),
    key: ({ x }) => [x.dtype, bucket(x.length)],
  });
  typeOf(fromFields).is<Tunable<Args, Config, DeviceBuffer<"f32">>>();
  const spec: TunableSpec<Args, number, void> = { name: "fill", configs: [1, 2], run: (n, { x }) => x.fill(n) };
  typeOf(await gpu.tunable(spec).tune({ x: gpu.from([1]) }, tuneOptions)).is<TuneReport<number>>();
  typeOf((await gpu.rehearse(() => {}, { tune: true })).tuned).is<TuneReport[]>();
}

export async function inspection(error: unknown): Promise<void> {
  const { result, entries } = await gpu.trace(async () => 1 + 1);
  typeOf(result).is<number>();
  typeOf(entries).is<TraceEntry[]>();
  typeOf(gpu.stats()).is<RuntimeStats>();
  typeOf(gpu.properties).is<DeviceProperties>();
  typeOf(gpu.properties.toJSON()).is<StaticProperties>();
  typeOf(gpu.properties.maxComputeWorkgroupsPerDimension).is<number>();
  if (error instanceof SluiceError && error.code === "compile") typeOf(error.diagnostics).is<readonly Diagnostic[]>();
}
