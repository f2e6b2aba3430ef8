// Particles, with /* an */ unusual mix of declarations: größe, 粒子.
diagnostic(off, derivative_uniformity);

@compute @workgroup_size(WIDTH, max(1, TILE.y / 4),)
fn advance(ids: Inputs, @builtin(workgroup_id) group: vec3<u32>,) {
    if group.x < settings.count { workgroupBarrier(); }
    for (var i = 0u; i < 2u; i++) { tile[i] = f32(i >> 1u) * 0x1.8p1f; }
    let größe = textureSampleLevel(field, linear, vec2f(), 0.).x;
    world.particles[ids.global.x].position += step_of(größe);
    atomicAdd(&world.moved, 1u);
}

/* Used /* before */ it is declared. */
fn step_of(world: f32) -> vec3f { return settings.turn * vec3(world, -1e-3, .5) * SPEED; }

struct Ids { @builtin(global_invocation_id) global: vec3u, @builtin(local_invocation_index) lane: u32, }
alias Inputs = Ids;
struct Particle { position: vec3f, @size(8) age: u32, @align(16) trail: array<vec2<f32>,COUNTS[1]>, };
struct World { moved: atomic<u32>, particles: array<Particle> }
struct Settings { turn: mat3x3f, count: u32 }

const TILE = vec2(8, 2u << 1).yx;
const COUNTS = array(1, 3, 5);
const_assert TILE.x >= 4;
override WIDTH: u32 = TILE.x * 2;
@id(7) override SPEED = 1.5;

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(COUNTS[0]) var<storage, read_write> world: World;
@group(1) @binding(1) var linear: sampler;
@group(1) @binding(0) var field: texture_2d<f32>;
@group(0) @binding(2) var<storage> unused: array<u32>;
var<workgroup> tile: array<f32, WIDTH + 1>;

@vertex fn corner(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }
