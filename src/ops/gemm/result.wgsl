// How a finished sum becomes an element of c.

// One element of c. Its `index` counts from the first element of the first matrix.
struct Output { batch: u32, row: u32, column: u32, index: u32 }

fn output_at(batch: u32, row: u32, column: u32) -> Output {
  return Output(batch, row, column, batch_offset(p.c, batch) + row * p.c.leading + column);
}

fn moved(output: Output, rows: u32, columns: u32) -> Output {
  return Output(output.batch, output.row + rows, output.column + columns, output.index + rows * p.c.leading + columns);
}

#if has_epilogue
  #include "snippet.wgsl"

  // Runs the app's statements on one result. Their first four arguments are `c`, `row`, `column` and `batch`.
  fn finished(output: Output, value: f32) -> f32 {
    argument0 = value;
    argument1 = output.row;
    argument2 = output.column;
    argument3 = output.batch;
    set_numbers();
    #for x in elements
      let word{{x}} = words{{x.binding}}[first_word{{x.binding}}() + output.index / {{x.per_word}}u];
      set_element{{x}}(word{{x}}, output.index % {{x.per_word}}u);
    #endfor
    sluice_snippet(output.index);
    return argument0;
  }
#else
  fn finished(output: Output, value: f32) -> f32 { return value; }
#endif

// `store` takes any output. `overwrite_word` is quicker, but only for a beta of 0 and an output that starts a word. It
// takes as many of the sums as the word holds.
#if c_is_half
  #include "to_f16.wgsl"

  // Two threads may share a word, so each changes only its half.
  @group(0) @binding(1) var<storage, read_write> c: array<atomic<u32>>;
  const PER_WORD = 2u;

  fn store(output: Output, sum: Sum) {
    let index = p.c.start + output.index;
    let shift = index % 2u * 16u;
    let earlier = (atomicLoad(&c[index / 2u]) >> shift) & 0xffffu;
    var value = p.alpha * f32(sum);
    if p.beta != 0.0 { value += p.beta * unpack2x16float(earlier).x; }
    atomicXor(&c[index / 2u], (earlier ^ to_f16(bitcast<u32>(finished(output, value)))) << shift);
  }

  fn overwrite_word(output: Output, sums: vec2<Sum>) {
    let scaled = p.alpha * vec2f(sums);
    let values = vec2(finished(output, scaled.x), finished(moved(output, 0u, 1u), scaled.y));
    atomicStore(&c[(p.c.start + output.index) / 2u], to_f16_pair(bitcast<vec2u>(values)));
  }
#endif

#if c_is_float
  @group(0) @binding(1) var<storage, read_write> c: array<f32>;
  const PER_WORD = 1u;

  fn store(output: Output, sum: Sum) {
    var value = p.alpha * f32(sum);
    if p.beta != 0.0 { value += p.beta * c[p.c.start + output.index]; }
    c[p.c.start + output.index] = finished(output, value);
  }

  fn overwrite_word(output: Output, sums: vec2<Sum>) {
    c[p.c.start + output.index] = finished(output, p.alpha * f32(sums.x));
  }
#endif

#if c_is_integer
  @group(0) @binding(1) var<storage, read_write> c: array<i32>;
  const PER_WORD = 1u;

  fn store(output: Output, sum: Sum) { c[p.c.start + output.index] = sum; }
  fn overwrite_word(output: Output, sums: vec2<Sum>) { store(output, sums.x); }
#endif

// The same for four neighbours in a row. `store_quad` leaves out those that are past the edge.
#if c_is_in_quads
  // The parts of a split k have rows of whole quads, so each quad takes one store and not four.
  @group(0) @binding(1) var<storage, read_write> c: array<vec4<Sum>>;
  const PER_WORD = 1u;

  fn overwrite_quad(first: Output, sums: vec4<Sum>) { c[first.index / 4u] = sums; }

  fn store_quad(first: Output, sums: vec4<Sum>) {
    let is_inside = first.column + vec4u(0, 1, 2, 3) < vec4(p.n);
    if first.row < p.m && is_inside.x { overwrite_quad(first, select(vec4<Sum>(), sums, is_inside)); }
  }
#else
  fn overwrite_quad(first: Output, sums: vec4<Sum>) {
    overwrite_word(first, sums.xy);
    overwrite_word(moved(first, 0u, 2u), sums.zw);
    if PER_WORD == 1u {
      overwrite_word(moved(first, 0u, 1u), sums.yy);
      overwrite_word(moved(first, 0u, 3u), sums.ww);
    }
  }

  fn store_quad(first: Output, sums: vec4<Sum>) {
    if first.row >= p.m { return; }
    for (var lane = 0u; lane < 4u && first.column + lane < p.n; lane++) { store(moved(first, 0u, lane), sums[lane]); }
  }
#endif
