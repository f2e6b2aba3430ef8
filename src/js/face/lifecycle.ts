import { Core } from "#wasm";
import { type Connection, connect } from "./device.js";
import { SluiceError, mismatch } from "./errors.js";
import { snapshot } from "./fields.js";
import { type DeviceProperties, propertiesOf } from "./properties.js";
import { Host, Session, disposedError } from "./session.js";
import { type Change, loadDocuments, saveChanges } from "./store.js";
import type { DeviceLoss, RuntimeOptions } from "./types.js";

/** One of a runtime's successive devices. */
interface Tenure {
  connection: Connection | undefined;
  properties: DeviceProperties;
  lost: Promise<DeviceLoss>;
  /** Only the first call counts. */
  end(loss: DeviceLoss): void;
}

/** A runtime's device, from the first request through loss and recovery to disposal. */
export class Lifecycle {
  readonly session: Session = new Session();
  readonly #options: RuntimeOptions;
  #tenure!: Tenure;
  #recovery: Promise<void> | undefined;

  static async open(options: RuntimeOptions): Promise<Lifecycle> {
    const lifecycle = new Lifecycle(options);
    const { session } = lifecycle;
    const { initialTuning, standIns } = options;
    if (initialTuning !== undefined && typeof initialTuning !== "string") {
      throw mismatch("initialTuning", "the text from `exportTuning()`", initialTuning);
    }
    const profile = (options.profile as DeviceProperties | undefined)?.toJSON?.() ?? options.profile;
    const plain = { ...options, profile, device: undefined, gpu: undefined, wasm: undefined, initialTuning: undefined };
    const host = new Host(session);
    Core.checkOptions(host, ...session.encode(plain));
    if (options.backend === "dry") session.standIns = new Map(Object.entries(snapshot(standIns) ?? {}));

    await lifecycle.#move(options.device, async (connection) => {
      const tokens = session.encode(plain, connection?.description, connection?.subgroupMatrices);
      session.open(await Core.open(host, connection?.device, ...tokens));
    });
    return lifecycle;
  }

  private constructor(options: RuntimeOptions) {
    this.#options = options;
    const { session } = this;
    let stored = Promise.resolve();
    session.storeTuning = () => {
      const changes = session.callIfOpen<Change[]>("takeTuningChanges") ?? [];
      if (this.#persists) stored = stored.then(() => saveChanges(changes));
      return stored;
    };
  }

  get #persists(): boolean {
    return this.#options.backend !== "dry" && this.#options.persistTuning !== false;
  }

  get tenure(): Readonly<Tenure> {
    return this.#tenure;
  }

  async #move(given: GPUDevice | undefined, attach: (connection?: Connection) => Promise<void>): Promise<void> {
    const connection = this.#options.backend === "dry" ? undefined : await connect(this.#options, given);
    try {
      await attach(connection);
      this.#tenure = this.#begin(connection);
    } catch (error) {
      if (connection?.isOurs) connection.device.destroy();
      throw error;
    }
    // What was measured on this very machine comes last, and so prevails.
    const stored = this.#persists ? await loadDocuments(this.session.call("tuningIdentity")) : [];
    for (const document of [this.#options.initialTuning, ...stored]) this.#importTuning(document);
  }

  #importTuning(document: unknown): void {
    try {
      if (typeof document === "string") this.session.call("importTuning", [JSON.parse(document.trim())]);
    } catch {
      // Damaged tuning only costs speed.
    }
  }

  #begin(connection: Connection | undefined): Tenure {
    const { session } = this;
    const watcher = new LossWatcher();
    const properties = propertiesOf(session.call("properties"), {
      isLost: () => watcher.isLost,
      stats: () => session.stats(),
    });
    const end = (loss: DeviceLoss): void => {
      if (!watcher.announce(loss) || !session.coreIfOpen) return;
      session.call("lose", [loss.message || loss.reason]);
      session.rejectWaiting(new SluiceError("device-lost", `the GPU device was lost: ${loss.message || loss.reason}`));
    };
    const tenure = { connection, properties, lost: watcher.lost, end };
    if (connection) watcher.watch(connection.device, new WeakRef(tenure));
    return tenure;
  }

  recover(given: GPUDevice | undefined): Promise<void> {
    this.#recovery ??= this.#recover(given).finally(() => (this.#recovery = undefined));
    return this.#recovery;
  }

  async #recover(given: GPUDevice | undefined): Promise<void> {
    const { session } = this;
    const old = this.#tenure;
    if (!session.coreIfOpen) throw disposedError();
    if (old.connection?.isOurs === false && !given) {
      throw new SluiceError(
        "invalid-argument",
        "this runtime uses the app's own device, so `recover` needs a new `device`",
      );
    }
    await this.#move(given, async (connection) => {
      old.end({ reason: "replaced", message: "`recover` moved the runtime to another device" });
      if (connection && connection.device === old.connection?.device) connection.isOurs = old.connection.isOurs;
      else release(old);
      await session.start("recover", [connection?.description, connection?.subgroupMatrices], connection?.device);
    });
    if (!session.coreIfOpen) throw disposedError();
  }

  dispose(): void {
    if (!this.session.coreIfOpen) return;
    this.session.close();
    this.#tenure.end({ reason: "disposed", message: "the runtime was disposed" });
    release(this.#tenure);
  }
}

function release({ connection }: Tenure): void {
  if (connection?.isOurs) connection.device.destroy();
}

/** The app's device may outlive many runtimes, so what waits on its `lost` holds only this. */
class LossWatcher {
  isLost = false;
  #resolve: ((loss: DeviceLoss) => void) | undefined;
  readonly lost = new Promise<DeviceLoss>((resolve) => (this.#resolve = resolve));

  watch(device: GPUDevice, tenure: WeakRef<Tenure>): void {
    void device.lost.then(({ reason, message }) => {
      tenure.deref()?.end({ reason, message });
      this.announce({ reason, message });
    });
  }

  /** Returns whether this is news. */
  announce(loss: DeviceLoss): boolean {
    const isNews = !this.isLost;
    this.isLost = true;
    this.#resolve?.(loss);
    return isNews;
  }
}
