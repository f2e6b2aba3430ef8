// How a pass loads and stores. Its indices count complex numbers in slabs of SPAN × INNER. What a buffer really holds
// may differ, and is converted here, so that real signals and Bluestein's algorithm need no passes of their own.

// The length of the app's signal. It is less than SPAN in Bluestein's algorithm.
const SIGNAL = {{signal}}u;
// How many numbers a column has in each buffer. A buffer is called whole if those are exactly the SPAN numbers that are
// transformed.
const X_NUMBERS = {{x_numbers}}u;
const OUT_NUMBERS = {{out_numbers}}u;

struct Parameters {
  // The floats at which the elements begin in their bindings.
  x_start: u32, out_start: u32,
  // The lines of all workgroups together.
  lines: u32,
  // The factor for the input's imaginary parts, and those for the output's two parts.
  x_sign: f32, real_scale: f32, imaginary_scale: f32,
}

#if is_x_paired
  alias X = vec2f;
#else
  alias X = f32;
#endif
#if is_out_paired
  alias Out = vec2f;
#else
  alias Out = f32;
#endif

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<Out>;
@group(0) @binding(2) var<storage> x: array<X>;
@group(0) @binding(3) var<storage> filter_spectrum: array<vec2f>;

#if is_in_place
  fn element(at: u32) -> X { return out[at]; }
#else
  fn element(at: u32) -> X { return x[at]; }
#endif

fn read(at: u32) -> vec2f {
  #if is_x_paired
    return element(p.x_start / 2u + at);
  #else
    #if is_x_real
      return vec2(element(p.x_start + at), 0);
    #else
      return vec2(element(p.x_start + 2u * at), element(p.x_start + 2u * at + 1u));
    #endif
  #endif
}

fn write(at: u32, value: vec2f) {
  #if is_out_paired
    out[p.out_start / 2u + at] = value;
  #else
    #if is_out_real
      out[p.out_start + at] = value.x;
    #else
      out[p.out_start + 2u * at] = value.x;
      out[p.out_start + 2u * at + 1u] = value.y;
    #endif
  #endif
}

// Which number of its column an index stands for.
fn row_of(index: u32) -> u32 { return index / INNER % SPAN; }

// Where number n of the column that `index` is in lies, in a buffer whose columns have this many numbers.
fn place(index: u32, n: u32, numbers: u32) -> u32 {
  return (index / (SPAN * INNER) * numbers + n) * INNER + index % INNER;
}

fn load(index: u32) -> vec2f {
  #if loads_chirp
    // The filter reaches both ways, and its negative side wraps around to the end.
    let distance = min(index, SPAN - index);
    return select(vec2f(), conjugate(chirp(min(distance, SIGNAL - 1u), SIGNAL)), distance < SIGNAL);
  #else
    #if is_x_whole
      var value = read(index);
    #else
      let n = row_of(index);
      if (n >= SIGNAL) { return vec2f(); }
      #if is_x_half
        var value = read(place(index, min(n, SIGNAL - n), X_NUMBERS));
        // The second half mirrors the first. A number that is its own mirror image is real, whatever the buffer says.
        value.y = select(select(value.y, -value.y, 2u * n > SIGNAL), 0.0, n == 0u || 2u * n == SIGNAL);
      #else
        var value = read(place(index, n, X_NUMBERS));
      #endif
    #endif
    value.y *= p.x_sign;
    #if chirps_x
      value = times(value, chirp(n, SIGNAL));
    #endif
    #if filters_x
      // This conjugate and the one in `store` turn the transform between them into an inverse.
      value = conjugate(times(value, filter_spectrum[row_of(index)]));
    #endif
    return value;
  #endif
}

fn store(index: u32, result: vec2f) {
  #if is_out_whole
    let at = index;
  #else
    let n = row_of(index);
    if (n >= OUT_NUMBERS) { return; }
    let at = place(index, n, OUT_NUMBERS);
  #endif
  #if chirps_out
    let value = times(conjugate(result), chirp(n, SIGNAL));
  #else
    let value = result;
  #endif
  write(at, value * vec2(p.real_scale, p.imaginary_scale));
}
