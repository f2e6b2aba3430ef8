// Shared by the kernels that give one workgroup to each row.

// The same as in weights.js.
const HIDDEN = 384u;
const THREADS = 64u;
const COLUMNS_PER_THREAD = HIDDEN / THREADS;

var<workgroup> partials: array<f32, THREADS>;

// Gives every thread the sum or the maximum of all the threads' values.
fn across_row(value: f32, thread: u32, takes_maximum: bool) -> f32 {
  // Other threads may still be reading the result of the previous call.
  workgroupBarrier();
  partials[thread] = value;
  workgroupBarrier();
  for (var half = THREADS / 2; half > 0; half /= 2) {
    if thread < half {
      let ours = partials[thread];
      let theirs = partials[thread + half];
      partials[thread] = select(ours + theirs, max(ours, theirs), takes_maximum);
    }
    workgroupBarrier();
  }
  return partials[0];
}

fn row_sum(value: f32, thread: u32) -> f32 { return across_row(value, thread, false); }
fn row_maximum(value: f32, thread: u32) -> f32 { return across_row(value, thread, true); }
