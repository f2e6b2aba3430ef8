// Sums floats exactly. WGSL has no atomic sum of floats, and a loop of compare-and-swap would all but hang on equal
// elements, with other bits each time.
//
// A sum is an integer in two's complement, low word first, whose unit is the least f32. Ten words hold 2³² of the
// greatest. One more word says whether there has been a positive infinity or a negative one, and a NaN counts as both.
const SUM_WORDS = 10u;
const BIN_WORDS = SUM_WORDS + 1u;

#for space in spaces
  // Adds or subtracts a number of two words, from the word `lowest` on. Each thread passes on the carry that its own
  // step caused, so the result is right in any order.
  fn carry_into_{{space}}(first: u32, stride: u32, lowest: u32, amount: vec2u, is_negative: bool) {
    var pending = amount;
    for (var word = lowest; word < SUM_WORDS && any(pending != vec2u()); word++) {
      let old = atomicAdd(&{{space}}[first + word * stride], select(pending.x, 0u - pending.x, is_negative));
      pending = vec2u(pending.y + u32(select(~old, old, is_negative) < pending.x), 0u);
    }
  }

  fn add_weight_to_{{space}}(first: u32, stride: u32, weight: u32) {
    let exponent = extractBits(weight, 23u, 8u);
    let fraction = extractBits(weight, 0u, 23u);
    if (exponent == 255u) {
      atomicOr(&{{space}}[first + SUM_WORDS * stride], select(1u << (weight >> 31u), 3u, fraction != 0u));
      return;
    }
    let significand = fraction | (min(exponent, 1u) << 23u);
    let shift = max(exponent, 1u) - 1u;
    let amount = vec2u(significand << (shift % 32u), (significand >> 1u) >> (31u - shift % 32u));
    carry_into_{{space}}(first, stride, shift / 32u, amount, weight >= 0x80000000u);
  }
#endfor

// Adds one word of another sum to the same word of the result.
fn merge_word(word: u32, part: u32) {
  let place = word % BIN_WORDS;
  if (place == SUM_WORDS && part != 0u) { atomicOr(&totals[word], part); }
  carry_into_totals(word - place, 1u, place, vec2u(part, 0u), false);
}
