/** Runs tasks one at a time in a worker, which is ended if it hangs. Ending it also frees its GPU memory. */
export class TaskWorker {
  /** @type {Worker | undefined} */
  #worker;

  /** Never rejects: a failure is `{ error }`. @param {string} task @param {object} request @param {number} limitMs */
  async run(task, request, limitMs) {
    const [result] = await takeTurns(task, [[this, request]], limitMs);
    return result;
  }

  /**
   * Starts a task, or resumes the one under way, and waits until it yields or ends.
   * @param {{ task?: string, request?: object, handed?: unknown }} message @param {number} limitMs
   * @returns {Promise<IteratorResult<any>>}
   */
  async turn(message, limitMs) {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    let timer;
    const turn = await new Promise((resolve) => {
      const fail = (value) => resolve({ done: true, value });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => fail({ error: message ?? "the worker did not load" });
      timer = setTimeout(() => fail({ error: `no result in ${limitMs / 1000} s`, timedOut: true }), limitMs);
      worker.postMessage(message);
    });
    clearTimeout(timer);
    // A library that has failed may be left in any state.
    if (turn.done && turn.value.error) this.close();
    else worker.onerror = null;
    return turn;
  }

  close() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/**
 * Runs one task in several workers, and gives each one's result. Only one works at a time: it runs until its task
 * yields, and the next one is resumed with the yielded value. So a drift in the machine's speed affects all alike.
 * @param {string} task @param {[TaskWorker, request: object][]} entrants @param {number} limitMs for each turn
 */
export async function takeTurns(task, entrants, limitMs) {
  const turns = [];
  for (const [worker, request] of entrants) turns.push(await worker.turn({ task, request }, limitMs));
  while (turns.some(({ done }) => !done)) {
    let handed;
    for (const [index, [worker]] of entrants.entries()) {
      if (!turns[index].done) turns[index] = await worker.turn({ handed }, limitMs);
      handed = turns[index].done ? undefined : turns[index].value;
    }
  }
  return turns.map(({ value }) => value);
}
