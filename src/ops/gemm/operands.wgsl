// How a and b are read. A run is a few neighbouring elements, which fill one, two or four words. Fetching a run only
// loads its words, and converting them comes later, so that a kernel can do other work while they are on their way.

// A run that starts `shift` bits into a word reaches into one word more.
struct Fetched { words: vec4u, fifth: u32, shift: u32 }

// The first `bits` bits of the words, with zeros after them.
fn leading_bits(words: vec4u, bits: i32) -> vec4u {
  let kept = vec4u(clamp(bits - vec4i(0, 32, 64, 96), vec4i(0), vec4i(32)));
  return select(words & ((vec4u(1) << kept) - 1u), words, kept == vec4u(32));
}

#for x in operands
  const {{x}}_RUN = {{x.run}}u;
  fn {{x}}_origin(batch: u32) -> u32 { return p.{{x}}.start + batch_offset(p.{{x}}, batch); }

  // The distance from one k to the next, and from one row of a, or one column of b, to the next.
  fn {{x}}_step() -> u32 { return select(p.{{x}}.leading, 1u, {{x.is_along_k}}); }
  fn {{x}}_side_step() -> u32 { return select(1u, p.{{x}}.leading, {{x.is_along_k}}); }

  #if x.is_quantized
    #include "weights.wgsl"
  #else
    // Each is bound twice, as words and as runs, so that alignment is a branch and not another kernel.
    @group(0) @binding({{x.binding}}) var<storage> {{x}}: array<u32>;
    @group(0) @binding({{x.binding}} + 1) var<storage> {{x}}_runs: array<{{x.run_type}}>;
    alias {{x}}_Fetched = Fetched;
    const {{x}}_BITS = {{x.bits}}u;
    const {{x}}_PER_WORD = 32u / {{x}}_BITS;

    // Threads at an edge read past the end, and ignore what they get.
    fn {{x}}_word(index: u32) -> u32 { return {{x}}[min(index, arrayLength(&{{x}}) - 1u)]; }

    fn {{x}}_fetch_aligned(first: u32) -> Fetched {
      return Fetched(vec4({{x}}_runs[first / {{x}}_RUN], {{x.run_padding}}), 0u, 0u);
    }

    fn {{x}}_fetch_unaligned(first: u32) -> Fetched {
      var words: array<u32, 5>;
      #for word in x.unaligned_words
        words[{{word}}] = {{x}}_word(first / {{x}}_PER_WORD + {{word}}u);
      #endfor
      return Fetched(vec4(words[0], words[1], words[2], words[3]), words[4], first % {{x}}_PER_WORD * {{x}}_BITS);
    }

    // The run's words, with its first element in the lowest bits.
    fn {{x}}_words(run: Fetched) -> vec4u {
      #if x.fills_word
        return run.words;
      #else
        // WGSL takes a shift modulo 32, so the next words move in two steps.
        return (run.words >> vec4(run.shift)) | ((vec4(run.words.yzw, run.fifth) << vec4(1u)) << vec4(31u - run.shift));
      #endif
    }

    // For a run of which only `count` elements exist. The others become zeros.
    fn {{x}}_fetch_partial(first: u32, count: i32) -> Fetched {
      let words = {{x}}_words({{x}}_fetch_unaligned(first));
      return Fetched(leading_bits(words, clamp(count, 0, i32({{x}}_RUN)) * i32({{x}}_BITS)), 0u, 0u);
    }

    // The element in one lane of a word. From a signed type, `extractBits` extends the sign.
    fn {{x}}_lane(word: u32, lane: u32) -> Sum {
      #if x.fills_word
        return bitcast<f32>(word);
      #else
        #if x.is_half
          return unpack2x16float(word)[lane];
        #else
          return Sum(extractBits({{x.widened}}(word), lane * {{x}}_BITS, {{x}}_BITS));
        #endif
      #endif
    }

    fn {{x}}_element(index: u32) -> Sum {
      return {{x}}_lane({{x}}_word(index / {{x}}_PER_WORD), index % {{x}}_PER_WORD);
    }

    // A quad is four neighbouring elements. This is the run's first.
    fn {{x}}_quad(run: Fetched) -> vec4<Sum> {
      let words = {{x}}_words(run);
      return vec4(
        #for lane in 4
          {{x}}_lane(words[{{lane}}u / {{x}}_PER_WORD], {{lane}}u % {{x}}_PER_WORD),
        #endfor
      );
    }
  #endif
#endfor
