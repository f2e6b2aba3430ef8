// elementwise has no configurations, but its kernel depends on the dtypes, the length and the views.
import { describe, it } from "node:test";
import { readNumbers } from "../support/gemm.js";
import { assertSame, resultOf, sample } from "../support/primitives.js";
import { range } from "../support/runtimes.js";
import { DEVICES, onDevice } from "./support/devices.js";

const SMALL_ARRAYS = { i16: Int16Array, u16: Uint16Array, i8: Int8Array, u8: Uint8Array };
/** Long enough for a thread to take several elements. */
const LONG = 2 ** 19;

for (const [seed, device] of DEVICES.entries()) {
  const test = (title, body) => it(title, () => onDevice({ ...device, seed }, null, body));

  describe(`elementwise on ${JSON.stringify(device)}`, () => {
    test("writes every element of an empty buffer, around each boundary", async (gpu) => {
      for (const length of [0, 1, 127, 128, 129, 255, 256, 257, LONG + [257, 0, -1][seed % 3]]) {
        const [data, y] = [sample("f32", length, "whole"), gpu.empty("f32", length)];
        gpu.elementwise("y = a * x + f32(i);", { a: 3, x: gpu.from(data), y });
        const expected = data.map((element, index) => 3 * element + index);
        assertSame(await y.read(), expected, `length ${length}`);
      }
    });

    test("writes 8- and 16-bit integers that end inside a word, whole or in part", async (gpu) => {
      const [dtype, Small] = Object.entries(SMALL_ARRAYS)[seed % 4];
      for (const length of [1, 2, 3, 5, 1027, ...(seed < 2 ? [LONG + 515] : [])]) {
        const data = new Small(sample("u32", length));
        const [x, y] = [gpu.from(data), gpu.empty(dtype, length)];
        gpu.elementwise("y = x + 1; if (i % 3u != 1u) { x *= 3; }", { x, y });
        const next = data.map((element) => element + 1);
        const tripled = data.map((element, index) => (index % 3 === 1 ? element : element * 3));
        assertSame(await y.read(), next, `${length} new ${dtype}`);
        assertSame(await x.read(), tripled, `${length} old ${dtype}`);
      }
    });

    test("rounds to f16 and widens it again", async (gpu) => {
      const data = [2049, 2051, 65_519, 65_520, 2 ** -25, 3 * 2 ** -25, -0, NaN, 0.5];
      const expected = [2048, 2052, 65_504, Infinity, 0, 2 ** -23, -0, NaN, 0.5];
      const [halves, wide] = [gpu.empty("f16", data.length), gpu.empty("f32", data.length)];
      gpu.elementwise("y = x;", { x: gpu.from(data), y: halves });
      gpu.elementwise("y = x;", { x: halves, y: wide });
      for (const result of [halves, wide]) assertSame(await readNumbers(result), expected, result.dtype);
    });

    test("takes views at any offset, and changes nothing around them", async (gpu) => {
      const [floats, bytes] = [sample("f32", 1000, "whole"), Uint8Array.from(range(1000))];
      const [sums] = await resultOf(gpu, [1, 63, 70][seed % 3], (upload) => {
        const y = upload(floats);
        gpu.elementwise("y += x + f32(small);", { x: upload(floats), y, small: upload(bytes) });
        return [y];
      });
      const expected = floats.map((element, index) => 2 * element + bytes[index]);
      assertSame(sums, expected, "sums");
    });
  });
}
