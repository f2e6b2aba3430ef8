// How a page reports to whatever serves it: POST /log prints, and POST /done ends the run with an exit status.

// Taken now, because a test may replace the global.
const send = fetch.bind(globalThis);
let lastPost = Promise.resolve();

/** Posts are chained, so they arrive in order. @param {string} path @param {string} body */
function post(path, body) {
  // A plain static server refuses them; the page still shows everything.
  lastPost = lastPost.then(() => send(path, { method: "POST", body })).catch(() => {});
  return lastPost;
}

/** Prints on the host, and in the page's #output. @param {string} text */
export function log(text) {
  document.getElementById("output")?.append(`${text}\n`);
  return post("/log", text);
}

/** @param {number} status */
export const done = (status) => post("/done", String(status));
