// "sluice-gpu/vite" while an app is being written.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { chromiumFlags, findChromium } from "../../../scripts/browser/chromium.js";
import { DIST, scratchFolder, writeFiles } from "../support/app.js";
import { importedSaxpyFiles, pageWith } from "../support/saxpy.js";
import { createAppWithTools, importTool } from "../support/tools.js";

const FILES = {
  ...importedSaxpyFiles(),
  "index.html": pageWith("./show.js"),
  "show.js": 'import { saxpy } from "./saxpy.js"; saxpy().then((y) => document.body.append(`y is ${y}`));',
};
const SOUND = FILES["saxpy.wgsl"];
const MISTAKEN = SOUND.replace("a * x", "b * x");
const PATIENCE_MS = 120_000;

const browser = await chromium.launch({ executablePath: findChromium(), args: chromiumFlags() });
after(() => browser.close());

async function until(holds) {
  for (let waited = 0; !holds(); waited += 50) {
    assert.ok(waited < PATIENCE_MS, `this never held: ${holds}`);
    await setTimeout(50);
  }
}

for (const name of ["vite-7", "vite"]) {
  const vite = await importTool(name);
  const root = createAppWithTools();
  const { default: sluice } = await import(pathToFileURL(join(root, DIST, "vite.js")));
  const declaration = () => readFileSync(join(root, "saxpy.wgsl.d.ts"), "utf8");

  function setUp(files) {
    writeFiles(root, { ...FILES, ...files });
    const warnings = [];
    const customLogger = { ...vite.createLogger("silent"), warn: (text) => warnings.push(text) };
    return { warnings, config: { root, plugins: [sluice()], customLogger, logLevel: "warn" } };
  }

  async function serve(t, files) {
    const { config, warnings } = setUp(files);
    const server = await vite.createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
    t.after(() => server.close());
    const [url] = (await server.listen()).resolvedUrls.local;
    return { url, warnings, textAt: async (path) => (await fetch(url + path)).text() };
  }

  test(`Vite ${vite.version}: an error shows in the overlay, and an edit reloads and updates the types`, async (t) => {
    const { url } = await serve(t);
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    await page.getByText("y is 12,24,36").waitFor();
    assert.match(declaration(), /The factor\./);

    writeFiles(root, { "saxpy.wgsl": MISTAKEN });
    const overlay = page.locator("vite-error-overlay");
    assert.match(await overlay.locator(".message-body").textContent(), /`b`/);
    assert.match(await overlay.locator(".file").textContent(), /saxpy\.wgsl:9:44$/);
    assert.match(await overlay.locator(".frame").textContent(), /^9 \| .*b \* x/);

    writeFiles(root, { "saxpy.wgsl": `${SOUND.replace("a * x", "GAIN * a * x")}override GAIN = 10.0;` });
    await page.getByText("y is 30,60,90").waitFor();
    assert.match(declaration(), /GAIN: "f32"/);

    await page.close();
    writeFiles(root, { "saxpy.wgsl": `${SOUND}override LATER = true;` });
    await until(() => declaration().includes("LATER"));
  });

  test(`Vite ${vite.version}: newer WGSL and the app's own declaration get warnings, and ?raw is Vite's`, async (t) => {
    const own = "export default '';";
    const files = { "newer.wgsl": `requires something_new;\n${SOUND}`, "newer.wgsl.d.ts": own, "part.wgsl": MISTAKEN };
    const { textAt, warnings } = await serve(t, files);
    assert.match(await textAt("newer.wgsl?import"), /^export default "requires something_new;/);
    assert.match(warnings.join("\n"), /was not written by sluice-gpu[^]*newer\.wgsl:1:10: warning: /);
    assert.match(await textAt("part.wgsl?import&raw"), /b \* x/);
    assert.deepEqual(
      [readFileSync(join(root, "newer.wgsl.d.ts"), "utf8"), existsSync(join(root, "part.wgsl.d.ts"))],
      [own, false],
    );
  });

  test(`Vite ${vite.version}: a dependency may import a file too`, async (t) => {
    const { url } = await serve(t, {
      "node_modules/kernels/package.json": '{ "name": "kernels", "type": "module", "main": "saxpy.js" }',
      "node_modules/kernels/saxpy.js": FILES["saxpy.js"],
      "node_modules/kernels/saxpy.wgsl": SOUND,
      "show.js": FILES["show.js"].replace("./saxpy.js", "kernels"),
    });
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(url);
    await page.getByText("y is 12,24,36").waitFor({ timeout: PATIENCE_MS });
    assert.ok(!existsSync(join(root, "node_modules/kernels/saxpy.wgsl.d.ts")));
  });

  test(`Vite ${vite.version}: a file outside the folders that Vite allows is not served`, async (t) => {
    const outside = scratchFolder();
    writeFiles(outside, { "private.wgsl": SOUND });
    const { textAt } = await serve(t);
    assert.doesNotMatch(await textAt(`@fs${outside}/private.wgsl?import`), /The factor/);
    assert.ok(!existsSync(join(outside, "private.wgsl.d.ts")));
  });

  test(`Vite ${vite.version}: a build stops at an error, and names its place`, async () => {
    await assert.rejects(vite.build(setUp({ "saxpy.wgsl": MISTAKEN }).config), /saxpy\.wgsl[ (:]+9:44/);
  });
}
