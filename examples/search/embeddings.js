/** Random unit vectors, in the place of a model's. @param {number} count @param {number} dimensions */
export function randomEmbeddings(count, dimensions) {
  const embeddings = new Float32Array(count * dimensions);
  for (let start = 0; start < embeddings.length; start += dimensions) {
    let squares = 0;
    for (let at = start; at < start + dimensions; at++) squares += (embeddings[at] = Math.random() - 0.5) ** 2;
    const length = Math.sqrt(squares);
    for (let at = start; at < start + dimensions; at++) embeddings[at] /= length;
  }
  return embeddings;
}
