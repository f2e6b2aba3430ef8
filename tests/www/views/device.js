import assert from "node:assert/strict";
import { it } from "node:test";
import { createRuntime } from "sluice-gpu";
import { downloadJson, textOf, viewReady } from "../site.js";

const valueOf = (name) => `#properties tr:has(th:has-text("${name}")) td`;

async function expectTicking(page) {
  await page.check("#keep-busy");
  await textOf(page, valueOf("pendingLaunches"), /^[1-4]$/);
  await textOf(page, valueOf("bytesInUse"), /^(320|384|448|512) KiB$/);
}

export function device({ visit }) {
  for (const [webgpu, backend] of [
    ["present", "webgpu"],
    ["absent", "dry"],
  ]) {
    it(`ticks, searches, and saves a profile that dry mode takes (WebGPU ${webgpu})`, () =>
      visit("device", { webgpu }, async (page) => {
        assert.equal(await textOf(page, valueOf("backend")), backend);
        await expectTicking(page);

        await page.fill("#search", "workgroup storage");
        assert.deepEqual(await page.locator("th[scope=row]:visible").allTextContents(), [
          "maxComputeWorkgroupStorageSize",
        ]);
        await page.fill("#search", "no such thing");
        assert.equal(await textOf(page, "#match-count"), "0 properties");

        const profile = await downloadJson(page, "#save-profile");
        assert.equal(profile.backend, backend);
        const gpu = await createRuntime({ backend: "dry", profile });
        assert.deepEqual(gpu.properties.toJSON(), { ...profile, backend: "dry" });
        gpu.dispose();
      }));
  }

  it("recovers from a lost device, and falls back on dry mode when no new one comes", () =>
    visit("device", {}, async (page) => {
      await page.click("#lose-device");
      await textOf(page, "#notice", /Sluice recovered/);
      await viewReady(page);
      await expectTicking(page);
      assert.equal(await textOf(page, valueOf("isLost")), "false");

      await page.evaluate(() => (navigator.gpu.requestAdapter = async () => null));
      await page.click("#lose-device");
      await textOf(page, "#notice", /did not come back/);
      await viewReady(page);
      assert.equal(await textOf(page, valueOf("backend")), "dry");
    }));
}
