// The arguments of the app's snippet, which source.rs appends as the function `sluice_snippet`. It also renames each
// `argument0`, `argument1` and so on to the app's name, and puts a prefix before every other name that a kernel
// declares.
//
// The kernel's `Parameters` end with `arguments: ArgumentWords`. Those hold the bits of each number, and for each
// buffer the word at which it begins in its binding.
alias ArgumentWords = array<vec4u, {{argument_quads}}>;

// Buffers that are taken element by element are bound as words. Several names for one buffer share a binding.
#for b in bindings
  @group(0) @binding({{own_bindings}} + {{b}}) var<storage, {{b.access}}> words{{b}}: array<u32>;
  fn first_word{{b}}() -> u32 { return p.arguments[{{b.word}} / 4][{{b.word}} % 4]; }
#endfor

#for x in arrays
  @group(0) @binding({{own_bindings}} + {{x}}) var<storage, {{x.access}}> argument{{x}}: array<{{x.type}}>;
#endfor

// The other arguments are private variables, so that the prelude's functions see them too.
#for x in numbers
  var<private> argument{{x}}: {{x.type}};
#endfor
#for x in variables
  var<private> argument{{x}}: {{x.type}};
#endfor

fn set_numbers() {
  #for x in numbers
    #if x.is_bool
      argument{{x}} = bool(p.arguments[{{x.word}} / 4][{{x.word}} % 4]);
    #else
      argument{{x}} = {{x.type}}(
        #for n in x.width
          bitcast<{{x.scalar}}>(p.arguments[({{x.word}} + {{n}}) / 4][({{x.word}} + {{n}}) % 4]),
        #endfor
      );
    #endif
  #endfor
}

#include "from_f16.wgsl"

#for x in elements
  var<private> argument{{x}}: {{x.type}};

  // Takes the element from its lane of a word. From a signed type, `extractBits` extends the sign.
  fn set_element{{x}}(word: u32, lane: u32) {
    #if x.is_half
      argument{{x}} = bitcast<f32>(from_f16(word >> (lane * 16u)));
    #else
      #if x.fills_word
        argument{{x}} = bitcast<{{x.type}}>(word);
      #else
        argument{{x}} = extractBits({{x.type}}(word), lane * {{x.bits}}u, {{x.bits}}u);
      #endif
    #endif
  }
#endfor

#if is_expression
  // Fetching is apart from evaluating, so that a kernel can have the loads of several indices in flight together. The
  // expression may have effects, so a kernel evaluates it just once for each index.
  struct Fetched {
    index: u32,
    #for b in bindings
      word{{b}}: u32,
    #endfor
  }

  fn fetch(index: u32) -> Fetched {
    return Fetched(
      index,
      #for b in bindings
        words{{b}}[first_word{{b}}() + index / {{b.per_word}}u],
      #endfor
    );
  }

  fn evaluate(fetched: Fetched) -> {{result}} {
    set_numbers();
    #for x in elements
      set_element{{x}}(fetched.word{{x.binding}}, fetched.index % {{x.per_word}}u);
    #endfor
    return sluice_snippet(fetched.index);
  }
#endif
