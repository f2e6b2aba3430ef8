import { createRuntime } from "sluice-gpu";
import { WEBGPU } from "../support/runtimes.js";

/** Gives a `test` whose bodies all get one runtime, because compiling takes most of their time on a software GPU. */
export function onSharedRuntime() {
  let gpu;
  before(async () => (gpu = await createRuntime(WEBGPU)));
  after(() => gpu.dispose());

  return (title, body) =>
    it(title, async () => {
      await body(gpu);
      await gpu.sync();
    });
}
