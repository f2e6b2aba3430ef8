import type { Session } from "../wasm/session.js";
import { type Change, loadDocuments, saveChanges } from "./database.js";

/** Where a runtime's winners come from, and where they go. */
export class TuningStore {
  readonly #session: Session;
  readonly #initial: string | undefined;
  readonly #persists: boolean;
  /** What this runtime has measured, by key, so that it outlives a wasm instance that fails. */
  readonly #measured = new Map<string, object>();
  #saved = Promise.resolve();

  constructor(session: Session, initial: string | undefined, persists: boolean) {
    this.#session = session;
    this.#initial = initial;
    this.#persists = persists;
  }

  /** Gives the wasm the winners for a new device. What was measured on this machine comes last, and so prevails. */
  async load(): Promise<void> {
    const session = this.#session;
    const stored = this.#persists ? await loadDocuments(session.call((core) => core.tuningIdentity())) : [];
    for (const document of [this.#initial, ...stored, ...this.#measured.values()]) {
      try {
        const parsed: unknown = typeof document === "string" ? JSON.parse(document.trim()) : document;
        if (parsed) session.call((core, at) => core.importTuning(at), [parsed]);
      } catch {
        // Damaged tuning only costs speed.
      }
    }
  }

  /** Never rejects. */
  saveChanges(): Promise<void> {
    const changes: Change[] = this.#session.callIfUsable((core) => core.takeTuningChanges()) ?? [];
    for (const { key, document } of changes) {
      if (document) this.#measured.set(key, document);
      else this.#measured.delete(key);
    }
    if (this.#persists) this.#saved = this.#saved.then(() => saveChanges(changes));
    return this.#saved;
  }
}
