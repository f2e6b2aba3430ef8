// The reference FFT, in f64, for lengths that are powers of two. A complex number is a pair.

/** Every variant of a contender is checked against the same input, and a large transform takes seconds. */
const spectra = new WeakMap();

/** The forward transform of each block of `shape`. @param {Float32Array} signals @param {number[]} shape */
export function spectrumOf(signals, shape) {
  if (!spectra.has(signals)) {
    const data = new Float64Array(signals);
    let stride = 1;
    for (const length of shape.toReversed()) {
      transformAxis(data, length, stride);
      stride *= length;
    }
    spectra.set(signals, data);
  }
  return spectra.get(signals);
}

/** Transforms, in place, every line whose `length` numbers lie `stride` apart. */
function transformAxis(data, length, stride) {
  const twiddles = new Float64Array(length).map((_, i) =>
    (i % 2 === 0 ? Math.cos : Math.sin)((-2 * Math.PI * (i >> 1)) / length),
  );
  const reversed = new Uint32Array(length);
  for (let i = 1; i < length; i++) reversed[i] = (reversed[i >> 1] >> 1) + (i % 2) * (length / 2);

  const line = new Float64Array(2 * length);
  for (let index = 0; index < data.length / line.length; index++) {
    const start = Math.floor(index / stride) * stride * length + (index % stride);
    const place = (i) => 2 * (start + i * stride);
    for (let i = 0; i < length; i++) copyPair(data, place(reversed[i]), line, 2 * i);
    joinHalves(line, twiddles);
    for (let i = 0; i < length; i++) copyPair(line, 2 * i, data, place(i));
  }
}

function copyPair(source, from, target, to) {
  target[to] = source[from];
  target[to + 1] = source[from + 1];
}

/** The butterflies of a radix-2 transform, on a line in bit-reversed order. */
function joinHalves(line, twiddles) {
  for (let half = 2; half < line.length; half *= 2) {
    const twiddleStep = twiddles.length / half;
    for (let start = 0; start < line.length; start += 2 * half) {
      for (let even = start, twiddle = 0; even < start + half; even += 2, twiddle += 2 * twiddleStep) {
        const odd = even + half;
        const real = line[odd] * twiddles[twiddle] - line[odd + 1] * twiddles[twiddle + 1];
        const imaginary = line[odd] * twiddles[twiddle + 1] + line[odd + 1] * twiddles[twiddle];
        line[odd] = line[even] - real;
        line[odd + 1] = line[even + 1] - imaginary;
        line[even] += real;
        line[even + 1] += imaginary;
      }
    }
  }
}
