// What the register tiles multiply. A cell is one f32, or for two 8-bit operands a word that holds four steps of k.
// `a_cells0` and the like give the four cells of each of a thread's loads.
#if !is_exact
  alias Cell = f32;

  #for x in operands
    #for load in x.loads
      fn {{x}}_cells{{load}}() -> vec4f { return {{x}}_quad({{x}}_next{{load}}_0); }
    #endfor
  #endfor

  fn multiply_add(left: f32, right: f32, sum: f32) -> f32 { return fma(left, right, sum); }
#else
  alias Cell = u32;

  // Turns four words of four bytes about their diagonal: first the halves of the words, and then the bytes in those.
  fn transposed_bytes(words: vec4u) -> vec4u {
    let lower = (words.xy & vec2(0xffffu)) | (words.zw << vec2(16u));
    let upper = (words.xy >> vec2(16u)) | (words.zw & vec2(0xffff0000u));
    let first = vec2(lower.x, upper.x);
    let second = vec2(lower.y, upper.y);
    let even = (first & vec2(0x00ff00ffu)) | ((second << vec2(8u)) & vec2(0xff00ff00u));
    let odd = ((first >> vec2(8u)) & vec2(0x00ff00ffu)) | (second & vec2(0xff00ff00u));
    return vec4(even.x, odd.x, even.y, odd.y);
  }

  #for x in operands
    #for load in x.loads
      fn {{x}}_cells{{load}}() -> vec4u {
        #if x.is_along_k
          return {{x}}_words({{x}}_next{{load}}_0);
        #else
          return transposed_bytes(vec4(
            #for part in x.parts
              {{x}}_words({{x}}_next{{load}}_{{part}}).x,
            #endfor
          ));
        #endif
      }
    #endfor
  #endfor

  fn dot_bytes(a_cell: u32, b_cell: u32) -> i32 {
    #if !has_packed_dots
      return dot(a_quad(Fetched(vec4(a_cell), 0u, 0u)), b_quad(Fetched(vec4(b_cell), 0u, 0u)));
    #else
      #if has_mixed_signs
        // WGSL has no product of signed and unsigned bytes. Flipping the top bit of an unsigned byte makes it a signed
        // one that is 128 less, and the second term puts that back.
        const TOP_BITS = 0x80808080u;
        return dot4I8Packed({{signed}}_cell, {{unsigned}}_cell ^ TOP_BITS) - dot4I8Packed({{signed}}_cell, TOP_BITS);
      #else
        return i32({{packed_dot}}(a_cell, b_cell));
      #endif
    #endif
  }

  fn multiply_add(left: u32, right: u32, sum: i32) -> i32 { return sum + dot_bytes(left, right); }
#endif
