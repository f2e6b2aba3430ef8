// Making, writing and copying textures. These take the app's own objects and images, about which the browser may throw,
// and wgpu would turn that into a trap.

/** @typedef {{ rowsBefore: number, origin: number[], size: number[] }} RowBox */
/** @typedef {{ offset: number, bytesPerRow: number, boxes: RowBox[] }} RowLayout */

export class Textures {
  /** @type {import("./interop.js").Bridge} */
  #bridge;

  /** @param {import("./interop.js").Bridge} bridge */
  constructor(bridge) {
    this.#bridge = bridge;
  }

  /**
   * @param {GPUTextureDescriptor} descriptor
   * @returns {GPUTexture}
   */
  create(descriptor) {
    const texture = this.#bridge.device.createTexture(descriptor);
    this.#bridge.own(texture);
    return texture;
  }

  /**
   * @param {GPUTexture} texture
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {RowLayout} layout
   */
  writeRows(texture, bytes, layout) {
    for (const box of layout.boxes) {
      // A browser may send all of the array that it is given, so each call gets only its own rows.
      const { offset, ...strides } = layoutOf(layout, box);
      const rows = bytes.subarray(offset, offset + layout.bytesPerRow * box.size[1] * box.size[2]);
      this.#bridge.device.queue.writeTexture({ texture, origin: box.origin }, rows, strides, box.size);
    }
  }

  /**
   * @param {GPUTexture} texture
   * @param {GPUCopyExternalImageSource} source
   */
  writeImage(texture, source) {
    this.#bridge.device.queue.copyExternalImageToTexture({ source }, { texture }, [texture.width, texture.height]);
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {GPUTexture} texture
   * @param {RowLayout} layout
   * @param {boolean} isToTexture
   */
  copyRows(buffer, texture, layout, isToTexture) {
    const { encoder } = this.#bridge;
    for (const box of layout.boxes) {
      const inBuffer = { buffer, ...layoutOf(layout, box) };
      const inTexture = { texture, origin: box.origin };
      if (isToTexture) encoder.copyBufferToTexture(inBuffer, inTexture, box.size);
      else encoder.copyTextureToBuffer(inTexture, inBuffer, box.size);
    }
  }

  /**
   * @param {GPUTexture} from
   * @param {GPUTexture} to
   */
  copy(from, to) {
    const size = [to.width, to.height, to.depthOrArrayLayers];
    this.#bridge.encoder.copyTextureToTexture({ texture: from }, { texture: to }, size);
  }
}

/**
 * @param {RowLayout} layout
 * @param {RowBox} box
 * @returns {{ offset: number, bytesPerRow: number, rowsPerImage: number }}
 */
function layoutOf({ offset, bytesPerRow }, { rowsBefore, size }) {
  return { offset: offset + rowsBefore * bytesPerRow, bytesPerRow, rowsPerImage: size[1] };
}
