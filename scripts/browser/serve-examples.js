import sluice from "sluice-gpu/vite";
import { createServer } from "vite";
import { inRoot } from "../lib/paths.js";

/**
 * Serves examples/ on loopback, with "sluice-gpu" standing for the last build.
 * @param {import("vite").Plugin[]} [plugins]
 * @returns {Promise<{ url: string, close(): Promise<void> }>}
 */
export async function serveExamples(plugins = []) {
  const server = await createServer({
    root: inRoot("examples"),
    appType: "mpa",
    logLevel: "warn",
    plugins: [sluice(), ...plugins],
    resolve: { alias: { "sluice-gpu": inRoot("dist/index.js") } },
    optimizeDeps: { noDiscovery: true },
    server: { host: "127.0.0.1", fs: { allow: [inRoot()] } },
  });
  await server.listen();
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
