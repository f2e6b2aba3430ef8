import assert from "node:assert/strict";
import { it } from "node:test";
import { reload, textOf } from "../site.js";

const causesOn = async (page) => [...new Set(await page.locator("#submits code").allTextContents())];

export function pool({ visit }) {
  for (const webgpu of ["present", "absent"]) {
    it(`shows that thresholds bound the memory of uploads that never execute (WebGPU ${webgpu})`, () =>
      visit("pool", { webgpu }, async (page) => {
        assert.match(await textOf(page, "#pool-backend"), webgpu === "present" ? /your GPU/ : /dry mode/);
        assert.match(await textOf(page, "#verdict"), /peaks at 3 MiB, with 5 submits.* reaches 12\.3 MiB/);
        assert.deepEqual(await causesOn(page), ["lockedBuffers", "flush"]);
        assert.equal(await page.locator("#blocks .block").count(), 12);

        await page.click("#thresholds-off");
        await textOf(page, "#verdict", /peaks at 12\.3 MiB, with 1 submit\./);
        assert.equal(await page.locator("#blocks .locked:not(.used)").count(), 48);
        await page.press("#step", "End");
        assert.equal(await page.locator("#blocks .locked").count(), 0);

        await page.press("#lockedBytes", "Home");
        await textOf(page, "#verdict", /peaks at 512 KiB/);
        assert.deepEqual(await causesOn(page), ["lockedBytes"]);

        await page.check("#use-defaults");
        await textOf(page, "#verdict", /peaks at [1-3][\d.]* MiB,.*times as much/);
      }));
  }

  it("plays the other workloads back", () =>
    visit("pool", { webgpu: "absent" }, async (page) => {
      await page.selectOption("#workload", { label: "A chain of launches" });
      await textOf(page, "#verdict", /peaks at 512 KiB/);
      assert.deepEqual(await causesOn(page), ["launches"]);

      await page.selectOption("#workload", { label: "Allocate much, use little" });
      await textOf(page, "#verdict", /peaks at 1\.5 MiB/);
      assert.equal(await textOf(page, "#held"), "12 MiB");

      await page.selectOption("#workload", { label: "Upload and launch, in mixed sizes" });
      await textOf(page, "#verdict", /times as much/);
      await page.click("#play");
      await textOf(page, "#play", /Replay/);
      assert.match(await textOf(page, "#step-words"), /flush/);
    }));

  it("stays paused at its step when a threshold moves, and goes on if it was playing", () =>
    visit("pool", { webgpu: "absent", reducedMotion: "no-preference" }, async (page) => {
      await textOf(page, "#play", /Pause/);
      await page.fill("#step", "60");
      await page.click("#thresholds-off");
      await textOf(page, "#verdict", /with 1 submit\./);
      assert.equal(await textOf(page, "#play"), "Play");
      assert.match(await textOf(page, "#step-words"), /^Call 60:/);
      assert.equal(await textOf(page, "#locked"), "21");

      await page.click("#play");
      await page.press("#lockedBytes", "Home");
      await textOf(page, "#verdict", /peaks at 512 KiB/);
      assert.equal(await textOf(page, "#play"), "Pause");
      assert.ok(Number(await page.inputValue("#step")) >= 60);
    }));

  it("keeps the workload and the thresholds", () =>
    visit("pool", { webgpu: "absent" }, async (page) => {
      await page.selectOption("#workload", "A chain of launches");
      await page.check("#use-defaults");
      await reload(page);
      assert.ok(await page.isDisabled("#launches"));

      await page.click("#thresholds-off");
      await page.press("#launches", "Home");
      await reload(page);
      assert.equal(await page.inputValue("#workload"), "A chain of launches");
      assert.deepEqual(await page.locator(".slider span").allTextContents(), ["1", "off", "off"]);
      assert.match(await textOf(page, "#verdict"), /with 48 submits/);
    }));
}
