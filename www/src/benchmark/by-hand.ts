const SUBMIT_EVERY = 256;

/** Records one dispatch after another into open passes. */
export type Launcher = (launches: number, launchesPerSubmit?: number) => void;

/** Plain WebGPU, written the fast way: one pipeline, one bind group, many dispatches to a submit. */
export class ByHand {
  readonly device: GPUDevice;
  readonly #buffers: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
  }

  storage(size: number): GPUBuffer {
    return this.#buffer(size, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST);
  }

  upload(data: ArrayBufferView<ArrayBuffer>): GPUBuffer {
    const buffer = this.storage(data.byteLength);
    this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  staging(size: number): GPUBuffer {
    return this.#buffer(size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  }

  async read<A extends Uint32Array | Float32Array>(from: GPUBuffer, into: A, staging = this.staging(from.size)) {
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(from, 0, staging, 0, from.size);
    this.device.queue.submit([encoder.finish()]);
    await this.#nudging(staging.mapAsync(GPUMapMode.READ));
    new Uint8Array(into.buffer).set(new Uint8Array(staging.getMappedRange()));
    staging.unmap();
    return into;
  }

  async launcher(code: string, buffers: GPUBuffer[], workgroups: [number, number?]): Promise<Launcher> {
    const { device } = this;
    const compute = { module: device.createShaderModule({ code }) };
    const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    return (launches, launchesPerSubmit = SUBMIT_EVERY) => {
      for (let left = launches; left > 0; left -= launchesPerSubmit) {
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        for (let i = Math.min(left, launchesPerSubmit); i > 0; i--) pass.dispatchWorkgroups(...workgroups);
        pass.end();
        device.queue.submit([encoder.finish()]);
      }
    };
  }

  finished(): Promise<unknown> {
    return this.#nudging(this.device.queue.onSubmittedWorkDone());
  }

  dispose(): void {
    for (const buffer of this.#buffers) buffer.destroy();
  }

  /** Firefox looks for finished work only every 100 ms, or at a submit. */
  #nudging(wait: Promise<unknown>): Promise<unknown> {
    if (!navigator.userAgent.includes("Firefox")) return wait;
    const timer = setInterval(() => this.device.queue.submit([]), 1);
    return wait.finally(() => clearInterval(timer));
  }

  #buffer(size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size, usage });
    this.#buffers.push(buffer);
    return buffer;
  }
}
