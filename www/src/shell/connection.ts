import { type Runtime, createRuntime } from "sluice-gpu";
import { byId } from "../ui/dom.ts";
import { deviceName, messageOf } from "../ui/format.ts";
import { showNoWebGpu, showNotice } from "./notice.ts";

/** A GPU that was just reset may offer no adapter for a moment. */
const RETRY_DELAYS_MS = [0, 500, 2000];
/** A device that fails this often would only fail again. */
const MOST_FAILURES = 3;

/** The page's runtime, from the first request through each loss of the device. */
export class Connection {
  /** Replaced at a loss, by a promise of the recovered runtime. */
  runtime: Promise<Runtime> = createRuntime()
    .catch(goDry)
    .then((gpu) => this.#watch(gpu));
  onLoss: () => void = () => {};
  #failures = 0;

  #watch(gpu: Runtime): Runtime {
    const chip = byId("gpu-name");
    chip.textContent = chip.title = deviceName(gpu.properties);
    chip.dataset.tone = gpu.device ? "good" : "warn";
    void gpu.lost.then(({ reason, message }) => {
      if (reason !== "destroyed") this.#failures++;
      this.runtime = this.#recover(gpu, message || reason).then((next) => this.#watch(next));
      this.onLoss();
    });
    return gpu;
  }

  async #recover(gpu: Runtime, why: string): Promise<Runtime> {
    showNotice("warn", "The GPU device was lost.", "Asking the browser for a new one…");
    for (const delay of this.#failures < MOST_FAILURES ? RETRY_DELAYS_MS : []) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      try {
        await gpu.recover();
        const words = `This view started again on a new device. The browser said: ${why}`;
        showNotice("good", "The GPU device was lost, and Sluice recovered.", words);
        return gpu;
      } catch (error) {
        why = messageOf(error);
      }
    }
    gpu.dispose();
    return goDry(`The GPU device was lost and did not come back. ${why}`);
  }
}

async function goDry(error: unknown): Promise<Runtime> {
  const gpu = await createRuntime({ backend: "dry" });
  // Sluice's message ends with advice for programmers, which a visitor cannot act on.
  showNoWebGpu(messageOf(error).replace(/ For tests without a GPU.*|`/g, ""));
  return gpu;
}
