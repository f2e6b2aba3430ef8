// Each key is a library and an operation, as in a test's title, and each value is the reason.

/** Operations with a shader that Sluice refuses as "unsupported" or "compile". @type {Record<string, string>} */
export const REFUSED = {};

/** Operations with a shader that truly has a "race" or "barrier" fault. @type {Record<string, string>} */
export const FAULTY = {
  "jax cholesky": "only a storageBarrier lies between the reads of the workgroup variable `L_jj` and its next write",
  "jax lu": "only a storageBarrier lies between the reads of the workgroup variable `pivot_row` and its next write",
};
