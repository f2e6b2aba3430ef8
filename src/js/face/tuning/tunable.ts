import { mismatch } from "../errors.js";
import type { Rehearsal, Tunable, TunableSpec, TuneOptions, TuneReport } from "../types/tuning.js";
import { checkIsFunction, checkIsSignal, checkOnlyOption, checkSynchronous } from "../values/checks.js";
import type { Session } from "../wasm/session.js";
import { Call } from "./call.js";
import { countConfigs, describeConfigs } from "./configs.js";
import { DefaultKeys } from "./default-key.js";

/** A report as the wasm gives it: configurations are JSON text, and `best` is a place among them. */
interface RawReport extends Omit<TuneReport<string>, "best"> {
  best: number;
  /** The number of the app's tunable. Built-ins have none. */
  tunable?: number;
}
type Progress = (done: number, total: number, soFar?: RawReport) => void;

/** A runtime's tunables and rehearsals. */
export class Tuning {
  readonly #session: Session;
  #lastNumber = 0;
  /** For each rehearsal under way, the configurations of the tunables that it has met, by their number. */
  readonly #met: Map<number, readonly unknown[]>[] = [];

  constructor(session: Session) {
    this.#session = session;
  }

  tunable<A, C, R>(spec: TunableSpec<A, C, R>): Tunable<A, C, R> {
    const session = this.#session;
    if (typeof spec !== "object" || !spec) throw mismatch("tunable", "an object with name, configs and run", spec);
    checkSynchronous("run", spec.run);
    if (spec.key !== undefined) checkSynchronous("key", spec.key);
    const [count, list] = countConfigs<C>(spec.configs);
    const number = ++this.#lastNumber;
    // As `Spec` in `src/js/tuning/app_call.rs`.
    const facts = [spec.name, number, count, spec.tolerance];
    session.call((core, at) => core.checkTunable(at), facts);
    const configs = list();
    const descriptions = describeConfigs(configs);
    const definition = { session, spec, configs, descriptions, defaultKeys: new DefaultKeys(session) };
    const reportOf = (raw: RawReport): TuneReport<C> => toReport(raw, configs);

    return {
      run: (args) => {
        this.#met.at(-1)?.set(number, configs);
        const call = new Call(definition, args);
        session.call((core, at) => core.runTunable(at, call), facts);
        return call.result as R;
      },
      best: (args) => {
        const call = new Call(definition, args);
        return configs[session.call((core, at) => core.bestConfig(at, call), facts) ?? -1];
      },
      tune: async (args, options) => {
        const progress = progressOf(options, reportOf);
        const tune = (): Promise<RawReport> => {
          const call = new Call(definition, args);
          return session.call((core, at) => core.tune(at, call, progress), [...facts, options]);
        };
        const raw = await session.wait(tune, options?.signal);
        await session.storeTuning();
        return reportOf(raw);
      },
    };
  }

  async rehearse(body: () => unknown, options?: { tune?: boolean | TuneOptions }): Promise<Rehearsal> {
    const session = this.#session;
    checkSynchronous("rehearse", body);
    checkOnlyOption("rehearse", options, "tune");
    const tune = options?.tune;
    const tuning = tune === true ? {} : tune || undefined;
    const met = new Map<number, readonly unknown[]>();
    const reportOf = (raw: RawReport): TuneReport =>
      toReport(raw, met.get(raw.tunable ?? 0) ?? raw.results.map(({ config }) => JSON.parse(config)));
    const progress = progressOf(tuning, reportOf);
    const rehearsedBody = (): void => {
      this.#met.push(met);
      session.rehearsals++;
      try {
        const result = body();
        // What follows from a read in here can only reject, and nobody else will see this promise.
        if (result instanceof Promise) result.catch(() => {});
      } finally {
        session.rehearsals--;
        this.#met.pop();
      }
    };
    const start = (): Promise<Omit<Rehearsal, "tuned"> & { tuned: RawReport[] }> =>
      session.call((core, at) => core.rehearse(at, rehearsedBody, progress), [tuning]);
    const raw = await session.wait(start, tuning?.signal);
    await session.storeTuning();
    return { ...raw, tuned: raw.tuned.map(reportOf) };
  }
}

function toReport<C>({ name, best, source, results }: RawReport, configs: readonly C[]): TuneReport<C> {
  return {
    name,
    best: configs[best],
    source,
    results: results.map((result, place) => ({ ...result, config: configs[place] })),
  };
}

function progressOf(options: TuneOptions | undefined, reportOf: (raw: RawReport) => TuneReport): Progress {
  const { signal, onProgress, onResults } = options ?? {};
  if (signal !== undefined) checkIsSignal(signal);
  if (onProgress !== undefined) checkIsFunction("onProgress", onProgress);
  if (onResults !== undefined) checkIsFunction("onResults", onResults);
  return (done, total, soFar) => {
    signal?.throwIfAborted();
    if (soFar) options?.onResults?.(reportOf(soFar).results, soFar.name);
    options?.onProgress?.(done, total);
    signal?.throwIfAborted();
  };
}
