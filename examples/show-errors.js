// Puts what goes wrong, such as a browser without WebGPU, on the page.

/** @param {string} message */
function show(message) {
  document
    .querySelector("h1")
    .after(Object.assign(document.createElement("p"), { role: "alert", textContent: message }));
}

addEventListener("error", (event) => show(event.message));
addEventListener("unhandledrejection", (event) => show(String(event.reason)));
