// The page sends requests to the worker, and shows what comes back.

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const { model, search } = document.forms;

model.onsubmit = (event) => {
  event.preventDefault();
  worker.postMessage({ action: "load", source: model.url.value });
};

model.folder.onchange = () => {
  // The picker also lists subfolders, and a model's may hold another config.json.
  const files = [...model.folder.files].filter((file) => file.webkitRelativePath.split("/").length === 2);
  worker.postMessage({ action: "load", source: files });
  // Otherwise choosing the same folder again would be no change.
  model.folder.value = "";
};

search.onsubmit = (event) => {
  event.preventDefault();
  worker.postMessage({ action: "search", text: search.documents.value, query: search.query.value });
};

worker.onmessage = ({ data }) => show(data);
worker.onerror = (event) => show({ error: event.message ?? "The worker did not start." });

/**
 * @param {{ status?: string, error?: string, progress?: { done: number, total: number },
 *   matches?: { text: string, score: number }[] }} view
 */
function show({ status = "", error = "", progress, matches = [] }) {
  document.querySelector("[role=status]").textContent = status;
  document.querySelector("[role=alert]").textContent = error;

  const bar = document.querySelector("progress");
  bar.hidden = !progress;
  // A bar with no value says that the total is unknown.
  if (progress?.total) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");

  const lines = matches.map(({ text, score }) => `${score.toFixed(3)} ${text}`);
  const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  document.querySelector("ol").replaceChildren(...items);
}
