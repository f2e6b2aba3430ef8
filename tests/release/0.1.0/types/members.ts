// Compiled, never run: every exported type, and every member of each. What Sluice takes is written out in full, and
// what it gives is only assigned, so that this still compiles when members and codes are added.
import { bucket, createRuntime, DeviceBuffer, DeviceProperties, SluiceError } from "sluice-gpu";
import type * as Sluice from "sluice-gpu";
import type * as Inline from "sluice-gpu/inline";

/** `gives<T>(a, b)` compiles if each value may be used as a T. */
declare function gives<T>(...values: T[]): void;
/** `takes<T>(a, b)` compiles if each value may be passed as a T. */
declare function takes<T>(...values: T[]): void;
type Triple = readonly [number, number, number];

export function names(): void {
  takes<Sluice.DType>("f32", "f16", "i32", "u32", "i16", "u16", "i8", "u8");
  takes<Sluice.Float>("f32", "f16");
  takes<Sluice.Word>("f32", "i32", "u32");
  takes<Sluice.KeyPart>("a", 1, true);
  takes<Sluice.Dim>(1, [1], [1, 2], [1, 2, 3]);
  takes<Sluice.KernelArgs>({}, { a: 1 }, new (class {})());
  takes<Sluice.SluiceErrorCode>("unavailable", "compile", "invalid-argument", "aliasing", "limit", "unsupported");
  takes<Sluice.SluiceErrorCode>("out-of-memory", "disposed", "not-executed", "device-lost", "tuning", "internal");
  gives<number>(bucket(3));
}

export function arrays(of: Sluice.TypedArrayOf, owned: Sluice.TypedArrayOf<ArrayBuffer>): void {
  gives<[Float32Array, Float16Array, Int32Array, Uint32Array]>([of.f32, of.f16, of.i32, of.u32]);
  gives<[Int16Array, Uint16Array, Int8Array, Uint8Array]>([of.i16, of.u16, of.i8, of.u8]);
  gives<ArrayBuffer>(owned.f32.buffer);
}

export function options(device: GPUDevice, gpu: GPU, module: WebAssembly.Module, saved: Sluice.StaticProperties): void {
  const standIn: Sluice.StandIn = ({ x }, workgroups) => gives<[number, number, number]>(workgroups, x);
  takes<Sluice.RuntimeOptions>(
    {},
    { backend: "webgpu", device, gpu, powerPreference: "high-performance", profile: "webgpu-default" },
    { backend: "dry", powerPreference: "low-power", profile: saved, standIns: { standIn } },
    {
      memoryLimit: 1,
      flush: { launches: 1, lockedBuffers: 1, lockedBytes: 1 },
      persistTuning: true,
      initialTuning: "",
    },
    { flush: {}, profile: { vendor: "" }, builtins: "skip", unexecuted: "reject" },
    { builtins: "cpu", unexecuted: "zeros" },
    ...["", new URL(""), new ArrayBuffer(0), new Uint8Array(), module].map((wasm) => ({ wasm })),
  );
  gives<Promise<Sluice.Runtime>>(createRuntime(), createRuntime({}));
}

export function runtime(gpu: Sluice.Runtime, device: GPUDevice): void {
  gives<Disposable>(gpu);
  gives<Inline.Runtime>(gpu);
  gives<DeviceProperties>(gpu.properties);
  gives<GPUDevice | null>(gpu.device);
  gives<boolean>(gpu.isDisposed);
  gives<DeviceBuffer<"f32">>(gpu.from([1] as const), gpu.from(new Float32Array()), gpu.zeros("f32", 1));
  gives<DeviceBuffer<"u8">>(gpu.from([1], "u8"), gpu.empty("u8", 1), gpu.fromBytes(new SharedArrayBuffer(0), "u8"));
  gives<DeviceBuffer<"i32">>(gpu.fromBytes(new DataView(new ArrayBuffer(0)), "i32"));
  gives<string>(
    gpu.scope(() => ""),
    gpu.exportTuning(),
  );
  gives<Promise<number>>(gpu.scope(async () => 1));
  gives<Sluice.RuntimeStats>(gpu.stats());
  gives<Sluice.LiveBuffer[]>(gpu.liveBuffers());
  gives<Sluice.PoolBuffer[]>(gpu.poolBuffers());
  gives<Sluice.KernelModule>(gpu.module(""));
  gives<Sluice.Kernel>(gpu.kernel(""), gpu.kernel("", { entryPoint: "", constants: { N: 1 }, label: "" }));
  gives<Promise<Sluice.Rehearsal>>(
    gpu.rehearse(() => 1),
    gpu.rehearse(() => 1, { tune: { budgetMs: 1 } }),
  );
  gives<Promise<Sluice.Trace<number>>>(gpu.trace(() => 1));
  gives<Promise<Sluice.DeviceLoss>>(gpu.lost);
  gives<Promise<void>>(gpu.sync(), gpu.recover(), gpu.recover({ device }));
  gives<void>(gpu.trim(), gpu.flush(), gpu.dispose(), gpu[Symbol.dispose]());
}

