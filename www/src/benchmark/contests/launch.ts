import { duration } from "../../ui/format.ts";
import { type Contest, type Entrant, expectEqual, repeat } from "../contest.ts";
import wgsl from "./increment.wgsl";

const LEAST_CHAIN = 512;

const sluice: Entrant = {
  label: "Sluice",
  isSluice: true,
  async measure({ gpu, time }) {
    const [kernel, counter] = [gpu.kernel(wgsl), gpu.zeros("u32", 1)];
    await kernel.compile();
    let launched = 0;
    const ms = await time((launches) => {
      launched += launches;
      repeat(launches, () => kernel.launch({ counter }, { workgroups: 1 }));
    }, LEAST_CHAIN);
    expectEqual(await counter.read(), [launched]);
    return ms;
  },
};

const byHand = (label: string, launchesPerSubmit?: number): Entrant => ({
  label,
  isSluice: false,
  async measure({ hand, time }) {
    const counter = hand.storage(4);
    const launch = await hand.launcher(wgsl, [counter], [1]);
    let launched = 0;
    const ms = await time((launches) => {
      launched += launches;
      launch(launches, launchesPerSubmit);
    }, LEAST_CHAIN);
    expectEqual(await hand.read(counter, new Uint32Array(1)), [launched]);
    return ms;
  },
});

export const launchContest: Contest = {
  title: "One small launch",
  words:
    "A chain of tiny kernels, each depending on the last. By hand, one bind group serves them all. " +
    "The browser's own speed drifts, so the three take their batches in turns.",
  scale: "time",
  format: duration,
  takesTurns: true,
  entrants: [sluice, byHand("By hand, batched"), byHand("By hand, a submit each", 1)],
};
