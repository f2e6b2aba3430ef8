// Reads the app's values into the tokens that `src/js/decode.rs` decodes. Getters run here, before the wasm is
// entered, so one that throws or calls back into the runtime does no harm.

import { Handle } from "../buffers/handle.js";
import { SluiceError, className, describe } from "../errors.js";
import type { Channel } from "../wasm/channel.js";
import type { Session } from "../wasm/session.js";
import { bytesOf, dtypeOfArray, uploadable } from "./arrays.js";
import { namesWithGetters } from "./fields.js";
import { VIDEO_CLASSES, importVideo } from "./video.js";

/** The first token of each value. */
const enum Tag {
  Nothing,
  Bool,
  Number,
  Text,
  Numbers,
  Bulk,
  List,
  Record,
  Buffer,
  AppBuffer,
  AppTexture,
  AppTextureView,
  Other,
  Texture,
  Video,
}

const MAX_DEPTH = 160;
/** A longer typed array stays in JS memory. */
const MAX_INLINE_ELEMENTS = 256;

/** Encodes the values of one call. */
export class Encoder {
  readonly #session: Session;
  readonly #channel: Channel;
  readonly #buffers: object[] | undefined;
  #depth = 0;
  #ancestors: object[] | undefined;
  /** The containers that lead to a cycle. Following each again would take exponential time. */
  #cyclic: Set<object> | undefined;

  /** `buffers`, if given, collects the `DeviceBuffer`s that are met. */
  constructor(session: Session, channel: Channel, buffers?: object[]) {
    this.#session = session;
    this.#channel = channel;
    this.#buffers = buffers;
  }

  /** Writes how many tokens follow, and then the values. */
  call(values: readonly unknown[]): void {
    const channel = this.#channel;
    const start = channel.top++;
    for (let place = 0; place < values.length; place++) this.#value(values[place]);
    channel.room(0)[start] = channel.top - start - 1;
  }

