/// <reference lib="esnext.disposable" preserve="true" />
import { supportUsing } from "../disposable.js";
import { SluiceError, mismatch, wrongThis } from "../errors.js";
import type { TextureFormat, TextureImage, WebGpuTexture } from "../types/webgpu.js";
import { ELEMENT_BYTES, U8, bytesOf, isView, newArray, uploadable } from "../values/arrays.js";
import { browserCannotCopy, pixelsOf, sizeOfImage } from "../values/images.js";
import type { Session } from "../wasm/session.js";
import type { DeviceBuffer } from "./buffer.js";
import { Handle, type SliceTokens, type TextureFacts } from "./handle.js";

/** @internal Wraps a handle that the wasm has just made. */
export let textureOf: (session: Session, slice: SliceTokens, label?: string) => DeviceTexture;

function handleOf(self: unknown): Handle & { texture: TextureFacts } {
  const handle = typeof self === "object" && self ? Handle.of(self) : undefined;
  if (!handle?.texture) throw wrongThis("DeviceTexture", self);
  return handle as Handle & { texture: TextureFacts };
}

/** A handle on a texture: an argument for any sampled or storage binding that fits. Failures travel with it. */
export class DeviceTexture implements Disposable {
  readonly #handle: Handle;

  static {
    supportUsing(this.prototype);
    Handle.ofTexture = (value) => (#handle in value ? value.#handle : undefined);
    textureOf = (session, slice, label) => {
      const handle = new Handle(session, ...slice);
      handle.texture = session.call((core) => core.textureFacts(handle.id));
      handle.label = label;
      session.collector.watch(handle);
      return new DeviceTexture(handle);
    };
  }

  private constructor(handle: Handle) {
    if (!(handle instanceof Handle)) {
      throw new SluiceError("invalid-argument", "a DeviceTexture comes from a runtime's `texture` or `wrap`");
    }
    this.#handle = handle;
  }

  /** @internal It also keeps Vue from wrapping the texture in a proxy. */
  get [Symbol.toStringTag](): string {
    return "DeviceTexture";
  }

  get width(): number {
    return handleOf(this).texture.width;
  }

  get height(): number {
    return handleOf(this).texture.height;
  }

  /** The depth of a "3d" texture, or else the number of layers. */
  get depth(): number {
    return handleOf(this).texture.depth;
  }

  get format(): TextureFormat {
    return handleOf(this).texture.format as TextureFormat;
  }

  /** Shown in errors, traces and `liveBuffers()`. */
  get label(): string {
    return handleOf(this).label ?? "";
  }

  set label(label: string) {
    handleOf(this).setLabel(this, label);
  }

  get isDisposed(): boolean {
    return !handleOf(this).owners();
  }

  /**
   * All the texels, in rows with no padding, or an image of the same size. It takes effect in call order with launches.
   * An image needs a unorm or float format.
   */
  write(source: ArrayBufferView | TextureImage): void {
    const { session } = handleOf(this);
    if (isView(source)) {
      const bytes = uploadable(bytesOf("source", source));
      return session.call((core, at) => core.writeTexels(at, bytes), [this]);
    }
    const [width, height] = sizeOfImage(source);
    const needsPixels = !session.call((core) => core.isReal()) || browserCannotCopy(source);
    const pixels = needsPixels ? pixelsOf(source, width, height) : undefined;
    session.call((core, at) => core.writeImage(at, source, width, height, pixels), [this]);
  }

  /** The texels' bytes as of this call, in rows with no padding. Rejects with the cause if work on them failed. */
  read(): Promise<Uint8Array<ArrayBuffer>>;
  read(into?: unknown): Promise<Uint8Array<ArrayBuffer>> {
    const handle = Handle.of(Object(this));
    if (!handle?.texture) return Promise.reject(wrongThis("DeviceTexture", this));
    return handle.read(this, () => {
      if (isView(into)) throw mismatch("read", "no array, as a texture's read makes its own", into);
      const bytes = newArray(U8, handle.length * ELEMENT_BYTES[handle.dtype]);
      return [bytes as Uint8Array<ArrayBuffer>, handle.dtype];
    });
  }

  /** A texture of the same size and format, or a buffer of any dtype that holds all the texels as `write` takes them. */
  copyFrom(source: DeviceTexture | DeviceBuffer): void {
    handleOf(this).session.call((core, at) => core.copyFrom(at), [this, undefined, source]);
  }

  /**
   * For the app's own passes. Submits recorded work; before each later submit of your own, call `flush()`. The
   * `GPUTexture` stays the same until the last handle is disposed; then it is destroyed, unless it was wrapped.
   */
  expose(): WebGpuTexture {
    return handleOf(this).expose(this).buffer as unknown as WebGpuTexture;
  }

  /** A second owner of the same texture, to be disposed too. */
  clone(): DeviceTexture {
    const { session, label } = handleOf(this);
    return textureOf(session, session.callForBuffers((core, at) => core.cloneHandle(at), [this])[0], label);
  }

  /** Takes the handle out of every `scope` under way. */
  keep(): this {
    handleOf(this).keep();
    return this;
  }

  /** Never throws: safe twice, with work recorded, during a read, and after the device or runtime is gone. */
  dispose(): void {
    handleOf(this).dispose();
  }

  declare [Symbol.dispose]: () => void;
}