export function buffers(x: DeviceBuffer<"f32">, bytes: DeviceBuffer<"u8">, raw: GPUBuffer): void {
  gives<Disposable>(x);
  gives<"f32">(x.dtype);
  gives<number>(x.length, x.byteLength);
  gives<boolean>(x.isUnique, x.isDisposed);
  x.label = `${x.label}`;
  gives<DeviceBuffer<"f32">>(x.clone(), x.view(1), x.view(1, 2), x.keep(), bytes.as("f32"));
  gives<void>(x.write([1] as const), x.write(new Float32Array(), 1), bytes.write(new Uint8ClampedArray()), x.fill(1));
  gives<void>(x.copyFrom(x), x.copyFrom(raw, 1), x.dispose(), x[Symbol.dispose]());
  gives<Promise<Float32Array<ArrayBuffer>>>(x.read());
  gives<Promise<Uint8ClampedArray>>(bytes.read(new Uint8ClampedArray()));
  gives<{ buffer: GPUBuffer; offset: number; size: number }>(x.expose());
}

export function kernels(module: Sluice.KernelModule, kernel: Sluice.Kernel, binding: Sluice.KernelBinding): void {
  takes<Sluice.KernelOptions>({}, { constants: new (class {})(), label: "" });
  gives<readonly string[]>(module.entryPoints);
  gives<Sluice.Kernel>(module.kernel(), module.kernel("main"), module.kernel(undefined, { label: "" }));
  gives<Promise<Sluice.Diagnostic[]>>(module.compile(), kernel.compile());
  gives<[string, Sluice.KernelModule, boolean]>([kernel.label, kernel.module, kernel.isCompiled]);
  gives<[Triple, number]>([kernel.workgroupSize, kernel.workgroupMemoryBytes]);
  gives<Readonly<Record<string, Sluice.KernelBinding>>>(kernel.bindings);
  takes<Sluice.Grid>({ threads: [1, 2, 3] }, { workgroups: 1 });
  gives<void>(kernel.launch({}, { threads: 1 }));
  gives<number>(
    binding.group,
    binding.binding,
    binding.minBytes,
    binding.stride,
    binding.unpack<number>(new Int8Array()),
  );
  takes<typeof binding.kind>("uniform", "read", "read_write", "texture", "storage_texture", "sampler");
  gives<Uint8Array<ArrayBuffer>>(binding.pack(1), binding.pack({ a: [1] }));
}

export function builtins(gpu: Sluice.Runtime, x: DeviceBuffer<"f32">, words: DeviceBuffer<Sluice.Word>): void {
  const shape = { m: 1, n: 1, k: 1 };
  takes<Sluice.GemmOptions<"f32">>(
    { ...shape, transposeA: true, transposeB: true, alpha: 1, beta: 1, lda: 1, ldb: 1, ldc: 1 },
    { ...shape, batch: 1, strideA: 1, strideB: 1, strideC: 1, c: x, dtype: "f32" },
  );
  gives<DeviceBuffer<"f32">>(gpu.gemm(x, x, shape), gpu.scan(x), gpu.scan(x, { exclusive: true, out: x }));
  gives<DeviceBuffer<"f32">>(gpu.reduce(x, "sum", { segment: 1 }), gpu.reduce(x, "min"), gpu.reduce(x, "max"));
  gives<DeviceBuffer<"u32">>(gpu.reduce(words, "argmin"), gpu.reduce(words, "argmax", { segment: 1 }));
  gives<void>(gpu.sort(words), gpu.sort(words, { values: words, descending: true }));
  gives<void>(gpu.elementwise("", { x }), gpu.elementwise("", { x }, { label: "" }));
}

export function tuning(tunable: Sluice.Tunable<string, number, boolean>, report: Sluice.TuneReport<number>): void {
  const run = (config: number, args: string) => args.length > config;
  takes<Sluice.TunableSpec<string, number, boolean>>(
    { name: "", configs: [1] as const, run, key: (args) => args.length, tolerance: 0.1 },
    { name: "", configs: [1], run, key: (args) => [args, 1, true] as const, tolerance: "unchecked" },
  );
  takes<Sluice.TunableSpec<void, { size: number }, void>>({ name: "", configs: { size: [1, 2] }, run() {} });
  takes<Sluice.TuneOptions>(
    {},
    {
      budgetMs: 1,
      force: true,
      signal: new AbortController().signal,
      onProgress: (done, total) => gives<number>(done, total),
      onResults: (results, name) => gives<[Sluice.TuneReport["results"], string]>([results, name]),
    },
  );
  gives<Sluice.Tunable<string, number>["run"]>(() => {});
  gives<[boolean, number | undefined]>([tunable.run(""), tunable.best("")]);
  gives<Promise<Sluice.TuneReport<number>>>(tunable.tune(""), tunable.tune("", {}));
  gives<[string, number]>([report.name, report.best]);
  takes<typeof report.source>("measured", "cache", "unmeasured");
  for (const { config, status, ms, reason } of report.results) {
    gives<[number, string, number | undefined, string | undefined]>([config, status, ms, reason]);
    takes<typeof status>("ok", "failed", "wrong-result", "skipped");
  }
}

