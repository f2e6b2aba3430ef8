import { type Runtime, type StaticProperties, createRuntime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { onAbort } from "./dom.ts";

/** What executes a view's kernels, which decides how much work a frame may be. */
export type Executor = "gpu" | "software" | "cpu";

export const EXECUTOR_WORDS: Record<Executor, string> = {
  gpu: "On your GPU",
  software: "On a software GPU, so at a smaller size",
  cpu: "On Sluice's CPU backend, at a small size",
};

export const executorOf = ({ backend, isSoftware }: StaticProperties): Executor =>
  backend !== "webgpu" ? "cpu" : isSoftware ? "software" : "gpu";

/** The page's runtime, or where that is dry and so executes nothing, one on the CPU that ends with the view. */
export async function executingRuntime({ gpu, signal }: ViewContext): Promise<Runtime> {
  if (gpu.device) {
    // The microtask comes after the view has disposed its textures, which would otherwise wait in the pool.
    onAbort(signal, () => queueMicrotask(() => trim(gpu)));
    return gpu;
  }
  const { cpu } = await import("sluice-gpu/cpu");
  const runtime = await createRuntime({ backend: cpu(), profile: "webgpu-compatibility" });
  onAbort(signal, () => runtime.dispose());
  return runtime;
}

function trim(gpu: Runtime): void {
  try {
    gpu.trim();
  } catch {
    // A device that was lost has no memory left to give back.
  }
}
