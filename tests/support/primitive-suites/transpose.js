import { assertContents } from "../index.js";
import { assertSame, resultOf, sample, wordsOf } from "../primitives.js";
import { SMALL_DTYPES, asFloats, onHardware, wholeNumbers } from "./support.js";

/** Matrices, rows and columns: narrow ones, and those on either side of a tile's edges. */
const SHAPES = [
  [1, 1, 1],
  [50, 2, 3],
  [1, 1, 9],
  [2, 301, 7],
  [1, 31, 40],
  [3, 32, 8],
  [1, 64, 32],
  [2, 65, 33],
  [2, 132, 31],
  [1, 62, 70],
];

function transposed(data, rows, columns) {
  const result = data.slice();
  for (let at = 0; at < data.length; at++) {
    const place = at % (rows * columns);
    result[at - place + (place % columns) * rows + Math.floor(place / columns)] = data[at];
  }
  return result;
}

export function transposeSuite(describe, test) {
  describe("transpose", () => {
    test("moves the bits of each matrix in a view", async (gpu) => {
      for (const [matrices, rows, columns] of [...SHAPES, ...onHardware(gpu, [2, 2049, 1025])]) {
        const data = sample("f32", matrices * rows * columns, "special");
        const [actual] = await resultOf(gpu, 3, (upload) => [gpu.transpose(upload(data), { rows, columns })]);
        assertSame(wordsOf(actual), transposed(wordsOf(data), rows, columns), `${matrices} of ${rows} × ${columns}`);
      }
    });

    test("takes small dtypes, whose rows may end inside a word", async (gpu) => {
      for (const dtype of SMALL_DTYPES) {
        for (const [matrices, rows, columns] of SHAPES) {
          const numbers = wholeNumbers(dtype, 4 + matrices * rows * columns);
          const actual = gpu.transpose(gpu.from(numbers, dtype).view(4), { rows, columns });
          await assertContents(asFloats(gpu, actual), transposed(numbers.slice(4), rows, columns));
        }
      }
    });

    test("takes no matrices, and empty ones", async (gpu) => {
      for (const rows of [0, 5]) await assertContents(gpu.transpose(gpu.empty("u8", 0), { rows, columns: 3 }), []);
    });
  });
}
