import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents } from "../support/index.js";

describe("a small read", () => {
  it("nudges Firefox, which would otherwise poll only every 100 ms, and no other browser", async () => {
    const gpu = await createRuntime();
    const x = gpu.from([1, 2, 3, 4]);
    await gpu.sync();
    const { queue } = gpu.device;
    const submit = queue.submit.bind(queue);
    let emptySubmits = 0;
    queue.submit = (commands) => {
      if (commands.length === 0) emptySubmits++;
      submit(commands);
    };
    for (let read = 0; read < 10; read++) await assertContents(x, [1, 2, 3, 4]);
    gpu.dispose();
    assert.equal(emptySubmits > 0, navigator.userAgent.includes("Firefox"));
  });
});
