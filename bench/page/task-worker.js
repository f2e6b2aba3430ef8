/** Runs tasks one at a time in a worker, which is ended if it hangs. Ending it also frees its GPU memory. */
export class TaskWorker {
  /** @type {Worker | undefined} */
  #worker;

  /** Never rejects: a failure is `{ error }`. @param {string} task @param {object} request @param {number} limitMs */
  async run(task, request, limitMs) {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    let timer;
    const result = await new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ error: message ?? "the worker did not load" });
      timer = setTimeout(() => resolve({ error: `no result in ${limitMs / 1000} s`, timedOut: true }), limitMs);
      worker.postMessage({ task, request });
    });
    clearTimeout(timer);
    // A library that has failed may be left in any state.
    if (result.error) this.close();
    else worker.onerror = null;
    return result;
  }

  close() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
