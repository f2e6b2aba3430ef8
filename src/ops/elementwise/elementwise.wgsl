// Runs the app's statements once for each index. Its arguments are private variables under the app's own names, so the
// statements can be a function of their own, and may `return`. Every other name at module scope begins with `sluice_`.

// The length, the elements for each workgroup, and then a word for each argument: a number's bits, or the word at which
// a buffer begins in its binding.
@group(0) @binding(0) var<uniform> sluice_words: array<vec4u, {{uniform_quads}}>;

// Buffers are bound as words, whatever they hold. Several names for one buffer share a binding.
#for b in bindings
  #if b.is_assigned
    @group(0) @binding({{b}} + 1) var<storage, read_write> sluice_buffer{{b}}: array<u32>;
  #else
    @group(0) @binding({{b}} + 1) var<storage> sluice_buffer{{b}}: array<u32>;
  #endif
#endfor

fn sluice_from_f16(half: u32) -> u32 {
  let size = half & 0x7fffu;
  let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
  return ((half & 0x8000u) << 16u) | select(normal, bitcast<u32>(f32(size) * 0x1p-24f), size < 0x400u);
}

// Rounds to nearest even and overflows to infinity, neither of which pack2x16float promises.
fn sluice_to_f16(bits: u32) -> u32 {
  let size = bits & 0x7fffffffu;
  var half = min((size - 0x37fff001u + ((size >> 13u) & 1u)) >> 13u, 0x7c00u);
  half = select(half, bitcast<u32>(bitcast<f32>(size) + 0.5) - 0x3f000000u, size < 0x38800000u);
  half = select(half, max((size >> 13u) & 0x7fffu, 0x7c01u), size > 0x7f800000u);
  return ((bits >> 16u) & 0x8000u) | half;
}

// The app's names appear only in these small functions, where no local of ours can hide them.
#for x in numbers
  var<private> {{x.name}}: {{x.type}};

  fn sluice_set{{x}}() {
    let sluice_bits = sluice_words[({{x}} + 2) / 4][({{x}} + 2) % 4];
    #if x.is_bool
      {{x.name}} = bool(sluice_bits);
    #else
      {{x.name}} = bitcast<{{x.type}}>(sluice_bits);
    #endif
  }
#endfor

#for x in elements
  var<private> {{x.name}}: {{x.type}};

  // Takes the element from its lane of a word. From a signed type, `extractBits` extends the sign.
  fn sluice_set{{x}}(sluice_word: u32, sluice_lane: u32) {
    #if x.is_half
      {{x.name}} = bitcast<f32>(sluice_from_f16(extractBits(sluice_word, sluice_lane * 16u, 16u)));
    #else
      #if x.fills_word
        {{x.name}} = bitcast<{{x.type}}>(sluice_word);
      #else
        {{x.name}} = extractBits({{x.type}}(sluice_word), sluice_lane * {{x.bits}}u, {{x.bits}}u);
      #endif
    #endif
  }

  // Gives the element in its lane of an otherwise empty word.
  fn sluice_get{{x}}(sluice_lane: u32) -> u32 {
    #if x.is_half
      return sluice_to_f16(bitcast<u32>({{x.name}})) << (sluice_lane * 16u);
    #else
      return extractBits(bitcast<u32>({{x.name}}), 0u, {{x.bits}}u) << (sluice_lane * {{x.bits}}u);
    #endif
  }
#endfor

// A thread takes a few runs of elements. A run fills whole words of every buffer, so no two threads share a word.
@compute @workgroup_size({{threads}})
fn sluice_main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  const RUN = {{run}}u;
  let start = group.x * sluice_words[0].y;
  let count = min(sluice_words[0].x - start, sluice_words[0].y);
  let last = start + count - 1u;

  // 1. Load all of the thread's words before any is stored, so that the loads are in flight together. Past the end, it
  // loads its own first word again. Any other belongs to a thread that may be storing it.
  if (local * RUN >= count) { return; }
  #for b in bindings
    const PER_WORD{{b}} = {{b.per_word}}u;
    let first_word{{b}} = sluice_words[({{b}} + 2) / 4][({{b}} + 2) % 4];
    var stored{{b}} = 0u;
  #endfor
  #for n in items
    let run{{n}} = start / RUN + {{n}}u / RUN * {{threads}}u + local;
    let at{{n}} = ({{n}}u / RUN * {{threads}}u + local) * RUN + {{n}}u % RUN;
    #for b in bindings
      let wanted{{b}}_{{n}} = run{{n}} * (RUN / PER_WORD{{b}}) + {{n}}u % RUN / PER_WORD{{b}};
      let index{{b}}_{{n}} = first_word{{b}}
        + select(wanted{{b}}_0, wanted{{b}}_{{n}}, wanted{{b}}_{{n}} <= last / PER_WORD{{b}});
      let word{{b}}_{{n}} = sluice_buffer{{b}}[index{{b}}_{{n}}];
    #endfor
  #endfor

  #for n in items
    // 2. Give the names their values for one index, and run the statements.
    if (at{{n}} >= count) { return; }
    #for x in numbers
      sluice_set{{x}}();
    #endfor
    #for x in elements
      sluice_set{{x}}(word{{x.binding}}_{{n}}, {{n}}u % {{x.per_word}}u);
    #endfor
    sluice_statements(start + at{{n}});

    // 3. Gather the assigned elements into their words, and store each word when it is full or the elements end.
    #for b in bindings
      #if b.is_assigned
        {
          const lane = {{n}}u % PER_WORD{{b}};
          stored{{b}} = select(stored{{b}}, 0u, lane == 0u) | sluice_get{{b}}(lane);
          if (lane + 1u == PER_WORD{{b}} || at{{n}} + 1u == count) {
            sluice_buffer{{b}}[index{{b}}_{{n}}] = stored{{b}};
          }
        }
      #endif
    #endfor
  #endfor
}

// The inner block lets the statements declare an `i` of their own.
fn sluice_statements(i: u32) { {
  {{statements}}
} }
