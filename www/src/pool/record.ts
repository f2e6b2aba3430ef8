import { type PoolBuffer, type Runtime, type RuntimeOptions, type RuntimeStats, createRuntime } from "sluice-gpu";
import wgsl from "./double.wgsl";
import type { Workload } from "./workloads.ts";

export type Thresholds = NonNullable<RuntimeOptions["flush"]>;

/** The pool after one call. */
export interface Step {
  action: string;
  buffers: PoolBuffer[];
  stats: RuntimeStats;
  /** The cause of each submit that the call made. */
  submits: string[];
}

/**
 * Runs a workload on a new runtime over the page's device. Sluice also submits when the task ends, so the whole run is
 * synchronous, and is played back afterwards.
 */
export async function record({ device }: Runtime, workload: Workload, flush: Thresholds): Promise<Step[]> {
  const gpu = await createRuntime({ ...(device ? { device } : { backend: "dry" }), flush, persistTuning: false });
  try {
    const kernel = gpu.kernel(wgsl);
    await kernel.compile();

    const steps: Step[] = [];
    const note = (action: string): void => {
      const [before, stats] = [steps.at(-1)?.stats.flushes, gpu.stats()];
      const submits = Object.entries(stats.flushes).flatMap(([cause, total]) =>
        Array<string>(total - (before?.[cause] ?? 0)).fill(cause),
      );
      steps.push({ action, buffers: gpu.poolBuffers(), stats, submits });
    };
    note("start");
    gpu.scope(() => {
      for (const action of workload.steps(gpu, kernel)) note(action);
      gpu.flush();
      note("flush");
    });
    await gpu.sync();
    return steps;
  } finally {
    gpu.dispose();
  }
}
