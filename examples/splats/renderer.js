// The app's own render pass, in plain WebGPU. It blends soft discs in the order in which a buffer lists them.

/** A disc is its x, y and radius on the screen, and then its red, green and blue. */
export const DISC_FLOATS = 6;

const DRAW = /* wgsl */ `
  struct Corner { @builtin(position) position: vec4f, @location(0) in_disc: vec2f, @location(1) color: vec3f }

  @vertex fn place(@builtin(vertex_index) corner: u32, @location(0) disc: vec3f, @location(1) color: vec3f) -> Corner {
    let in_disc = 2 * vec2f(vec2u(corner % 2, corner / 2)) - 1;
    return Corner(vec4f(disc.xy + disc.z * in_disc, 0, 1), in_disc, color);
  }
  @fragment fn shade(corner: Corner) -> @location(0) vec4f {
    let opacity = saturate(1 - dot(corner.in_disc, corner.in_disc));
    return vec4f(opacity * corner.color, opacity);
  }`;

/**
 * @param {GPUDevice} device
 * @param {GPUTextureFormat} format
 * @param {{ buffer: GPUBuffer, offset: number, size: number }} discs
 * @param {{ buffer: GPUBuffer, offset: number }} drawCounts
 */
export function createRenderer(device, format, discs, drawCounts) {
  const module = device.createShaderModule({ code: DRAW });
  const attributes = [0, 1].map((n) => ({ shaderLocation: n, offset: 12 * n, format: "float32x3" }));
  const over = { srcFactor: "one", dstFactor: "one-minus-src-alpha" };
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module, buffers: [{ arrayStride: 4 * DISC_FLOATS, stepMode: "instance", attributes }] },
    fragment: { module, targets: [{ format, blend: { color: over, alpha: over } }] },
    primitive: { topology: "triangle-strip" },
  });

  /** @param {GPUTexture} target */
  return (target) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), clearValue: [0, 0, 0, 1], loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, discs.buffer, discs.offset, discs.size);
    pass.drawIndirect(drawCounts.buffer, drawCounts.offset);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
