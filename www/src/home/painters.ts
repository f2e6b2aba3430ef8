import type { DeviceBuffer, Runtime, StaticProperties } from "sluice-gpu";
import code from "./streaks.wgsl";

/** Draws the first `count` drops, and resolves when that is done. */
export type Painter = (count: number) => Promise<unknown>;

const BACKGROUND = [5, 16, 26];
const TAIL_SECONDS = 0.09;

/** Canvas pixels for one unit of the simulation. */
export const unitOf = (width: number, height: number): number => Math.min(width, height) * 0.42;

/** Compatibility mode may allow no storage buffer in a vertex shader. */
export const canPaintOnGpu = ({ backend, maxStorageBuffersInVertexStage }: StaticProperties): boolean =>
  backend === "webgpu" && maxStorageBuffersInVertexStage !== 0;

/** A render pass of the app's own, which reads Sluice's buffer where it lies. */
export function gpuPainter(gpu: Runtime, canvas: HTMLCanvasElement, particles: DeviceBuffer<"f32">): Painter {
  const { device } = gpu;
  const context = canvas.getContext("webgpu");
  if (!device || !context) throw new Error("the canvas has no WebGPU context");
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });

  const module = device.createShaderModule({ code });
  // "Screen" blending: light adds up without clipping to white at once.
  const color: GPUBlendComponent = { srcFactor: "one", dstFactor: "one-minus-src" };
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format, blend: { color, alpha: color } }] },
    primitive: { topology: "line-list" },
  });
  const look = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const entries = [{ buffer: look }, particles.expose()].map((resource, binding) => ({ binding, resource }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const clearValue = [...BACKGROUND.map((channel) => channel / 255), 1];

  return (count) => {
    const { width, height } = canvas;
    const unit = unitOf(width, height);
    // The picture holds the same light at any count and size.
    const brightness = Math.min((unit * 45) / count, 0.9);
    const values = [(2 * unit) / width, (2 * unit) / height, brightness, TAIL_SECONDS];
    device.queue.writeBuffer(look, 0, new Float32Array(values));

    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, clearValue, loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.draw(count * 2);
    pass.end();
    gpu.flush();
    device.queue.submit([encoder.finish()]);
    return device.queue.onSubmittedWorkDone();
  };
}

export function canvasPainter(canvas: HTMLCanvasElement, particles: DeviceBuffer<"f32">): Painter {
  // This keeps the drawing on the CPU, which beats an emulated GPU.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the canvas has no 2D context");
  return async (count) => {
    const drops = await particles.view(0, count * 4).read();
    const unit = unitOf(canvas.width, canvas.height);
    context.resetTransform();
    context.fillStyle = `rgb(${BACKGROUND})`;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.setTransform(unit, 0, 0, -unit, canvas.width / 2, canvas.height / 2);
    context.strokeStyle = "#2fc4eacc";
    context.lineWidth = 1 / unit;
    context.beginPath();
    for (let i = 0; i < drops.length; i += 4) {
      context.moveTo(drops[i], drops[i + 1]);
      context.lineTo(drops[i] - drops[i + 2] * TAIL_SECONDS, drops[i + 1] - drops[i + 3] * TAIL_SECONDS);
    }
    context.stroke();
  };
}
