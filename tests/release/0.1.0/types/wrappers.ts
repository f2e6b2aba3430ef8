// Compiled, never run: an app's own functions in the place of Sluice's methods, as in a logger, a spy or a fake. Their
// parameters have no annotations, so they have the types that Sluice declares, and a wider one would break this.
import type { DeviceBuffer, Float, GemmOptions, Grid, Kernel, KernelArgs, KernelBinding } from "sluice-gpu";
import type { KernelModule, KernelOptions, Runtime, RuntimeOptions, Tunable, TuneOptions, Word } from "sluice-gpu";

/** `uses<T>(value)` compiles if the value may be used as a T. */
declare function uses<T>(value: T): void;

export function loggedKernel(kernel: Kernel, log: Grid[]): Kernel {
  return {
    ...kernel,
    launch(args, grid) {
      uses<KernelArgs>(args);
      log.push(grid);
      kernel.launch(args, grid);
    },
  };
}

export function changedGrids(kernel: Kernel): void {
  const launch = kernel.launch.bind(kernel);
  kernel.launch = (args, grid) => {
    if (grid.indirectWorkgroups) return uses<DeviceBuffer<"u32">>(grid.indirectWorkgroups);
    const sizes = grid.threads ?? grid.workgroups;
    uses<(number | undefined)[]>(typeof sizes === "number" ? [sizes] : sizes.map((size) => size));
    if (grid.threads === 0) grid = { workgroups: 0 };
    launch(args, { ...grid });
  };
  kernel.launch = (args: KernelArgs, grid: Grid) => launch(args, grid);
  kernel.launch = (...call) => {
    uses<[KernelArgs, Grid]>(call);
    launch(...call);
  };
}

export function anyGrid<G extends Grid>(kernel: Kernel, grid: G, call: Parameters<Kernel["launch"]>): void {
  kernel.launch({}, grid);
  uses<[KernelArgs, Grid]>(call);
  uses<typeof call>([{}, grid]);
}

export function loggedBinding(binding: KernelBinding): KernelBinding {
  return {
    ...binding,
    pack: (value) => (uses<number | object>(value), binding.pack(value)),
    unpack: (bytes) => binding.unpack(bytes),
  };
}

export function loggedModule(module: KernelModule): KernelModule {
  return {
    entryPoints: module.entryPoints,
    kernel(entryPoint, options) {
      uses<KernelOptions | undefined>(options);
      return loggedKernel(module.kernel(entryPoint, options), []);
    },
    compile: () => module.compile(),
  };
}

export function loggedTunable(tunable: Tunable<string, number>): Tunable<string, number> {
  return {
    run: (args) => tunable.run(args),
    best: (args) => tunable.best(args),
    tune: (args, options) => (uses<TuneOptions | undefined>(options), tunable.tune(args, options)),
  };
}

export function spiedBuffer(x: DeviceBuffer<"f32">): void {
  const [write, copyFrom] = [x.write.bind(x), x.copyFrom.bind(x)];
  x.write = (data, offset) => (uses<Float32Array | readonly number[]>(data), write(data, offset));
  x.copyFrom = (source, offset) => {
    uses<number>("dtype" in source ? source.byteLength : source.size);
    copyFrom(source, offset);
  };
}

export function loggedRuntime(gpu: Runtime): Runtime {
  return {
    ...gpu,
    fromBytes: (bytes, dtype) => gpu.fromBytes(bytes, dtype),
    zeros: (dtype, length) => gpu.zeros(dtype, length),
    empty: (dtype, length) => gpu.empty(dtype, length),
    scope: (body) => gpu.scope(body),
    module: (wgsl) => (uses<string>(wgsl), loggedModule(gpu.module(wgsl))),
    kernel(wgsl, options) {
      uses<[string, (KernelOptions & { entryPoint?: string }) | undefined]>([wgsl, options]);
      return loggedKernel(gpu.kernel(wgsl, options), []);
    },
    elementwise(statements, args, options) {
      uses<{ label?: string } | undefined>(options);
      gpu.elementwise(statements, args, options);
    },
    gemm(a, b, options) {
      uses<DeviceBuffer<Float>[]>([a, b]);
      uses<GemmOptions<Float>>(options);
      uses<number>(2 * (options.batch ?? 1) * options.m * options.n * options.k);
      return options.alpha === 0 ? gpu.gemm(a, b, { ...options, alpha: 1 }) : gpu.gemm(a, b, options);
    },
    scan: (x, options) => (uses<boolean | undefined>(options?.exclusive), gpu.scan(x, options)),
    sort: (keys, options) => (uses<DeviceBuffer<Word> | undefined>(options?.values), gpu.sort(keys, options)),
    tunable: (spec) => gpu.tunable(spec),
    rehearse: (body, options) => gpu.rehearse(body, options),
    trace: (body) => gpu.trace(body),
    recover: (options) => gpu.recover(options),
  };
}

export function spiedGemm(gpu: Runtime): void {
  const gemm = gpu.gemm.bind(gpu);
  gpu.gemm = (...call) => gemm(...call);
  gpu.gemm = <T extends Float>(a: DeviceBuffer<Float>, b: DeviceBuffer<Float>, options: GemmOptions<T>) =>
    gemm(a, b, options);
  uses<(a: DeviceBuffer<Float>, b: DeviceBuffer<Float>, options: GemmOptions<"f16">) => DeviceBuffer<"f16">>(
    gpu.gemm<"f16">,
  );
}

/** Test runners type the calls of a spy like this. */
export function recordedCalls(gemm: Parameters<Runtime["gemm"]>, reduce: Parameters<Runtime["reduce"]>): void {
  uses<[DeviceBuffer<Float>, DeviceBuffer<Float>, GemmOptions<Float>]>(gemm);
  uses<DeviceBuffer<Word>>(reduce[0]);
  uses<typeof gemm>([gemm[0], gemm[1], { m: 1, n: 1, k: 1 }]);
}

export function backends(options: RuntimeOptions, { properties }: Runtime): void {
  uses<"webgpu" | "dry" | undefined>(options.backend);
  uses<"webgpu" | "dry">(properties.backend);
}

export const methodsOf = ({ gemm }: Runtime, { launch }: Kernel, { copyFrom }: DeviceBuffer<"u8">) => ({
  gemm,
  launch,
  copyFrom,
});
