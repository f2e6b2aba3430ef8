import type { Channel as WasmChannel } from "#wasm";
import { SluiceError } from "../errors.js";
import type { Instance } from "./instance.js";

const USUAL_CAPACITY = 4096;
/** 2²⁵ tokens, and room for the few around them. */
const MAX_CAPACITY = (1 << 25) + USUAL_CAPACITY;
const MAX_TEXTS = 4096;
/** The most characters in one text, and roughly in all that are kept between calls. */
const MAX_TEXT_LENGTH = 16 << 20;

/**
 * Writes tokens straight into wasm memory, for `src/js/channel.rs`. It is a stack, because a getter of the app's may
 * make a call of its own while the arguments of another are half written.
 */
export class Channel {
  readonly wasm: WasmChannel;
  /** What tokens refer to but cannot hold, such as large arrays and textures. */
  readonly objects: unknown[] = [];
  /** Where the next token goes. */
  top = 0;
  readonly #instance: Instance;
  #address = 0;
  #capacity = 0;
  #tokens = new Float64Array();
  readonly #texts = new Map<string, number>();
  #textLength = 0;

  constructor(instance: Instance) {
    this.#instance = instance;
    this.wasm = new instance.glue.Channel(this.objects);
  }

  /** The tokens, with room for `count` more from `top`. It is valid only until the app's code or the wasm next runs. */
  room(count: number): Float64Array {
    // A view of wasm memory is empty once that memory has grown.
    return this.top + count <= this.#tokens.length ? this.#tokens : this.#renew(this.top + count);
  }

  #renew(needed: number): Float64Array {
    if (needed > MAX_CAPACITY) {
      throw new SluiceError("limit", `a plain value is larger than ${1 << 25} numbers; upload it as a buffer`);
    }
    if (needed > this.#capacity) this.#resize(Math.min(MAX_CAPACITY, Math.max(USUAL_CAPACITY, needed * 2)));
    return (this.#tokens = new Float64Array(this.#instance.memory.buffer, this.#address, this.#capacity));
  }

  #resize(capacity: number): void {
    this.#tokens = new Float64Array();
    this.#instance.enter(() => {
      this.#address = this.wasm.resize(capacity);
      this.#capacity = capacity;
    });
  }

  /** The token for a text. It may grow wasm memory. */
  idOf(text: string): number {
    return this.#texts.get(text) ?? this.#intern(text);
  }

  #intern(text: string): number {
    if (text.length > MAX_TEXT_LENGTH) {
      throw new SluiceError("limit", `a string's length is ${text.length}, over the limit of ${MAX_TEXT_LENGTH}`);
    }
    const id = this.#instance.enter(() => this.wasm.intern(text));
    this.#texts.set(text, id);
    this.#textLength += text.length;
    return id;
  }

  /** After a call, lets go of what it needed. `objectCount` is how many objects there were before it. */
  tidy(objectCount: number): void {
    if (this.objects.length > objectCount) this.objects.length = objectCount;
    if (this.top > 0 || this.#instance.fault) return;
    if (this.#capacity > USUAL_CAPACITY) this.#resize(USUAL_CAPACITY);
    if (this.#texts.size > MAX_TEXTS || this.#textLength > MAX_TEXT_LENGTH) {
      this.#texts.clear();
      this.#textLength = 0;
      this.#instance.enter(() => this.wasm.forgetTexts());
    }
  }
}
