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

#include "to_f16.wgsl"

#for x in elements
  // Narrows the bits of as many elements as share a word.
  fn packed{{x}}(lanes: vec4u) -> u32 {
    #if x.is_half
      return to_f16_pair(lanes.xy);
    #else
      var word = 0u;
      #for lane in x.per_word
        word |= extractBits(lanes[{{lane}}], 0u, {{x.bits}}u) << ({{lane}}u * {{x.bits}}u);
      #endfor
      return word;
    #endif
  }
#endfor

// A run fills whole words of every buffer. A thread takes whole runs, so no two threads share a word.
const RUN = {{run}}u;
#for b in bindings
  const PER_WORD{{b}} = {{b.per_word}}u;
#endfor

fn do_runs(first_run: u32, runs: u32, local: u32) {
  // 1. Load all of the thread's words before any is stored, so that the loads are in flight together. Past the end, it
  // loads its own first run again. Any other belongs to a thread that may be storing it.
  if (local >= runs) { return; }
  #for r in thread_runs
    let is_there{{r}} = {{r}}u * {{threads}}u + local < runs;
    let run{{r}} = first_run + local + select(0u, {{r}}u * {{threads}}u, is_there{{r}});
    #for n in run
      #for b in bindings
        let index{{b}}_{{r}}_{{n}} = first_word{{b}}() + run{{r}} * (RUN / PER_WORD{{b}}) + {{n}}u / PER_WORD{{b}};
        let word{{b}}_{{r}}_{{n}} = words{{b}}[index{{b}}_{{r}}_{{n}}];
      #endfor
    #endfor
  #endfor

  #for b in bindings
    var lanes{{b}} = vec4u();
  #endfor
  #for r in thread_runs
    if (!is_there{{r}}) { return; }
    #for n in run
      // 2. Give the names their values for one index, and run the statements.
      set_numbers();
      #for x in elements
        set_element{{x}}(word{{x.binding}}_{{r}}_{{n}}, {{n}}u % {{x.per_word}}u);
      #endfor
      sluice_snippet(run{{r}} * RUN + {{n}}u);

      // 3. Gather the assigned elements, and store them when they fill a word.
      #for b in bindings
        #if b.is_assigned
        {
          const lane = {{n}}u % PER_WORD{{b}};
          lanes{{b}}[lane] = bitcast<u32>(argument{{b}});
          if (lane + 1u == PER_WORD{{b}}) { words{{b}}[index{{b}}_{{r}}_{{n}}] = packed{{b}}(lanes{{b}}); }
        }
        #endif
      #endfor
    #endfor
  #endfor
}

#if has_remainder
  // The same for the last few elements, which fill no run.
  fn do_remainder(start: u32, end: u32) {
    #for b in bindings
      var lanes{{b}} = vec4u();
    #endfor
    for (var index = start; index < end; index++) {
      #for b in bindings
        let word{{b}} = words{{b}}[first_word{{b}}() + index / PER_WORD{{b}}];
      #endfor
      set_numbers();
      #for x in elements
        set_element{{x}}(word{{x.binding}}, index % {{x.per_word}}u);
      #endfor
      sluice_snippet(index);

      #for b in bindings
        #if b.is_assigned
        {
          let lane = index % PER_WORD{{b}};
          lanes{{b}}[lane] = bitcast<u32>(argument{{b}});
          if (lane + 1u == PER_WORD{{b}} || index + 1u == end) {
            var stored = packed{{b}}(lanes{{b}});
            lanes{{b}} = vec4u();
            #if has_count
              // The word's later lanes may hold elements past the count, which must stay as they are.
              stored = insertBits(word{{b}}, stored, 0u, (lane + 1u) * 32u / PER_WORD{{b}});
            #endif
            words{{b}}[first_word{{b}}() + index / PER_WORD{{b}}] = stored;
          }
        }
        #endif
      #endfor
    }
  }
#endif

fn run_span(start: u32, count: u32, local: u32) {
  do_runs(start / RUN, count / RUN, local);
  #if has_remainder
    if (local == 0u) { do_remainder(start + count / RUN * RUN, start + count); }
  #endif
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
