// Complex arithmetic, and roots of unity. WGSL's own sin and cos may be off by 2^-11, so they are never used.

fn times(a: vec2f, b: vec2f) -> vec2f { return a.x * b + a.y * vec2(-b.y, b.x); }
fn times_minus_i(a: vec2f) -> vec2f { return vec2(a.y, -a.x); }
fn conjugate(a: vec2f) -> vec2f { return vec2(a.x, -a.y); }

// exp(-2πi k / n), for k up to a few times n.
fn root(k: u32, n: u32) -> vec2f {
  // Whole quarter turns are taken off in integers, so the rest is exact. Both products may wrap, since their
  // difference is small.
  let quarters = u32(f32(k) * (4.0 / f32(n)) + 0.5);
  let angle = f32(bitcast<i32>(quarters * n - 4u * k)) * (1.5707963267948966 / f32(n));
  // These are Taylor's series of cos(angle) and sin(angle) / angle. Within an eighth of a turn, the first term that is
  // left out is below 2.5e-8, which is less than f32's rounding.
  let square = angle * angle;
  var sums = vec2f(1.0 / 40320, 1.0 / 362880);
  sums = sums * square - vec2(1.0 / 720, 1.0 / 5040);
  sums = sums * square + vec2(1.0 / 24, 1.0 / 120);
  sums = sums * square - vec2(1.0 / 2, 1.0 / 6);
  let rest = sums * square * vec2(1, angle) + vec2(1, angle);
  let turned = select(rest, times_minus_i(rest), (quarters & 1u) != 0u);
  return select(turned, -turned, (quarters & 2u) != 0u);
}

// The powers of w from 0 to 3, each times `first`.
fn scaled_powers(first: vec2f, w: vec2f) -> array<vec2f, 4> {
  let second = times(first, w);
  let square = times(w, w);
  return array(first, second, times(first, square), times(second, square));
}

// The same where `first` is 1.
fn powers(w: vec2f) -> array<vec2f, 4> {
  let square = times(w, w);
  return array(vec2f(1, 0), w, square, times(w, square));
}

// exp(-πi n² / length), for n below the length. n² need not fit a u32, so it is reduced as in a long multiplication,
// with as many bits of n at a time as leave room.
fn chirp(n: u32, length: u32) -> vec2f {
  let period = 2u * length;
  let bits = countLeadingZeros(period) - 1u;
  var square = 0u;
  for (var digit = (firstLeadingBit(length) + bits) / bits; digit > 0u; digit--) {
    square = ((square << bits) + n * ((n >> ((digit - 1u) * bits)) & ((1u << bits) - 1u))) % period;
  }
  return root(square, period);
}
