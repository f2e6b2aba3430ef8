import assert from "node:assert/strict";
import { it } from "node:test";
import { createRuntime } from "sluice-gpu";
import { downloadJson, textOf, viewReady } from "../site.js";

const valueOf = (name) => `#properties tr:has(th:has-text("${name}")) td`;

async function namesFound(page, search) {
  await page.fill("#search", search);
  return page.locator("th[scope=row]:visible").allTextContents();
}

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
        assert.equal(await textOf(page, "h1:visible"), backend === "dry" ? "WebGPU's defaults" : "Your device");
        await expectTicking(page);

        assert.deepEqual(await namesFound(page, "workgroup storage"), ["maxComputeWorkgroupStorageSize"]);
        await page.fill("#search", "no such thing");
        assert.equal(await textOf(page, "#match-count"), "0 properties");

        const profile = await downloadJson(page, "#save-profile");
        assert.equal(profile.backend, backend);
        const gpu = await createRuntime({ backend: "dry", profile });
        assert.deepEqual(gpu.properties.toJSON(), { ...profile, backend: "dry" });
        gpu.dispose();
      }));
  }

  it("calls the values defaults wherever it shows or saves them, if there is no WebGPU", () =>
    visit("device", { webgpu: "absent" }, async (page) => {
      assert.equal(await page.title(), "WebGPU's defaults · Sluice");
      assert.doesNotMatch(await page.innerText("main"), /Your device|this device|Here|Adapter|Destroy/);
      assert.match(await page.innerText("#save-profile"), /default profile/);
      assert.match((await downloadJson(page, "#save-profile")).description, /default limits, not read from a device/);
    }));

  it("finds a number however it is written, and a heading", () =>
    visit("device", { webgpu: "absent" }, async (page) => {
      const searches = {
        maxComputeWorkgroupsPerDimension: [
          "65535",
          "65,535",
          "65 535",
          "65.535",
          "65_535",
          "0xFFFF",
          "65,53 compute dim",
        ],
        maxBufferSize: ["268435456", "268,435,456 bytes", "256 MiB", "256mb", "0.25 GiB", "262,144 KiB", "2^28"],
        maxTextureDimension3D: ["other limits 3d"],
      };
      for (const [name, ways] of Object.entries(searches)) {
        for (const way of ways) assert.deepEqual(await namesFound(page, way), [name], way);
      }
      assert.equal((await namesFound(page, "Live")).length, 5);
    }));

  it("keeps the search and the checkbox", () =>
    visit("device", { webgpu: "absent" }, async (page) => {
      await page.fill("#search", "65535");
      await page.check("#keep-busy");
      await page.reload();
      assert.equal(await textOf(page, "#match-count"), "1 property");
      assert.equal(await page.inputValue("#search"), "65535");
      assert.ok(await page.isChecked("#keep-busy"));
    }));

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
