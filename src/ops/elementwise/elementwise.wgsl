// Runs the app's statements once for each index. They are a function of their own, and so may `return`.
#include "snippet.wgsl"
#include "count.wgsl"

struct Parameters {
  // The elements in all, and those that a workgroup takes at a time.
  length: u32, span: u32,
  workgroups: u32, count_start: u32,
  arguments: ArgumentWords,
}

@group(0) @binding(0) var<uniform> p: Parameters;
const COUNT_BINDING = 1;

// Rounds to nearest even and overflows to infinity, neither of which pack2x16float promises.
fn to_f16(bits: u32) -> u32 {
  let size = bits & 0x7fffffffu;
  var half = min((size - 0x37fff001u + ((size >> 13u) & 1u)) >> 13u, 0x7c00u);
  half = select(half, bitcast<u32>(bitcast<f32>(size) + 0.5) - 0x3f000000u, size < 0x38800000u);
  half = select(half, max((size >> 13u) & 0x7fffu, 0x7c01u), size > 0x7f800000u);
  return ((bits >> 16u) & 0x8000u) | half;
}

#for x in elements
  // Gives the element in its lane of an otherwise empty word.
  fn element_in_word{{x}}(lane: u32) -> u32 {
    #if x.is_half
      return to_f16(bitcast<u32>(argument{{x}})) << (lane * 16u);
    #else
      return extractBits(bitcast<u32>(argument{{x}}), 0u, {{x.bits}}u) << (lane * {{x.bits}}u);
    #endif
  }
#endfor

// A thread takes a few runs of elements. A run fills whole words of every buffer, so no two threads share a word.
fn run_span(start: u32, count: u32, local: u32) {
  const RUN = {{run}}u;
  let last = start + count - 1u;

  // 1. Load all of the thread's words before any is stored, so that the loads are in flight together. Past the end, it
  // loads its own first word again. Any other belongs to a thread that may be storing it.
  if (local * RUN >= count) { return; }
  #for b in bindings
    const PER_WORD{{b}} = {{b.per_word}}u;
    var stored{{b}} = 0u;
  #endfor
  #for n in items
    let run{{n}} = start / RUN + {{n}}u / RUN * {{threads}}u + local;
    let at{{n}} = ({{n}}u / RUN * {{threads}}u + local) * RUN + {{n}}u % RUN;
    #for b in bindings
      let wanted{{b}}_{{n}} = run{{n}} * (RUN / PER_WORD{{b}}) + {{n}}u % RUN / PER_WORD{{b}};
      let index{{b}}_{{n}} = first_word{{b}}()
        + select(wanted{{b}}_0, wanted{{b}}_{{n}}, wanted{{b}}_{{n}} <= last / PER_WORD{{b}});
      let word{{b}}_{{n}} = words{{b}}[index{{b}}_{{n}}];
    #endfor
  #endfor

  #for n in items
    // 2. Give the names their values for one index, and run the statements.
    if (at{{n}} >= count) { return; }
    set_numbers();
    #for x in elements
      set_element{{x}}(word{{x.binding}}_{{n}}, {{n}}u % {{x.per_word}}u);
    #endfor
    sluice_snippet(start + at{{n}});

    // 3. Gather the assigned elements into their words, and store each word when it is full or the elements end.
    #for b in bindings
      #if b.is_assigned
        {
          const lane = {{n}}u % PER_WORD{{b}};
          stored{{b}} = select(stored{{b}}, 0u, lane == 0u) | element_in_word{{b}}(lane);
          if (lane + 1u == PER_WORD{{b}} || at{{n}} + 1u == count) {
            #if has_count
              // The word's later lanes may hold elements past the count, which must stay as they are.
              stored{{b}} = insertBits(word{{b}}_{{n}}, stored{{b}}, 0u, (lane + 1u) * 32u / PER_WORD{{b}});
            #endif
            words{{b}}[index{{b}}_{{n}}] = stored{{b}};
          }
        }
      #endif
    #endfor
  #endfor
}

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let end = taking_part(p.length);
  #if has_count
    let spans = end / p.span + min(end % p.span, 1u);
    for (var span = group.x; span < spans; span += p.workgroups) {
      run_span(span * p.span, min(end - span * p.span, p.span), local);
    }
  #else
    run_span(group.x * p.span, min(end - group.x * p.span, p.span), local);
  #endif
}
