// Each thread keeps a block of sums in registers. A warp's threads cover a compact block of the tile, so that they
// share what they read, and each thread's quads are interleaved with its neighbours', so that no two reads conflict.
const THREADS_Y = {{threads_y}}u;
const LANES_X = 8u;
{{tiles}}

fn store_edge(start: u32, row: u32, column: u32, sums: vec4f) {
  if row >= p.m { return; }
  for (var lane = 0u; lane < 4u && column + lane < p.n; lane++) {
    store(start + row * p.ldc + column + lane, sums[lane]);
  }
}
