/**
 * A bounded map, in two generations. When the young one is full it becomes the old one, and the old one is dropped, so
 * whatever is used at least once a generation stays, at a constant cost for each use.
 */
export class Recent<V> {
  readonly #capacity: number;
  #young = new Map<string, V>();
  #old = new Map<string, V>();
  #youngWeight = 0;

  constructor(generationCapacity: number) {
    this.#capacity = generationCapacity;
  }

  get(key: string, make: () => V): V {
    return this.#young.get(key) ?? this.#add(key, this.#old.get(key) ?? make());
  }

  #add(key: string, value: V): V {
    this.#old.delete(key);
    // A long key weighs more, which bounds the memory too.
    const weight = 1 + (key.length >> 16);
    if (this.#youngWeight + weight > this.#capacity) {
      [this.#old, this.#young, this.#youngWeight] = [this.#young, new Map(), 0];
    }
    this.#youngWeight += weight;
    this.#young.set(key, value);
    return value;
  }

  values(): V[] {
    return [...this.#old.values(), ...this.#young.values()];
  }
}
