// The state of one random program, and the choice of its next step.
//
// A step calls the runtime first, and then gives `apply` the same change to the model. So a call that is refused
// changes nothing in the model, and the body of a graph can keep its changes for each launch.
import { assertRejects, assertSameBytes, seededRandom } from "../index.js";
import { someBytes } from "../sources.js";
import { Memory, overwrite } from "./model.js";

const MOST_BUFFERS = 12;
const MOST_TEXTURES = 6;

export class Program {
  /** Each owner is a part with a `handle`, and the `body` that made it. A texture's has a `shape` too. */
  owners = [];
  graphs = [];
  loads = [];
  appObjects = [];
  /** The body of the innermost capture under way: its `changes` to the model, and the `memories` that it made. */
  body;
  checks = [];
  taken = new Set();
  #choices;
  #mayRunOutOfMemory;

  constructor(gpu, seed, steps, mayRunOutOfMemory = false) {
    Object.assign(this, { gpu, steps, random: seededRandom(seed) });
    this.#choices = Object.entries(steps).flatMap(([name, { weight }]) => Array(weight).fill(name));
    this.#mayRunOutOfMemory = mayRunOutOfMemory;
  }

  below = (count) => Math.floor(this.random() * count);
  chance = (probability) => this.random() < probability;
  pick = (items) => items[this.below(items.length)];
  someBytes = (length) => someBytes(length, this.below(2 ** 32));

  get buffers() {
    return this.owners.filter((owner) => !owner.shape);
  }

  get textures() {
    return this.owners.filter((owner) => owner.shape);
  }

  apply(change) {
    if (this.body) this.body.changes.push(change);
    else change();
  }

  own(handle, { memory, bytes, shape }) {
    this.owners.push({ handle, memory, bytes, shape, body: this.body });
    return this.owners.at(-1);
  }

  /** A graph makes its allocations anew at each launch, so the first contents are a change like any other. */
  ownNew(handle, bytes, shape) {
    const memory = new Memory(bytes.length);
    this.body?.memories.push(memory);
    this.apply(() => overwrite(memory.whole, { bytes }));
    return this.own(handle, { ...memory.whole, shape });
  }

  /** A graph's body may dispose only what it has made. Returns whether there was such an owner. */
  disposeOneOf(owners) {
    const owner = this.pick(owners.filter(({ body }) => !this.body || body === this.body));
    this.owners = this.owners.filter((other) => other !== owner);
    owner?.handle.dispose();
    return owner !== undefined;
  }

  /** The promise is awaited at the end. */
  check(promise) {
    promise.catch(() => {});
    this.checks.push(promise);
  }

  read({ handle, memory, bytes, shape }) {
    const [expected, what] = [bytes.slice(), `read ${this.checks.length}`];
    const read = (shape ? handle : handle.as("u8")).read();
    if (memory.isSpoilt && bytes.length > 0) this.check(assertRejects(read, "not-executed", /graph/));
    else this.check(read.then((actual) => assertSameBytes(actual, expected, what)));
  }

  /** Rethrows anything but a refusal by `memoryLimit`. */
  excuse(error) {
    if (!this.#mayRunOutOfMemory || error.code !== "out-of-memory") throw error;
    this.taken.add("refusal");
  }

  step() {
    if (this.buffers.length > MOST_BUFFERS && this.disposeOneOf(this.buffers)) return;
    if (this.textures.length > MOST_TEXTURES && this.disposeOneOf(this.textures)) return;
    const name = this.buffers.length < 2 ? "create" : this.pick(this.#choices);
    const { take, isRefusedInBody } = this.steps[name];
    if (this.body && isRefusedInBody) return;
    try {
      // A step gives false where it finds nothing to work on.
      if (take(this) !== false) this.taken.add(name);
    } catch (error) {
      this.excuse(error);
    }
  }

  /** Reads and disposes what is left. Resolves when every read has been checked. */
  finish() {
    for (const owner of this.owners) this.read(owner);
    for (const { handle } of [...this.graphs, ...this.owners]) handle.dispose();
    this.gpu.flush();
    for (const { object } of this.appObjects) object.destroy();
    return Promise.all(this.checks);
  }
}
