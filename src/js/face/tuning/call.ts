import { mismatch } from "../errors.js";
import type { TunableSpec } from "../types/tuning.js";
import type { Session } from "../wasm/session.js";
import type { DefaultKeys } from "./default-key.js";
import { returnedBuffers } from "./returned.js";

/** What all calls of one tunable share. */
export interface Definition<A, C, R> {
  session: Session;
  spec: TunableSpec<A, C, R>;
  configs: readonly C[];
  descriptions: readonly string[];
  defaultKeys: DefaultKeys;
}

/** A tunable with the arguments of one call. The wasm calls these methods, from `src/js/tuning/app_call.rs`. */
export class Call<A, C, R> {
  /** What the last `run` returned. */
  result: R | undefined;
  readonly #definition: Definition<A, C, R>;
  readonly #args: A;
  /** The app's own key. It is made at once, so that a faulty `key` function fails even while there is no winner. */
  readonly #ownKey: string | undefined;

  constructor(definition: Definition<A, C, R>, args: A) {
    const { spec } = definition;
    this.#definition = definition;
    this.#args = args;
    this.#ownKey = spec.key && keyText(spec.key(args));
  }

  key(): string {
    return this.#ownKey ?? this.#definition.defaultKeys.of(this.#args);
  }

  describe(config: number): string {
    return this.#definition.descriptions[config];
  }

  run(config: number): void {
    const { session, spec, configs } = this.#definition;
    session.tunableRuns++;
    try {
      this.result = spec.run(configs[config], this.#args);
    } finally {
      session.tunableRuns--;
    }
  }

  /** Gives where the buffers' tokens begin. They stay until the next call, and the wasm reads them before that. */
  returned(callsGetters: boolean): number {
    const { session } = this.#definition;
    return session.call((_, at) => at, returnedBuffers(this.result, session, callsGetters));
  }
}

function keyText(key: unknown): string {
  const parts: unknown[] = Array.isArray(key) ? key : [key];
  for (const part of parts) {
    if (!["string", "number", "boolean"].includes(typeof part))
      throw mismatch("key", "strings, numbers or booleans", part);
  }
  return `[${parts.map((part) => (typeof part === "string" ? JSON.stringify(part) : part))}]`;
}
