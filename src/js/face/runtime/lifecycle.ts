import { Bridge, despiteThrowing } from "../../../backend/webgpu/interop.js";
import { Waiter } from "../../../backend/webgpu/waiter.js";
import { SluiceError, mismatch } from "../errors.js";
import { TuningStore } from "../tuning/store.js";
import type { DeviceLoss, RuntimeOptions, StandIn } from "../types/api.js";
import { checkIsFunction } from "../values/checks.js";
import { snapshot } from "../values/fields.js";
import type { Link } from "../wasm/link.js";
import { Session } from "../wasm/session.js";
import type { Backend } from "./backend.js";
import { type Connection, connect } from "./device.js";
import { LossWatcher } from "./loss.js";
import { type DeviceProperties, propertiesOf } from "./properties.js";
import type { Allowance } from "./request.js";

/** One of a runtime's successive devices. One that is not WebGPU's has no connection and no bridge. */
interface CurrentDevice {
  connection: Connection | undefined;
  bridge: Bridge | undefined;
  properties: DeviceProperties;
  lost: Promise<DeviceLoss>;
  /** Only the first call counts. */
  end(loss: DeviceLoss): void;
}

/** A runtime's device, from the first request through loss and recovery to disposal. */
export class Lifecycle {
  readonly session: Session;
  readonly #options: RuntimeOptions;
  /** The options that the wasm reads. */
  readonly #plainOptions: object;
  /** For the CPU backend, these take the place of what the browser says of a device. */
  readonly #cpuSettings: object | undefined;
  readonly #hasRealDevice: boolean;
  readonly #tuningStore: TuningStore;
  #allowance!: Allowance;
  #current!: CurrentDevice;
  #recovery: Promise<void> | undefined;

  static async open(backend: Backend, options: RuntimeOptions): Promise<Lifecycle> {
    const lifecycle = new Lifecycle(backend, options);
    await lifecycle.#openInNewInstance(options.device);
    return lifecycle;
  }

  private constructor({ wasm, cpu }: Backend, options: RuntimeOptions) {
    const { initialTuning, persistTuning, backend, profile } = options;
    if (initialTuning !== undefined && typeof initialTuning !== "string") {
      throw mismatch("initialTuning", "the text from `exportTuning()`", initialTuning);
    }
    const standIns = readStandIns(options.standIns);
    // The face reads these options itself, so the wasm gets none of them.
    const forTheFace = {
      device: null,
      gpu: null,
      wasm: null,
      initialTuning: null,
      standIns: null,
      ...(cpu && { backend: null }),
    };
    this.#options = options;
    this.#plainOptions = { ...options, ...forTheFace, profile: (profile as DeviceProperties)?.toJSON?.() ?? profile };
    this.#cpuSettings = cpu?.settings;
    this.#hasRealDevice = backend !== "dry" && !cpu;
    this.session = new Session(wasm, cpu?.print);
    this.#tuningStore = new TuningStore(this.session, initialTuning, this.#hasRealDevice && persistTuning !== false);
    if (backend === "dry") this.session.standIns = standIns;
    this.session.storeTuning = () => this.#tuningStore.saveChanges();
    this.session.onFailure = ({ message }) => this.#current?.end({ reason: "failed", message });
  }

  get current(): Readonly<CurrentDevice> {
    return this.#current;
  }

