// Runs in Node and in the browser.

/** @typedef {{ printed: string[], error?: string }} Outcome */

/** @param {any} value */
const asText = (value) => (Array.isArray(value) || ArrayBuffer.isView(value) ? [...value].join(", ") : String(value));

/**
 * Imports a module, and gives what it logged. One at a time, because it borrows the console.
 * @param {string} url @returns {Promise<Outcome>}
 */
export async function runSample(url) {
  const { log } = console;
  /** @type {string[]} */
  const printed = [];
  console.log = (...values) => void printed.push(values.map(asText).join(" "));
  try {
    await import(url);
    return { printed };
  } catch (error) {
    return { printed, error: String(error) };
  } finally {
    console.log = log;
  }
}
