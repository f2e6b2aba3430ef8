import { assert } from "chai";
import { paintPicture } from "../../../examples/blur/picture.js";
import { check, pixelsOf } from "./support.js";

const RADIUS = 5;

/** One channel of one pixel, by a two-dimensional Gaussian. @param {ImageData} picture @param {number} index */
function blurred({ data, width, height }, index) {
  const [channel, x, y] = [index % 4, (index >> 2) % width, Math.floor((index >> 2) / width)];
  const clamp = (value, size) => Math.min(Math.max(value, 0), size - 1);
  let [sum, total] = [0, 0];
  for (let dy = -RADIUS; dy <= RADIUS; dy++) {
    for (let dx = -RADIUS; dx <= RADIUS; dx++) {
      const weight = Math.exp((-2 * (dx * dx + dy * dy)) / RADIUS ** 2);
      sum += weight * data[4 * (clamp(y + dy, height) * width + clamp(x + dx, width)) + channel];
      total += weight;
    }
  }
  return sum / total;
}

check(async () => {
  const { report } = await import("../../../examples/blur/main.js");
  assert.equal(report.source, "measured");
  assert.deepEqual(
    report.results.map(({ status }) => status),
    Array(6).fill("ok"),
    JSON.stringify(report),
  );
  assert.match(document.querySelector("[role=status]").textContent, /Fastest workgroup: \d+ × \d+/);

  Object.assign(document.querySelector("input"), { value: RADIUS }).dispatchEvent(new Event("input"));
  // Work on a wrapped texture is submitted by the next microtask.
  await null;
  const canvas = document.querySelector("canvas");
  const shown = pixelsOf(canvas);
  const picture = paintPicture(canvas.width, canvas.height);
  // A prime stride reaches every channel, column and row.
  for (let index = 0; index < shown.length; index += 37)
    assert.closeTo(shown[index], blurred(picture, index), 1, `byte ${index}`);
});
