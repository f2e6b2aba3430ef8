// One pass of Stockham's algorithm, which needs no reordering at its end. The data is a list of SPAN × INNER matrices,
// whose columns are transformed. A pass takes the factor LENGTH out of SPAN: it twiddles and transforms lines of that
// many numbers. A workgroup does that for LINES neighbouring lines, by the same algorithm in small: each stage takes
// one radix out of LENGTH, with a butterfly in registers. So memory is read once and written once.
const SPAN = {{span}}u;
const INNER = {{inner}}u;
// The product of the lengths of the earlier passes.
const DONE = {{done}}u;
const LENGTH = {{length}}u;
const LINES = {{lines}}u;
const THREADS = {{threads}}u;
// From one number of a line to the next, in the input and in the output.
const X_STRIDE = SPAN / LENGTH * INNER;
const OUT_STRIDE = DONE * INNER;

#include "roots.wgsl"
#include "butterflies.wgsl"
#include "ends.wgsl"

// Threads write the first stage's results FIRST_RADIX apart, and those of neighbouring lines PITCH apart. Both
// distances are padded to be odd, so that the threads meet no bank conflict. Every later stride is a multiple of
// FIRST_RADIX, so a stride can be padded by itself.
const FIRST_RADIX = {{first_radix}}u;
const PITCH = {{pitch}}u;
var<workgroup> cells: array<f32, LINES * PITCH>;
fn padded(n: u32) -> u32 { return n + n / FIRST_RADIX * (1u - FIRST_RADIX % 2u); }

// Where a line begins among lines of `length` numbers that lie `stride` apart. Such lines are interleaved.
fn start_of(line: u32, length: u32, stride: u32) -> u32 { return line / stride * stride * length + line % stride; }

// A line of the workgroup, and one of that line's butterflies.
struct Job { line: u32, butterfly: u32, exists: bool }

// Neighbouring threads must be at neighbouring addresses: along a line if its stride is 1, and otherwise across the
// lines. A thread with no job repeats the last, and stores nothing.
fn job_at(turn: u32, butterflies: u32, stride: u32) -> Job {
  let jobs = LINES * butterflies;
  let exists = jobs % THREADS == 0u || turn < jobs;
  let job = select(jobs - 1u, turn, exists);
  if (stride == 1u) { return Job(job / butterflies, job % butterflies, exists); }
  return Job(job % LINES, job / LINES, exists);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let first_line = group.x * LINES;
  // The inputs of the thread's butterflies. No two stages have the same `done`.
  #for stage in stages
    #for round in stage.rounds
      var v{{stage.done}}_{{round}} = array<vec2f, {{stage}}>();
    #endfor
  #endfor

  #for stage in stages
  {
    const RADIX = {{stage}}u;
    // The product of the earlier radices.
    const STAGE_DONE = {{stage.done}}u;
    const BUTTERFLIES = LENGTH / RADIX;
    const STRIDE = select(X_STRIDE, OUT_STRIDE, {{stage.is_last}});
    #for round in stage.rounds
      let job{{round}} = job_at({{round}}u * THREADS + local, BUTTERFLIES, STRIDE);
      var v{{round}} = v{{stage.done}}_{{round}};
      {
        let job = job{{round}};
        #if stage.is_first
          // 1. Fetch a butterfly's inputs. Past the last line, a workgroup repeats that one.
          let line = min(first_line + job.line, p.lines - 1u);
          let start = start_of(line, LENGTH, X_STRIDE) + job.butterfly * X_STRIDE;
          #for n in stage.radix
            v{{round}}[{{n}}] = load(start + {{n}}u * BUTTERFLIES * X_STRIDE);
          #endfor
        #endif

        // 2. Twiddle. Input n needs the power n of a root, which is the product of a fine and a coarse power. That
        // takes few roots, and lets little error build up. The first stage has only the twiddles between passes.
        #if stage.is_first
          #if follows_a_pass
            let k = line / INNER % DONE;
            let fine = powers(root(k, DONE * RADIX));
            let coarse = scaled_powers(root(k * job.butterfly, DONE * LENGTH), root(4u * k, DONE * RADIX));
            #for n in stage.radix
              if ({{n}} % 4 > 0) { v{{round}}[{{n}}] = times(v{{round}}[{{n}}], fine[{{n}} % 4]); }
              v{{round}}[{{n}}] = times(v{{round}}[{{n}}], coarse[{{n}} / 4]);
            #endfor
          #endif
        #else
          let k = job.butterfly % STAGE_DONE;
          let fine = powers(root(k, STAGE_DONE * RADIX));
          let coarse = powers(root(4u * k, STAGE_DONE * RADIX));
          #for n in stage.radix
            if ({{n}} % 4 > 0) { v{{round}}[{{n}}] = times(v{{round}}[{{n}}], fine[{{n}} % 4]); }
            if ({{n}} / 4 > 0) { v{{round}}[{{n}}] = times(v{{round}}[{{n}}], coarse[{{n}} / 4]); }
          #endfor
        #endif
      }
    #endfor

    // 3. Transform. In place, nothing may be stored until all threads have fetched their inputs.
    #for round in stage.rounds
      let results{{round}} = butterfly{{stage}}(v{{round}});
    #endfor
    #if stage.is_first
      #if is_in_place
        storageBarrier();
      #endif
    #endif

    #if stage.is_last
      // 4. Store the results.
      #for round in stage.rounds
        let out_line{{round}} = first_line + job{{round}}.line;
        if (job{{round}}.exists && out_line{{round}} < p.lines) {
          let start = start_of(out_line{{round}}, LENGTH, OUT_STRIDE) + job{{round}}.butterfly * OUT_STRIDE;
          #for n in stage.radix
            store(start + {{n}}u * BUTTERFLIES * OUT_STRIDE, results{{round}}[{{n}}]);
          #endfor
        }
      #endfor
    #else
      // 4. Hand the results to the next stage: first the real parts, and then the imaginary. That halves the workgroup
      // memory, which is what limits how many lines a GPU works on at once.
      const NEXT_BUTTERFLIES = LENGTH / {{stage.next_radix}}u;
      const NEXT_STRIDE = select(X_STRIDE, OUT_STRIDE, STAGE_DONE * RADIX == NEXT_BUTTERFLIES);
      #for part in 2
        if (STAGE_DONE > 1u || {{part}} > 0) { workgroupBarrier(); }
        #for round in stage.rounds
          if (job{{round}}.exists) {
            let start = job{{round}}.line * PITCH + padded(start_of(job{{round}}.butterfly, RADIX, STAGE_DONE));
            #for n in stage.radix
              cells[start + padded({{n}}u * STAGE_DONE)] = results{{round}}[{{n}}][{{part}}];
            #endfor
          }
        #endfor
        workgroupBarrier();
        #for round in stage.next_rounds
        {
          let job = job_at({{round}}u * THREADS + local, NEXT_BUTTERFLIES, NEXT_STRIDE);
          let start = job.line * PITCH + padded(job.butterfly);
          #for n in stage.next_radix
            v{{stage.next_done}}_{{round}}[{{n}}][{{part}}] = cells[start + padded({{n}}u * NEXT_BUTTERFLIES)];
          #endfor
        }
        #endfor
      #endfor
    #endif
  }
  #endfor
}
