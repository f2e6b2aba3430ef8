import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { text } from "node:stream/consumers";

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Cross-origin isolation gives a page its finest clock, and SharedArrayBuffer. */
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * Serves a folder on a free loopback port.
 * @param {string} folder
 * @param {{ onPost?: (path: string, body: string) => void, headers?: Record<string, string> }} [options]
 * @returns {Promise<{ url: string, close(): void }>} `url` ends with a slash
 */
export async function serveFolder(folder, { onPost, headers = ISOLATION } = {}) {
  const server = createServer(async (request, response) => {
    try {
      // Normalising an absolute path drops every "..", so a request cannot leave the folder.
      const path = normalize(decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname));
      if (request.method === "POST") {
        onPost?.(path, await text(request));
        return void response.writeHead(204).end();
      }
      const file = join(folder, path.endsWith("/") ? `${path}index.html` : path);
      const content = await readFile(file);
      const type = MEDIA_TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, ...headers }).end(content);
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
