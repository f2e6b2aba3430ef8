import { SluiceError } from "../errors.js";
import { checkIsFunction } from "../values/checks.js";
import type { Session } from "../wasm/session.js";
import type { Trace, TraceEntry } from "../types/api.js";

interface TimedEntry {
  entry: TraceEntry;
  hostMs: number;
  /** On the GPU's own clock. */
  gpuStartMs?: number;
}

export async function trace<R>(session: Session, body: () => R): Promise<Trace<R>> {
  checkIsFunction("trace", body);
  const id = session.call((core) => core.beginTrace());
  const { generation } = session;
  let result: R | Awaited<R>;
  try {
    result = body();
    // An await would let other code run, and its work would get into the trace of a synchronous body.
    if (typeof (result as PromiseLike<unknown> | undefined)?.then === "function") result = await result;
  } catch (error) {
    if (generation === session.generation) void session.callIfUsable((core) => core.endTrace(id));
    throw error;
  }
  if (generation !== session.generation) throw new SluiceError("device-lost", "the runtime failed during the trace");
  const timed: TimedEntry[] = await session.wait(() => session.call((core) => core.endTrace(id)));
  session.checkAlive();
  return { result: await result, entries: timed.map(({ entry }) => entry), chromeTrace: () => chromeTrace(timed) };
}

const CALLS_TRACK = 1;
const GPU_TRACK = 2;

/** The two clocks have no common origin, so the GPU's track starts at the first submit. */
function chromeTrace(timed: readonly TimedEntry[]): string {
  const origin = timed[0]?.hostMs ?? 0;
  const firstSubmit = (timed.find(({ entry }) => entry.kind === "submit")?.hostMs ?? origin) - origin;
  const gpuOrigin = timed.reduce((least, { gpuStartMs }) => Math.min(least, gpuStartMs ?? Infinity), Infinity);
  const track = (tid: number, name: string): object => ({
    name: "thread_name",
    ph: "M",
    ts: 0,
    pid: 1,
    tid,
    args: { name },
  });
  const traceEvents = [track(CALLS_TRACK, "Sluice calls"), track(GPU_TRACK, "GPU")];
  let ts = -1;
  for (const { entry, hostMs, gpuStartMs } of timed) {
    const event = {
      name: entry.kind === "launch" ? entry.label : entry.kind,
      cat: entry.kind,
      ph: "X",
      pid: 1,
      args: entry,
    };
    // A coarse clock gives many calls one time. Each gets a microsecond, to keep their order visible.
    ts = Math.max(ts + 1, (hostMs - origin) * 1000);
    traceEvents.push({ ...event, tid: CALLS_TRACK, ts, dur: 1 });
    if (entry.kind === "launch" && gpuStartMs !== undefined) {
      traceEvents.push({
        ...event,
        tid: GPU_TRACK,
        ts: (firstSubmit + gpuStartMs - gpuOrigin) * 1000,
        dur: (entry.gpuMs ?? 0) * 1000,
      });
    }
  }
  return JSON.stringify({ traceEvents });
}
