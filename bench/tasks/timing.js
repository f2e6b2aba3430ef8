/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Wall time in ms. @param {() => unknown} body */
export async function timed(body) {
  const start = performance.now();
  await body();
  return performance.now() - start;
}

/**
 * The median ms of each body, after one warm-up. They take turns, so that a drift in speed affects all alike.
 * It yields after each round, for a contender in another worker.
 * @param {number} samples @param {...() => unknown} bodies
 */
export async function* medianTimes(samples, ...bodies) {
  const times = bodies.map(() => []);
  for (let round = 0; round <= samples; round++) {
    for (const [index, body] of bodies.entries()) times[index].push(await timed(body));
    yield;
  }
  return times.map(([_warmUp, ...rest]) => median(rest));
}
