// Each kind of statement, type and function that the executor knows, in a kernel that has no fault.
enable f16, subgroups;
requires unrestricted_pointer_parameters;

struct Inner { @align(16) scale: f32, halves: vec2h }
struct Options { count: u32, inner: Inner, turn: mat3x2f }
struct Results { total: atomic<i32>, values: array<vec3f> }

override WIDTH = 16u;
const TABLE = array(vec2u(1, 2), vec2u(3, 4), vec2u(5, 6));

@group(0) @binding(0) var<uniform> options: Options;
@group(0) @binding(1) var<storage> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> results: Results;
@group(0) @binding(3) var picture: texture_2d_array<f32>;
@group(0) @binding(4) var sky: texture_cube<f32>;
@group(0) @binding(5) var smoothly: sampler;
@group(0) @binding(6) var canvas: texture_storage_3d<r32uint, read_write>;

var<workgroup> tile: array<f32, WIDTH>;
var<workgroup> shared_flag: u32;
var<private> state = vec3(1, -2, 3);

fn exchange(cell: ptr<workgroup, f32>, own: ptr<function, array<i32, 4>>, at: u32) -> f32 {
  (*own)[at % 4] += state[at % 3];
  *cell = f32((*own)[1]) / 3.0;
  return *cell;
}

fn shade(image: texture_2d_array<f32>, at: vec2f) -> vec4f {
  return textureSampleLevel(image, smoothly, at, 1, 0.5, vec2(1, -1)) + textureGather(2, image, smoothly, at, 0u)
    + textureSampleGrad(sky, smoothly, vec3(at, 1), vec3f(), vec3f(1)) + textureLoad(image, vec2(1), 2, 0);
}

@compute @workgroup_size(WIDTH)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32, @builtin(subgroup_size) width: u32) {
  var own: array<i32, 4>;
  var word = words[id.x % arrayLength(&words)] + TABLE[local % 3][local & 1];
  for (var turn = 0u; turn < 4; turn++) {
    switch (word + turn) % 5 {
      case 0, 3: { continue; }
      case 1: { word = insertBits(word, reverseBits(turn), 3, word) >> (turn - 1); }
      default: { if word > 9 && turn == 2 { break; } else if word == 1 { word /= turn; } else { word--; } }
    }
  }
  loop {
    word = firstLeadingBit(word | 4) + dot4U8Packed(word, 1);
    continuing { break if word > 1; }
  }
  // @assert(word > 1)
  // @print("word", word, own, options.inner)
  let value = exchange(&tile[local], &own, word);
  if local == 0 { shared_flag = pack4x8unorm(shade(picture, vec2(value))); }
  let flag = workgroupUniformLoad(&shared_flag);

  let turned = options.turn * normalize(vec3(1, value, tile[WIDTH - 1 - local])) * transpose(mat2x2f(1, 2, 3, 4));
  let half = bitcast<u32>(options.inner.halves * f16(modf(turned.x).fract));
  let sum = subgroupExclusiveAdd(vec2(half, flag)) + subgroupShuffleXor(word, 1) + subgroupBallot(subgroupElect()).x;
  results.values[id.x] = select(vec3(turned, exp(-value)), cross(vec3f(sum.xyx), vec3(1)), width > 8);
  atomicMax(&results.total, atomicCompareExchangeWeak(&results.total, 1, i32(frexp(value).exp)).old_value);
  let texel = vec3(id.x % 8, id.x / 8, 0);
  textureStore(canvas, texel, textureLoad(canvas, texel) + textureDimensions(canvas).z);
}
