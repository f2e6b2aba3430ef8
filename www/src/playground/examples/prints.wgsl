@group(0) @binding(0) var<storage, read_write> x: array<f32>;

// Square roots by Newton's method.
@compute @workgroup_size(2)
fn root(@builtin(global_invocation_id) id: vec3u) {
  let square = x[id.x];
  // @assert(square > 0)
  var guess = square;
  for (var turn = 1; turn <= 4; turn++) {
    guess = (guess + square / guess) / 2;
    // @print("turn", turn, "guess", guess)
  }
  x[id.x] = guess;
}
