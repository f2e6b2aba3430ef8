// Exact nearest neighbours of unit vectors: `gemm` scores every row, and `topK` picks the best.

/**
 * @param {import("sluice-gpu").Runtime} gpu
 * @param {Float32Array} embeddings rows of `dimensions` numbers
 * @param {number} dimensions
 */
export function createIndex(gpu, embeddings, dimensions) {
  const count = embeddings.length / dimensions;

  // 200,000 × 384 floats are 293 MiB, and at WebGPU's default limits a kernel can bind 128 MiB.
  const shardRows = Math.floor(gpu.properties.maxStorageBufferBindingSize / (4 * dimensions));
  const shards = [];
  for (let first = 0; first < count; first += shardRows) {
    const rows = Math.min(shardRows, count - first);
    shards.push({
      first,
      rows,
      vectors: gpu.from(embeddings.subarray(first * dimensions, (first + rows) * dimensions)),
    });
  }

  return {
    shardCount: shards.length,

    /** @param {Float32Array} query @param {number} wanted @returns {Promise<{ row: number, score: number }[]>} */
    async nearest(query, wanted) {
      // A read takes the contents at its call, so the scope may dispose the buffers straight after.
      const reads = gpu.scope(() => {
        const vector = gpu.from(query);
        const scores = gpu.empty("f32", count);
        for (const { first, rows, vectors } of shards) {
          gpu.gemm(vector, vectors, { m: 1, n: rows, k: dimensions, transposeB: true, c: scores.view(first, rows) });
        }
        const { indices, values } = gpu.topK(scores, Math.min(wanted, count));
        return [indices.read(), values.read()];
      });
      const [rows, scores] = await Promise.all(reads);
      return Array.from(rows, (row, rank) => ({ row, score: scores[rank] }));
    },
  };
}
