/** What a runtime remembers about the app's own WebGPU objects. */
export class AppObjects {
  readonly #ids = new WeakMap<object, number>();
  #lastId = 0;
  /** For each `GPUBuffer` that `expose` gave, the wasm's number for its allocation. */
  readonly exposed = new WeakMap<object, number>();

  /** The same each time that the object is passed. */
  idOf(object: object): number {
    if (!this.#ids.has(object)) this.#ids.set(object, ++this.#lastId);
    return this.#ids.get(object) ?? 0;
  }
}
