// Sluice and the app's renderer share one device and one buffer. Nothing is read back.
import { createRuntime } from "sluice-gpu";
import moveSource from "./move.wgsl";

/** @import { Particle, Step } from "./move.wgsl" */

const DRAW = /* wgsl */ `
  struct Point { @builtin(position) position: vec4f, @location(0) speed: f32 }

  @vertex fn place(@location(0) particle: vec4f) -> Point {
    return Point(vec4f(particle.xy, 0, 1), length(particle.zw));
  }
  @fragment fn shade(point: Point) -> @location(0) vec4f {
    return vec4f(mix(vec3f(0.2, 0.5, 1), vec3f(1, 0.7, 0.3), saturate(point.speed)), 1);
  }`;

/**
 * @param {GPUDevice} device the app's own
 * @param {GPUTextureFormat} format of the textures to draw on
 * @param {Particle[]} initial
 */
export async function createParticles(device, format, initial) {
  const gpu = await createRuntime({ device });
  const move = gpu.kernel(moveSource);
  const particles = gpu.fromBytes(move.bindings.particles.pack(initial), "f32");
  const vertices = particles.expose();

  const module = device.createShaderModule({ code: DRAW });
  /** @type {GPUVertexAttribute[]} */
  const attributes = [{ shaderLocation: 0, offset: 0, format: "float32x4" }];
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module, buffers: [{ arrayStride: move.bindings.particles.stride, attributes }] },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: "point-list" },
  });

  return {
    /** @param {Step} step */
    advance(step) {
      move.launch({ step, particles }, { threads: initial.length });
    },

    /** @param {GPUTexture} target */
    draw(target) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(pipeline);
      pass.setVertexBuffer(0, vertices.buffer, vertices.offset, vertices.size);
      pass.draw(initial.length);
      pass.end();
      // Sluice batches launches. They must reach the queue before the pass that draws their result.
      gpu.flush();
      device.queue.submit([encoder.finish()]);
    },
  };
}
