import { Failure } from "../lib/command.js";
import { launchBrowser } from "./launch.js";
import { serveFolder } from "./server.js";

/**
 * Serves a folder and opens one page of it. The page prints with POST /log, and ends with POST /done.
 * @param {object} options
 * @param {string} options.folder
 * @param {string} [options.page]
 * @param {import("./launch.js").BrowserName} [options.browser]
 * @param {boolean} [options.hardware] use the machine's GPU
 * @param {(text: string) => void} [options.onLog]
 * @param {number} [options.silenceMs] how long the page may print nothing before it counts as hung
 * @returns {Promise<number>} the body of POST /done, an exit status
 */
export async function runPage(options) {
  const { folder, page = "", browser = "chromium", hardware, onLog = console.log, silenceMs = 300_000 } = options;
  let finish, fail;
  const status = new Promise((resolve, reject) => ([finish, fail] = [resolve, reject]));
  const watchdog = setTimeout(() => fail(new Failure(`the page was silent for ${silenceMs / 1000} s`)), silenceMs);

  const server = await serveFolder(folder, {
    onPost(path, body) {
      watchdog.refresh();
      if (path === "/done") finish(Number(body));
      if (path === "/log") onLog(body);
    },
  });
  let instance;
  try {
    instance = launchBrowser(browser, server.url + page, { hardware });
    instance.exited.then((output) => fail(new Failure(`${browser} ended before the page did:\n${output}`)));
    return await status;
  } finally {
    clearTimeout(watchdog);
    instance?.close();
    server.close();
  }
}
