// Checks of sorts and selections. Each takes far less time than sorting a reference would.

/** Each run of `segment` keys must be sorted apart. */
export function checkSorted(keys, output, segment = output.length) {
  for (let start = 0; start < output.length; start += segment) {
    checkSortedRun(keys.subarray(start, start + segment), output.subarray(start, start + segment));
  }
}

function checkSortedRun(keys, output) {
  for (let i = 1; i < output.length; i++) {
    if (!(output[i - 1] <= output[i])) throw new Error(`wrong result: element ${i} is out of order`);
  }
  if (orderlessHash(keys) !== orderlessHash(output)) throw new Error("wrong result: the keys have changed");
}

/** @param {Float32Array | Uint32Array} keys */
function orderlessHash(keys) {
  const bits = new Int32Array(keys.buffer, keys.byteOffset, keys.length);
  let hash = 0;
  for (let i = 0; i < bits.length; i++) {
    const mixed = Math.imul(bits[i] ^ (bits[i] >>> 15), 0x2c1b3c6d);
    hash = (hash + (mixed ^ (mixed >>> 13))) | 0;
  }
  return hash;
}

/** (key, index) must rise strictly, which also shows that no index repeats. */
export function checkStableOrder(keys, indices) {
  for (let i = 1; i < indices.length; i++) {
    const before = keys[indices[i - 1]];
    const after = keys[indices[i]];
    if (!(before < after || (before === after && indices[i - 1] < indices[i]))) {
      throw new Error(`wrong result: pair ${i} is out of order`);
    }
  }
}

/** Libraries break ties differently, so any distinct places that hold the right values will do. */
export function checkTopK({ segment, k }, x, values, indices) {
  for (let row = 0; row < x.length / segment; row++) {
    const keys = x.subarray(row * segment, (row + 1) * segment);
    const [top, places] = [values, indices].map((array) => array.subarray(row * k, (row + 1) * k));
    const countAboveLast = (array) => array.reduce((count, value) => count + (value > top[k - 1] ? 1 : 0), 0);
    const isRight =
      new Set(places).size === k &&
      top.every((value, i) => value === keys[places[i]] && (i === 0 || value <= top[i - 1])) &&
      countAboveLast(top) === countAboveLast(keys);
    if (!isRight) throw new Error(`wrong result: row ${row} does not have its top ${k}`);
  }
}
