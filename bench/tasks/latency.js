// How long a result takes to arrive, what waiting does to a page that animates, and what `throttle` bounds.
import { incrementByHand, incrementBySluice } from "../contenders/increment.js";
import { checkEach } from "../work/check.js";
import INCREMENT from "../work/increment.wgsl";
import { withRuntime } from "./runtime.js";
import { median, timed } from "./timing.js";

const LAUNCHES_TO_CALIBRATE = 200;
/** A frame that comes this many intervals after the one before has missed its turn. */
const LATE = 1.5;

/** How many launches keep the GPU busy for `jobMs`, and how long they really take. With no `jobMs`, one launch. */
async function calibrate(job, jobMs) {
  if (!jobMs) return { launches: 1 };
  await job.run(LAUNCHES_TO_CALIBRATE);
  // The difference leaves out the time that the result takes to arrive.
  const short = await timed(() => job.run(LAUNCHES_TO_CALIBRATE));
  const long = await timed(() => job.run(11 * LAUNCHES_TO_CALIBRATE));
  const launchMs = (long - short) / (10 * LAUNCHES_TO_CALIBRATE);
  const launches = Math.max(1, Math.round(jobMs / launchMs));
  return { launches, gpuMs: launches * launchMs };
}

/** The time from the job's first launch to its result, which is then checked. */
async function roundTrip(job, launches) {
  const start = performance.now();
  const result = await job.run(launches);
  const ms = performance.now() - start;
  job.check(result);
  return ms;
}

/** The three take turns on one device, in runs of `repeats`. Gives the median of each, after the rounds that warm up. */
export const roundTrips = ({ length, jobMs, repeats, warmUps, rounds }) =>
  withRuntime({}, (gpu) =>
    withRuntime({ device: gpu.device, latency: "low" }, async (lowLatency) => {
      const jobs = {
        plainMs: await incrementByHand(gpu.device, length),
        ms: await incrementBySluice(gpu, length),
        lowMs: await incrementBySluice(lowLatency, length),
      };
      const { launches, gpuMs } = await calibrate(jobs.plainMs, jobMs);
      const times = { plainMs: [], ms: [], lowMs: [] };
      for (let round = -warmUps; round < rounds; round++) {
        for (const [name, job] of Object.entries(jobs)) {
          for (let repeat = 0; repeat < repeats; repeat++) {
            const ms = await roundTrip(job, launches);
            if (round >= 0) times[name].push(ms);
          }
        }
      }
      return { gpuMs, ...Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])) };
    }),
  );

const ACTIVITIES = {
  idle: async () => () => new Promise((resolve) => setTimeout(resolve, 50)),
  async reads(gpu, { length, jobMs }) {
    const job = await incrementBySluice(gpu, length);
    const { launches } = await calibrate(job, jobMs);
    return () => roundTrip(job, launches);
  },
  async loads(gpu, { bytes }) {
    const data = new Uint32Array(bytes / 4).map((_, index) => index);
    return async () => {
      const buffer = await gpu.load(data, "u32");
      checkEach(await buffer.view(data.length - 1).read(), () => data.length - 1);
      buffer.dispose();
    };
  },
};

/** Repeats an activity with no pause while `frames` are drawn. It must run on the page's own thread. */
export const animating = ({ activity, latency, frames, ...sizes }) =>
  withRuntime({ latency }, async (gpu) => {
    const step = await ACTIVITIES[activity](gpu, sizes);
    await step();
    const marker = document.body.appendChild(document.createElement("progress"));
    const starts = [];
    const draw = (start) => {
      marker.value = starts.push(start) / frames;
      if (starts.length <= frames) requestAnimationFrame(draw);
    };
    requestAnimationFrame(draw);
    let steps = 0;
    for (; starts.length <= frames; steps++) await step();
    marker.remove();
    const gaps = starts.slice(1).map((start, index) => start - starts[index]);
    const intervalMs = median(gaps);
    return { steps, intervalMs, dropped: gaps.filter((gap) => gap > LATE * intervalMs).length };
  });

/** Frames of an upload and slow work, made faster than the GPU runs them. Gives the most that was in flight. */
export const backPressure = ({ isThrottled, frames, bytes, length, launches }) =>
  withRuntime({}, async (gpu) => {
    const [kernel, y] = [gpu.kernel(INCREMENT), gpu.zeros("u32", length)];
    const [input, data] = [gpu.empty("u32", bytes / 4), new Uint32Array(bytes / 4)];
    await kernel.compile();
    const most = { submits: 0, bytes: 0 };
    const ms = await timed(async () => {
      for (let frame = 0; frame < frames; frame++) {
        data[0] = frame;
        input.write(data);
        for (let launch = 0; launch < launches; launch++) kernel.launch({ y }, { threads: length });
        gpu.flush();
        const { submitsInFlight, bytesInFlight } = gpu.stats();
        most.submits = Math.max(most.submits, submitsInFlight);
        most.bytes = Math.max(most.bytes, bytesInFlight);
        await (isThrottled ? gpu.throttle() : new Promise((resolve) => setTimeout(resolve)));
      }
      await gpu.sync();
    });
    checkEach(await y.view(0, 1).read(), () => frames * launches);
    checkEach(await input.view(0, 1).read(), () => frames - 1);
    return { ms, ...most };
  });
