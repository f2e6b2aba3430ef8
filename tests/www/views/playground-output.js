import assert from "node:assert/strict";
import { it } from "node:test";
import { run } from "../playground-page.js";

const ROUTE = "playground?example=saxpy";

const PRINTED = [
  ['gpu.from([1, 2, 3], "u32")', "DeviceBuffer of 3 u32 (await its read() for the values)"],
  [
    'gpu.texture({ size: [2, 3], format: "r8unorm" })',
    "DeviceTexture of 2 × 3 r8unorm (await its read() for the values)",
  ],
  ["12345678.5, 0.1 + 0.2, -0, 2n ** 64n", "12345678.5 0.30000000000000004 -0 18446744073709551616n"],
  ["{ v: NaN, w: -Infinity, u: undefined, s: 'a' }", '{ v: NaN, w: -Infinity, u: undefined, s: "a" }'],
  ["await gpu.from([0.1, 16777216, 1 / 3, NaN]).read()", "[0.1, 16777216, 0.33333334, NaN]"],
  ["{ rows: [new Uint8Array(2)], seen: new Set([1]) }", "{ rows: [[0, 0]], seen: Set [1] }"],
  ["((loop) => (loop.self = loop))({})", "{ self: (circular) }"],
  ["null, Promise.resolve(), new ArrayBuffer(8)", "null a promise (await it first) ArrayBuffer of 8 bytes"],
];

/** Each chart's words, its ticks, and the points of each of its lines. */
const chartsOf = (page) =>
  page.locator("#output .chart").evaluateAll((charts) =>
    charts.map((chart) => ({
      words: chart.ariaLabel,
      ticks: [...chart.querySelectorAll(".chart-y span")].map((tick) => tick.textContent),
      lines: [...chart.querySelectorAll("polyline")].map(({ points }) => [...points].map(({ x, y }) => [x, y])),
    })),
  );

export function playgroundOutput({ visit }) {
  for (const webgpu of ["present", "absent"]) {
    it(`prints values as they are, plots every spike, and scrolls to an error (WebGPU ${webgpu})`, () =>
      visit(ROUTE, { webgpu }, async (page) => {
        const printed = await run(page, PRINTED.map(([value]) => `print(${value});`).join("\n"));
        assert.deepEqual(
          printed.split("\n"),
          PRINTED.map(([, text]) => text),
        );
        assert.match(await run(page, 'print("a".repeat(20000));'), /cut short, from 20000 characters/);

        const remarks = await run(
          page,
          `plot(new Float32Array(10000).fill(7, 5001, 5002).fill(-3, 9998, 9999));
          plot([1000, 1001, 1002, 1003]);
          plot([1e-9, 3e-9]);
          plot([5, 5]);
          plot([1, 2, NaN, 3]);
          plot([NaN]);`,
        );
        const [spike, close, tiny, flat, gap] = await chartsOf(page);
        assert.equal(spike.words, "A plot of 10,000 values, from -3 to 7");
        assert.deepEqual(
          spike.lines[0].filter(([, y]) => y === 0).map(([x]) => Math.round(x)),
          [500],
        );
        assert.deepEqual(close.ticks, ["1,003", "1,001.5", "1,000"]);
        assert.deepEqual(tiny.ticks, ["3E-9", "2E-9", "1E-9"]);
        assert.deepEqual([flat.words, flat.ticks], ["A plot of 2 values, from 5 to 5", ["7.5", "5", "2.5"]]);
        assert.equal(gap.lines.length, 2);
        assert.match(await page.textContent("#output figcaption"), /^1 of 4 values is NaN or infinite/);
        assert.match(remarks, /^Nothing to plot/);

        assert.match(await run(page, "image(new Float32Array(4), 2, 2);"), /RGBA bytes/);
        await run(page, "for (let i = 0; i < 150; i++) print(i);\nmissing();");
        const { y, height } = await page.locator("#output .notice").boundingBox();
        assert.ok(y > 0 && y + height < page.viewportSize().height, `the error is at ${y}`);
      }));
  }
}
