import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const step = gpu.kernel(`
  struct Particle { position: vec3f, age: u32 }
  @group(0) @binding(0) var<uniform> wind: vec3f;
  @group(0) @binding(1) var<storage, read_write> particles: array<Particle>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    particles[id.x].position += wind;
    particles[id.x].age++;
  }`);
const { pack, unpack, stride } = step.bindings.particles;
console.log(stride); // prints: 16

const particles = gpu.fromBytes(pack([{ position: [1, 2, 3], age: 0 }]), "u32");
step.launch({ wind: [10, 0, 0], particles }, { threads: 1 });
console.log(JSON.stringify(unpack(await particles.read()))); // prints: [{"position":[11,2,3],"age":1}]
gpu.dispose();
