import type { DeviceLoss } from "../types/api.js";

/** The app's device may outlive many runtimes, so what waits on its `lost` holds only this, and not the runtime. */
export class LossWatcher {
  isLost = false;
  #resolve: ((loss: DeviceLoss) => void) | undefined;
  readonly lost = new Promise<DeviceLoss>((resolve) => (this.#resolve = resolve));

  watch(device: GPUDevice, user: WeakRef<{ end(loss: DeviceLoss): void }>): void {
    void device.lost.then(({ reason, message }) => {
      user.deref()?.end({ reason, message });
      this.announce({ reason, message });
    });
  }

  /** Only the first call counts. */
  announce(loss: DeviceLoss): void {
    this.#resolve?.(loss);
    this.isLost = true;
  }
}
