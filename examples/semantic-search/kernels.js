// The WGSL around the encoder's matrix products. Each kernel works on rows: a few threads share a row, and each holds
// its part in registers, so that memory is read once. Sizes are in the text, which lets the compiler unroll the loops.

/** The exact GELU, with erf by Abramowitz and Stegun's formula 7.1.26, whose error is below 1.5e-7. */
export const GELU = `
  fn gelu(x: f32) -> f32 {
    let t = 1 / (1 + 0.3275911 * abs(x) / sqrt(2.0));
    let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    let erf = sign(x) * (1 - series * exp(-x * x / 2));
    return x * (1 + erf) / 2;
  }`;

/**
 * What the kernels share. A workgroup takes `rows` rows of `width` numbers, with `lanes` threads on each.
 * @param {{ width: number, lanes: number, rows: number }} layout
 */
const onRows = ({ width, lanes, rows }) => `
  const WIDTH = ${width}u;
  const LANES = ${lanes}u;
  const ROWS = ${rows}u;
  const VECTORS_PER_LANE = WIDTH / 4 / LANES;

  // Neighbouring lanes take neighbouring vectors, which the GPU fetches together.
  fn at(row: u32, lane: u32, i: u32) -> u32 { return row * (WIDTH / 4) + i * LANES + lane; }

  // A row's lanes may exchange values twice. Each turn has its own memory, and so needs only one barrier.
  var<workgroup> exchanged: array<array<array<f32, LANES>, ROWS>, 2>;

  fn row_sum(part: vec4f, id: vec3u, turn: u32) -> f32 {
    exchanged[turn][id.y % ROWS][id.x] = part.x + part.y + part.z + part.w;
    workgroupBarrier();
    var sum = 0.0;
    for (var lane = 0u; lane < LANES; lane++) { sum += exchanged[turn][id.y % ROWS][lane]; }
    return sum;
  }

  fn row_max(part: vec4f, id: vec3u, turn: u32) -> f32 {
    exchanged[turn][id.y % ROWS][id.x] = max(max(part.x, part.y), max(part.z, part.w));
    workgroupBarrier();
    var most = part.x;
    for (var lane = 0u; lane < LANES; lane++) { most = max(most, exchanged[turn][id.y % ROWS][lane]); }
    return most;
  }`;

/**
 * Layer normalisation of each token's row. `normalise` works in place, and `embed` makes the rows from token ids.
 * @param {number} width a multiple of 128 @param {number} epsilon
 */
export const layerNorm = (width, epsilon) => `
  ${onRows({ width, lanes: 32, rows: 4 })}
  @group(0) @binding(0) var<storage, read_write> x: array<vec4f>;
  @group(0) @binding(1) var<storage> gain: array<vec4f>;
  @group(0) @binding(2) var<storage> bias: array<vec4f>;
  @group(0) @binding(3) var<storage> ids: array<u32>;
  @group(0) @binding(4) var<storage> words: array<vec4f>;
  @group(0) @binding(5) var<storage> positions: array<vec4f>;
  @group(0) @binding(6) var<uniform> tokens: u32;

  var<private> values: array<vec4f, VECTORS_PER_LANE>;

  fn store_normalised(id: vec3u) {
    // Find the mean.
    var sum = vec4f();
    for (var i = 0u; i < VECTORS_PER_LANE; i++) { sum += values[i]; }
    let mean = row_sum(sum, id, 0) / f32(WIDTH);

    // Centre the values, and find their variance.
    var squares = vec4f();
    for (var i = 0u; i < VECTORS_PER_LANE; i++) {
      values[i] -= mean;
      squares += values[i] * values[i];
    }
    let scale = inverseSqrt(row_sum(squares, id, 1) / f32(WIDTH) + ${epsilon});

    // Scale and shift.
    for (var i = 0u; i < VECTORS_PER_LANE; i++) {
      x[at(id.y, id.x, i)] = values[i] * scale * gain[at(0, id.x, i)] + bias[at(0, id.x, i)];
    }
  }

  @compute @workgroup_size(LANES, ROWS) fn normalise(@builtin(global_invocation_id) id: vec3u) {
    for (var i = 0u; i < VECTORS_PER_LANE; i++) { values[i] = x[at(id.y, id.x, i)]; }
    store_normalised(id);
  }

  @compute @workgroup_size(LANES, ROWS) fn embed(@builtin(global_invocation_id) id: vec3u) {
    for (var i = 0u; i < VECTORS_PER_LANE; i++) {
      values[i] = words[at(ids[id.y], id.x, i)] + positions[at(id.y % tokens, id.x, i)];
    }
    store_normalised(id);
  }`;

/**
 * The softmax of each row of attention scores, in place. Padding gets no share.
 * @param {number} tokens a multiple of 16 @param {number} heads
 */
export const maskedSoftmax = (tokens, heads) => `
  ${onRows({ width: tokens, lanes: tokens % 32 === 0 ? 8 : 4, rows: 16 })}
  @group(0) @binding(0) var<storage> lengths: array<u32>;
  @group(0) @binding(1) var<storage, read_write> scores: array<vec4f>;

  const MASKED = vec4f(-1e30);

  @compute @workgroup_size(LANES, ROWS) fn softmax(@builtin(global_invocation_id) id: vec3u) {
    // Load and mask the scores, and find the largest.
    let realTokens = lengths[id.y / ${heads * tokens}];
    var values: array<vec4f, VECTORS_PER_LANE>;
    var largest = MASKED;
    for (var i = 0u; i < VECTORS_PER_LANE; i++) {
      let columns = 4 * at(0, id.x, i) + vec4u(0, 1, 2, 3);
      values[i] = select(MASKED, scores[at(id.y, id.x, i)], columns < vec4(realTokens));
      largest = max(largest, values[i]);
    }
    let most = row_max(largest, id, 0);

    // Exponentiate. Subtracting the largest score keeps that from overflowing.
    var sum = vec4f();
    for (var i = 0u; i < VECTORS_PER_LANE; i++) {
      values[i] = exp(values[i] - most);
      sum += values[i];
    }
    let scale = 1 / row_sum(sum, id, 1);

    // Store the shares.
    for (var i = 0u; i < VECTORS_PER_LANE; i++) { scores[at(id.y, id.x, i)] = values[i] * scale; }
  }`;

/** The mean of each sentence's real tokens, at unit length. @param {number} width a multiple of 128 */
export const meanPooling = (width) => `
  ${onRows({ width, lanes: 32, rows: 1 })}
  @group(0) @binding(0) var<uniform> tokens: u32;
  @group(0) @binding(1) var<storage> lengths: array<u32>;
  @group(0) @binding(2) var<storage> x: array<vec4f>;
  @group(0) @binding(3) var<storage, read_write> embeddings: array<vec4f>;

  @compute @workgroup_size(LANES) fn pool(@builtin(global_invocation_id) id: vec3u) {
    // Add up the tokens. Their sum points the same way as their mean.
    let first = id.y * tokens;
    let end = first + lengths[id.y];
    var sums: array<vec4f, VECTORS_PER_LANE>;
    for (var row = first; row < end; row++) {
      for (var i = 0u; i < VECTORS_PER_LANE; i++) { sums[i] += x[at(row, id.x, i)]; }
    }

    // Scale to unit length.
    var squares = vec4f();
    for (var i = 0u; i < VECTORS_PER_LANE; i++) { squares += sums[i] * sums[i]; }
    let scale = inverseSqrt(row_sum(squares, id, 0));
    for (var i = 0u; i < VECTORS_PER_LANE; i++) { embeddings[at(id.y, id.x, i)] = sums[i] * scale; }
  }`;
