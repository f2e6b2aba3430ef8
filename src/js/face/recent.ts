/** A bounded map. Past its capacity, the entries that were used longest ago go. */
export class Recent<V> {
  readonly #entries = new Map<string, V>();
  readonly #capacity: number;
  #weight = 0;
  #lastKey: string | undefined;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string, make: () => V): V {
    let value = this.#entries.get(key);
    if (value === undefined) {
      value = make();
      this.#weight += weightOf(key);
    } else if (key === this.#lastKey) {
      return value;
    }
    this.#entries.delete(key);
    this.#entries.set((this.#lastKey = key), value);
    while (this.#weight > this.#capacity) {
      const [oldest] = this.#entries.keys();
      this.#entries.delete(oldest);
      this.#weight -= weightOf(oldest);
    }
    return value;
  }

  values(): V[] {
    return [...this.#entries.values()];
  }
}

function weightOf(key: string): number {
  return 1 + (key.length >> 16);
}