export function reports(rehearsal: Sluice.Rehearsal, stats: Sluice.RuntimeStats, loss: Sluice.DeviceLoss): void {
  gives<[number, number, Sluice.TuneReport[]]>([rehearsal.launches, rehearsal.peakBytes, rehearsal.tuned]);
  gives<number>(stats.handles, stats.collected, stats.bytesInUse, stats.bytesReserved, stats.peakBytesReserved);
  gives<number>(stats.lockedBuffers, stats.lockedBytes, stats.pendingLaunches, stats.launches, stats.submits);
  gives<number>(stats.buffersCreated, stats.pipelinesCompiled, stats.bindGroupsCreated);
  gives<number>(stats.flushes.launches, stats.flushes.lockedBuffers, stats.flushes.lockedBytes, stats.flushes["read"]);
  gives<string>(loss.reason, loss.message);
}

export function listings(live: Sluice.LiveBuffer, pooled: Sluice.PoolBuffer, trace: Sluice.Trace<Promise<1>>): void {
  gives<[string, Sluice.DType, number]>([live.label, live.dtype, live.byteLength]);
  gives<[number, number, boolean, boolean]>([pooled.id, pooled.byteLength, pooled.isInUse, pooled.isLocked]);
  gives<[1, Sluice.TraceEntry[], string]>([trace.result, trace.entries, trace.chromeTrace()]);
  for (const entry of trace.entries) {
    switch (entry.kind) {
      case "launch":
        gives<[string, Triple | "indirect", number | undefined]>([entry.label, entry.workgroups, entry.gpuMs]);
        gives<string[]>(entry.reads, entry.writes);
        break;
      case "write":
      case "fill":
      case "copy":
      case "read":
        gives<number>(entry.bytes);
        break;
      case "submit":
        gives<string>(entry.cause);
    }
  }
}

export function errors(error: SluiceError, diagnostic: Sluice.Diagnostic): void {
  gives<Error>(error);
  gives<[string, Sluice.SluiceErrorCode, readonly Sluice.Diagnostic[]]>([error.name, error.code, error.diagnostics]);
  gives<[string, number, number]>([diagnostic.message, diagnostic.line, diagnostic.column]);
  takes<typeof diagnostic.severity>("error", "warning", "info");
}

export function properties(live: DeviceProperties, saved: Sluice.StaticProperties): void {
  gives<Sluice.StaticProperties>(live, live.toJSON());
  gives<number>(live.pendingLaunches, live.lockedBuffers, live.bytesInUse, live.bytesReserved);
  gives<boolean>(live.isLost, saved.isSoftware);
  gives<number | undefined>(saved.formatVersion);
  takes<typeof saved.backend>("webgpu", "dry");
  gives<string>(saved.vendor, saved.architecture, saved.description);
  gives<readonly string[]>(saved.features, saved.wgslFeatures);
  gives<number>(
    saved.subgroupMinSize,
    saved.subgroupMaxSize,
    saved.maxTextureDimension1D,
    saved.maxTextureDimension2D,
    saved.maxTextureDimension3D,
    saved.maxTextureArrayLayers,
    saved.maxBindGroups,
    saved.maxBindGroupsPlusVertexBuffers,
    saved.maxBindingsPerBindGroup,
    saved.maxBufferSize,
    saved.maxDynamicUniformBuffersPerPipelineLayout,
    saved.maxDynamicStorageBuffersPerPipelineLayout,
    saved.maxSampledTexturesPerShaderStage,
    saved.maxSamplersPerShaderStage,
    saved.maxStorageBuffersPerShaderStage,
    saved.maxStorageTexturesPerShaderStage,
    saved.maxUniformBuffersPerShaderStage,
    saved.maxStorageBuffersInVertexStage,
    saved.maxStorageBuffersInFragmentStage,
    saved.maxStorageTexturesInVertexStage,
    saved.maxStorageTexturesInFragmentStage,
    saved.maxUniformBufferBindingSize,
    saved.maxStorageBufferBindingSize,
    saved.minUniformBufferOffsetAlignment,
    saved.minStorageBufferOffsetAlignment,
    saved.maxVertexBuffers,
    saved.maxVertexAttributes,
    saved.maxVertexBufferArrayStride,
    saved.maxInterStageShaderVariables,
    saved.maxColorAttachments,
    saved.maxColorAttachmentBytesPerSample,
    saved.maxImmediateSize,
    saved.maxComputeWorkgroupStorageSize,
    saved.maxComputeWorkgroupSizeX,
    saved.maxComputeWorkgroupSizeY,
    saved.maxComputeWorkgroupSizeZ,
    saved.maxComputeWorkgroupsPerDimension,
    saved.maxComputeInvocationsPerWorkgroup,
  );
}
