/** As `Identity` in `src/data/app_objects.rs`. */
export interface Identity {
  id: number;
  /** -1 until the object has been wrapped or exposed. */
  allocation: number;
  isExposed: boolean;
}

/** What a runtime remembers about the WebGPU objects that the app holds. */
export class AppObjects {
  readonly #identities = new WeakMap<object, Identity>();
  #lastId = 0;

  /** The same record each time that the object is passed. */
  identityOf(object: object): Identity {
    const known = this.#identities.get(object);
    const identity = known ?? { id: ++this.#lastId, allocation: -1, isExposed: false };
    if (!known) this.#identities.set(object, identity);
    return identity;
  }
}