  #write(token: number): void {
    const channel = this.#channel;
    channel.room(1)[channel.top++] = token;
  }

  #tagged(tag: Tag, token: number): void {
    const channel = this.#channel;
    const tokens = channel.room(2);
    tokens[channel.top++] = tag;
    tokens[channel.top++] = token;
  }

  #value(value: unknown): void {
    if (typeof value === "number") this.#tagged(Tag.Number, value);
    else if (value === undefined || value === null) this.#write(Tag.Nothing);
    else if (typeof value === "object") this.#object(value);
    else if (typeof value === "boolean") this.#tagged(Tag.Bool, Number(value));
    else if (typeof value === "string") this.#tagged(Tag.Text, this.#channel.idOf(value));
    else this.#other(describe(value));
  }

  /** For a value that no call takes. The wasm puts these words for it into its error. */
  #other(words: string): void {
    this.#tagged(Tag.Other, this.#channel.idOf(words));
  }

  /** Puts what no token can hold among the channel's objects, and gives its place there. */
  #placeOf(object: unknown): number {
    return this.#channel.objects.push(object) - 1;
  }

  #object(value: object): void {
    const handle = Handle.of(value);
    if (handle) this.#buffer(value, handle);
    else if (Array.isArray(value)) this.#list(value);
    else if (Object.getPrototypeOf(value) === Object.prototype) this.#record(value as Record<string, unknown>);
    else this.#instance(value);
  }

  #buffer(buffer: object, handle: Handle): void {
    if (handle.session !== this.#session) return this.#other(`a ${className(buffer)} of another runtime`);
    handle.checkNotStale();
    this.#buffers?.push(buffer);
    const channel = this.#channel;
    const tokens = channel.room(5);
    const at = channel.top;
    tokens[at] = handle.texture ? Tag.Texture : Tag.Buffer;
    tokens[at + 1] = handle.id;
    tokens[at + 2] = handle.dtype;
    tokens[at + 3] = handle.offset;
    tokens[at + 4] = handle.length;
    channel.top = at + 5;
  }

  #instance(value: object): void {
    const [name, dtype] = [className(value), dtypeOfArray(value)];
    if (dtype >= 0 && (value as Float32Array).length > MAX_INLINE_ELEMENTS) {
      const place = this.#placeOf(uploadable(bytesOf("data", value)));
      this.#tagged(Tag.Bulk, dtype);
      this.#write(place);
    } else if (dtype >= 0 || name === "Float64Array") {
      this.#list(value as Float64Array);
    } else if (name === "GPUBuffer") {
      this.#appBuffer(value as GPUBuffer);
    } else if (name === "GPUTexture" || name === "GPUTextureView") {
      this.#appTexture(value as GPUTexture, name === "GPUTextureView");
    } else if (VIDEO_CLASSES.includes(name)) {
      this.#video(value as VideoFrame);
    } else if (name === "Object" && !("BYTES_PER_ELEMENT" in value)) {
      if (!this.#enter(value)) return;
      const names = namesWithGetters(value);
      this.#tagged(Tag.Record, names.length);
      for (const field of names) this.#field(field, Reflect.get(value, field));
      this.#leave();
    } else {
      this.#other(describe(value));
    }
  }

  #appObject(tag: Tag, object: object): void {
    const { id, allocation, isExposed } = this.#session.appObjects.identityOf(object);
    this.#tagged(tag, this.#placeOf(object));
    for (const token of [id, allocation, isExposed]) this.#write(Number(token));
  }

  #appBuffer(buffer: GPUBuffer): void {
    const { size, usage, mapState = "unmapped" } = buffer;
    this.#appObject(Tag.AppBuffer, buffer);
    for (const token of [size, usage, mapState !== "unmapped"]) this.#write(Number(token));
  }

  #appTexture(texture: GPUTexture, isView: boolean): void {
    this.#appObject(isView ? Tag.AppTextureView : Tag.AppTexture, texture);
    if (isView) return;
    const { format, dimension, textureBindingViewDimension = "" } = texture;
    for (const text of [format, dimension, textureBindingViewDimension]) this.#write(this.#channel.idOf(String(text)));
    const { width, height, depthOrArrayLayers, mipLevelCount, sampleCount, usage } = texture;
    for (const count of [width, height, depthOrArrayLayers, mipLevelCount, sampleCount, usage])
      this.#write(Number(count));
  }

  #video(video: VideoFrame): void {
    // What a tunable's `run` launches is carried out only after it has returned.
    const imported = importVideo(video, this.#session.device, this.#session.tunableRuns > 0);
    if (typeof imported === "string") return this.#other(imported);
    this.#appObject(Tag.Video, imported.texture);
    this.#write(Number(imported.isPlaying));
    this.#write(this.#placeOf(imported.held));
  }

  /** Returns whether to look inside. If so, the caller calls `#leave` afterwards. */
  #enter(container: object): boolean {
    // Most containers are options with nothing nested, so the outermost is not tracked. A cycle comes round again.
    if (this.#depth > 0) {
      const ancestors = (this.#ancestors ??= []);
      if (ancestors.includes(container) || this.#cyclic?.has(container)) {
        for (const ancestor of ancestors) (this.#cyclic ??= new Set()).add(ancestor);
        this.#other("a circular reference");
        return false;
      }
      ancestors.push(container);
    }
    if (++this.#depth > MAX_DEPTH)
      throw new SluiceError("limit", `a plain value is nested more than ${MAX_DEPTH} deep`);
    return true;
  }

  #leave(): void {
    if (--this.#depth > 0) this.#ancestors?.pop();
  }

  #list(items: ArrayLike<unknown>): void {
    const isArray = Array.isArray(items);
    if (isArray && !this.#enter(items)) return;
    const channel = this.#channel;
    const start = channel.top;
    const count = items.length;
    channel.room(count);
    this.#tagged(Tag.Numbers, count);
    for (let index = 0; index < count; index++) {
      const item = items[index];
      if (typeof item === "number") {
        this.#write(item);
        continue;
      }
      // It is no flat array of numbers after all.
      channel.top = start;
      this.#tagged(Tag.List, count);
      for (let again = 0; again < count; again++) this.#value(again === index ? item : items[again]);
      break;
    }
    if (isArray) this.#leave();
  }

  #field(name: string, value: unknown): void {
    this.#write(this.#channel.idOf(name));
    this.#value(value);
  }

  #record(fields: Record<string, unknown>): void {
    if (!this.#enter(fields)) return;
    const channel = this.#channel;
    const start = channel.top;
    this.#tagged(Tag.Record, 0);
    let count = 0;
    // Engines make this form much faster than `Object.keys`.
    for (const name in fields) {
      if (!Object.prototype.hasOwnProperty.call(fields, name)) continue;
      this.#field(name, fields[name]);
      count++;
    }
    channel.room(0)[start + 1] = count;
    this.#leave();
  }
}
