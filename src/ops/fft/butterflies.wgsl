// Transforms of a few numbers, in one thread's registers.

fn butterfly2(v: array<vec2f, 2>) -> array<vec2f, 2> { return array(v[0] + v[1], v[0] - v[1]); }

fn butterfly4(v: array<vec2f, 4>) -> array<vec2f, 4> { return four(v[0], v[1], v[2], v[3]); }

fn four(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> array<vec2f, 4> {
  let turned = times_minus_i(b - d);
  return array((a + c) + (b + d), (a - c) + turned, (a + c) - (b + d), (a - c) - turned);
}

// Multiplies by exp(-2πi / 8).
fn eighth(a: vec2f) -> vec2f { return (a + times_minus_i(a)) * 0.7071067811865476; }

fn butterfly8(v: array<vec2f, 8>) -> array<vec2f, 8> {
  let a = four(v[0] + v[4], v[1] + v[5], v[2] + v[6], v[3] + v[7]);
  let b = four(v[0] - v[4], eighth(v[1] - v[5]), times_minus_i(v[2] - v[6]), times_minus_i(eighth(v[3] - v[7])));
  return array(a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]);
}

// As a 4 × 4 matrix: transform the columns, twiddle, and transform the rows.
fn butterfly16(v: array<vec2f, 16>) -> array<vec2f, 16> {
  const W1 = vec2f(0.9238795325112867, -0.3826834323650898);
  const W3 = vec2f(0.3826834323650898, -0.9238795325112867);
  #for n in 4
    let c{{n}} = four(v[{{n}}], v[{{n}} + 4], v[{{n}} + 8], v[{{n}} + 12]);
  #endfor
  let r0 = four(c0[0], c1[0], c2[0], c3[0]);
  let r1 = four(c0[1], times(c1[1], W1), eighth(c2[1]), times(c3[1], W3));
  let r2 = four(c0[2], eighth(c1[2]), times_minus_i(c2[2]), times_minus_i(eighth(c3[2])));
  let r3 = four(c0[3], times(c1[3], W3), times_minus_i(eighth(c2[3])), times(c3[3], -W1));
  return array(
    #for n in 4
      r0[{{n}}], r1[{{n}}], r2[{{n}}], r3[{{n}}],
    #endfor
  );
}

// The definition itself, for an odd prime. Inputs n and RADIX - n meet conjugate roots, and so do those two outputs,
// which saves three quarters of the products. The roots are constants to the driver's compiler.
#for odd in odd_radices
  fn butterfly{{odd}}(v: array<vec2f, {{odd}}>) -> array<vec2f, {{odd}}> {
    const RADIX = {{odd}}u;
    let roots = array(
      #for n in odd.radix
        root({{n}}u, RADIX),
      #endfor
    );
    var result = v;
    #for k in odd.pairs
      {
        const K = {{k}} + 1;
        var cosines = v[0];
        var sines = vec2f();
        #for n in odd.pairs
          cosines += (v[{{n}} + 1] + v[RADIX - 1 - {{n}}]) * roots[({{n}} + 1) * K % RADIX].x;
          sines += (v[{{n}} + 1] - v[RADIX - 1 - {{n}}]) * roots[({{n}} + 1) * K % RADIX].y;
        #endfor
        result[0] += v[K] + v[RADIX - K];
        result[K] = cosines - times_minus_i(sines);
        result[RADIX - K] = cosines + times_minus_i(sines);
      }
    #endfor
    return result;
  }
#endfor