  /** Runs at the start, and again in `recover` if the wasm instance has failed. */
  async #openInNewInstance(given: GPUDevice | undefined): Promise<void> {
    const { session } = this;
    let opened: [Connection | undefined, Bridge | undefined] | undefined;
    await session.open(async (link) => {
      const { host, channel, instance } = link;
      const { Core } = instance.glue;
      this.#allowance = link.call((_, at) => Core.checkOptions(host, channel.wasm, at), [this.#plainOptions]);
      return this.#withNewDevice(given, link, (connection, bridge) => {
        opened = [connection, bridge];
        return link.call(
          (_, at) => Core.open(host, channel.wasm, at, bridge),
          [this.#plainOptions, connection?.facts ?? this.#cpuSettings],
        );
      });
    });
    if (opened) await this.#begin(...opened);
  }

  /** Lets go of the old device, and has `attach` put the runtime on a new one. If that fails, nothing is left of it. */
  async #withNewDevice<T>(
    given: GPUDevice | undefined,
    { instance }: Link,
    attach: (connection: Connection | undefined, bridge: Bridge | undefined) => Promise<T>,
  ): Promise<T> {
    const connection = this.#hasRealDevice ? await connect(this.#options, this.#allowance, given) : undefined;
    const bridge = connection && newBridge(connection.device, instance.noteThrown, this.#options);
    const old: CurrentDevice | undefined = this.#current;
    try {
      old?.end({ reason: "replaced", message: "`recover` moved the runtime to another device" });
      if (connection && connection.device === old?.connection?.device) connection.isOurs = old.connection.isOurs;
      else if (old) release(old);
      return await this.session.wait(() => attach(connection, bridge));
    } catch (error) {
      release({ connection, bridge });
      throw error;
    }
  }

  async #begin(connection: Connection | undefined, bridge: Bridge | undefined): Promise<void> {
    const { session } = this;
    if (session.isClosed) release({ connection, bridge });
    const watcher = new LossWatcher();
    const properties = propertiesOf(
      session.call((core) => core.properties()),
      { isLost: () => watcher.isLost || session.hasFailed, stats: () => session.stats() },
    );
    const end = (loss: DeviceLoss): void => {
      if (watcher.isLost) return;
      const why = loss.message || loss.reason;
      session.callIfUsable((core) => core.lose(why));
      bridge?.abandon();
      session.rejectWaiting(new SluiceError("device-lost", `the GPU device was lost: ${why}`));
      watcher.announce(loss);
    };
    session.device = connection?.device;
    this.#current = { connection, bridge, properties, lost: watcher.lost, end };
    if (connection) watcher.watch(connection.device, new WeakRef(this.#current));
    await this.#tuningStore.load();
    session.checkNotClosed();
  }

  recover(given: GPUDevice | undefined): Promise<void> {
    this.#recovery ??= this.#recover(given).finally(() => (this.#recovery = undefined));
    return this.#recovery;
  }

  async #recover(given: GPUDevice | undefined): Promise<void> {
    const { session } = this;
    session.checkNotClosed();
    if (this.#current.connection?.isOurs === false && !given) {
      const message = "this runtime uses the app's own device, so `recover` needs a new `device`";
      throw new SluiceError("invalid-argument", message);
    }
    if (session.hasFailed) {
      session.noticeFailure();
      return this.#openInNewInstance(given);
    }
    const moved = await this.#withNewDevice(given, session.link, async (connection, bridge) => {
      await session.call((core, at) => core.recover(at, bridge), [connection?.facts ?? this.#cpuSettings]);
      return [connection, bridge] as const;
    });
    await this.#begin(...moved);
  }

  dispose(): void {
    if (this.session.isClosed) return;
    this.session.close();
    this.#current.end({ reason: "disposed", message: "the runtime was disposed" });
    release(this.#current);
  }
}

function newBridge(device: GPUDevice, onThrow: (thrown: unknown) => void, { latency }: RuntimeOptions): Bridge {
  return new Bridge(device, onThrow, new Waiter(device, onThrow, latency === "low"));
}

function readStandIns(standIns: unknown): Map<string, StandIn | undefined> {
  if (standIns != null && (typeof standIns !== "object" || Array.isArray(standIns) || standIns instanceof Map)) {
    throw mismatch("standIns", "an object", standIns);
  }
  const entries = Object.entries(snapshot(standIns) ?? {});
  for (const [label, standIn] of entries) {
    if (standIn != null) checkIsFunction(`standIns: "${label}"`, standIn);
  }
  return new Map(entries);
}

function release({ connection, bridge }: Pick<CurrentDevice, "connection" | "bridge">): void {
  bridge?.abandon();
  if (connection?.isOurs) despiteThrowing(() => connection.device.destroy());
}
