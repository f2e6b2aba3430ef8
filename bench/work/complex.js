// The rows hold a complex number as a pair, and some libraries hold the real and imaginary parts apart.

/** @param {import("./inputs.js").Input} input @returns {import("./inputs.js").Input[]} the real and imaginary parts */
export const splitComplex = ({ data, shape }) =>
  [0, 1].map((part) => ({
    shape: shape.slice(0, -1),
    data: new Float32Array(data.length / 2).map((_, i) => data[2 * i + part]),
  }));

/** @param {ArrayLike<number>} real @param {ArrayLike<number>} imaginary */
export const joinComplex = (real, imaginary) =>
  new Float32Array(2 * real.length).map((_, i) => (i % 2 === 0 ? real : imaginary)[i >> 1]);
