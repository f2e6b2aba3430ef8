import { type Runtime, createRuntime } from "sluice-gpu";
import { byId } from "../ui/dom.ts";
import { deviceName, messageOf } from "../ui/format.ts";
import { showNoWebGpu, showNotice } from "./notice.ts";

/** A GPU that was just reset may offer no adapter for a moment. */
const RETRY_DELAYS_MS = [0, 500, 2000];
/** A device that fails this often would only fail again. */
const MOST_FAILURES = 3;
/** Some browsers never answer a request for an adapter. */
const PATIENCE_MS = 5000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** The page's runtime, from the first request through each loss of the device. */
export class Connection {
  runtime: Promise<Runtime> = this.#await(createRuntime({ compatibility: true }));
  /** Called when `runtime` has been replaced. */
  onChange: () => void = () => {};
  #failures = 0;

  /** Gives a dry runtime if the request fails or is slow. A slow one still takes over when it arrives. */
  async #await(request: Promise<Runtime>): Promise<Runtime> {
    let why = "The browser has not answered the request for a GPU.";
    try {
      const gpu = await Promise.race([request, sleep(PATIENCE_MS)]);
      if (gpu) return this.#watch(gpu);
    } catch (error) {
      // Sluice's message ends with advice for programmers, which a visitor cannot act on.
      why = messageOf(error).replace(/ For tests without a GPU.*|`/g, "");
    }
    const dry = await createRuntime({ backend: "dry" }).catch((error: unknown) => {
      showChip("Sluice did not load", "warn");
      throw error;
    });
    showNoWebGpu(why);
    showChip(deviceName(dry.properties), "warn");
    request.then(
      (late) => {
        showNotice("good", "The browser has found a GPU.", "The demo now runs on it.");
        this.#change(Promise.resolve(this.#watch(late)));
        dry.dispose();
      },
      () => {},
    );
    return dry;
  }

  #change(next: Promise<Runtime>): void {
    this.runtime = next;
    this.onChange();
  }

  #watch(gpu: Runtime): Runtime {
    showChip(deviceName(gpu.properties), "good");
    void gpu.lost.then(({ reason, message }) => {
      if (reason !== "destroyed") this.#failures++;
      this.#change(this.#await(this.#recover(gpu, message || reason)));
    });
    return gpu;
  }

  async #recover(gpu: Runtime, why: string): Promise<Runtime> {
    showNotice("warn", "The GPU device was lost.", "Asking the browser for a new one…");
    for (const delay of this.#failures < MOST_FAILURES ? RETRY_DELAYS_MS : []) {
      await sleep(delay);
      try {
        await gpu.recover();
        const words = `The demo goes on with a new device. The browser said: ${why}`;
        showNotice("good", "The GPU device was lost, and Sluice recovered.", words);
        return gpu;
      } catch (error) {
        why = messageOf(error);
      }
    }
    gpu.dispose();
    throw new Error(`The GPU device was lost and did not come back. ${why}`);
  }
}

function showChip(text: string, tone: "good" | "warn"): void {
  const chip = byId("gpu-name");
  chip.textContent = chip.title = text;
  chip.dataset.tone = tone;
}
