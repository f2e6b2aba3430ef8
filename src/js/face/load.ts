import init from "#wasm";
import { SluiceError, className, messageOf, mismatch } from "./errors.js";
import type { RuntimeOptions } from "./types.js";

export type WasmSource = NonNullable<RuntimeOptions["wasm"]>;

const ADVICE =
  "Serve sluice-gpu/sluice_bg.wasm and pass its URL as the option `wasm`, " +
  'or import from "sluice-gpu/inline", which has the wasm built in.';

/** The code is loaded once. Runtimes share it, and none of their state. */
let loading: Promise<void> | undefined;

export function loadWasm(source: () => WasmSource): Promise<void> {
  // A call that fails must not fail another, whose source may be sound.
  const earlier = loading ?? Promise.reject();
  return (loading = earlier.catch(() => instantiate(source)));
}

async function instantiate(source: () => WasmSource): Promise<void> {
  try {
    await init({ module_or_path: await compile(source()) });
  } catch (error) {
    if (error instanceof SluiceError) throw error;
    const reason = messageOf(error);
    const advice = /content.security.policy|\bCSP\b|unsafe-eval/i.test(reason)
      ? "Add 'wasm-unsafe-eval' to script-src in the page's content security policy."
      : ADVICE;
    throw new SluiceError("unavailable", `Sluice's wasm could not be loaded: ${reason}. ${advice}`, [], {
      cause: error,
    });
  }
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  const kind = className(source);
  if (kind === "WebAssembly.Module") return source as WebAssembly.Module;
  if (kind === "ArrayBuffer" || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  if (kind !== "String" && !("href" in Object(source)))
    throw mismatch("wasm", "a URL, bytes or a WebAssembly.Module", source);

  const address = String(source);
  const node = (globalThis as NodeGlobal).process?.versions?.node;
  if (node && !/^(https?|data|blob):/.test(address)) return WebAssembly.compile(await readFile(address));
  const response = await fetch(address).catch((error: unknown) => {
    throw new Error(`${address} could not be fetched (${messageOf(error)}; check connect-src and CORS too)`);
  });
  if (!response.ok) throw new Error(`${address} answered with HTTP ${response.status}`);
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  const bytes = await response.arrayBuffer();
  if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 64))))
    throw new Error(`${address} answered with HTML, not wasm`);
  return WebAssembly.compile(bytes);
}

interface NodeGlobal {
  process?: { versions?: { node?: string } };
}

async function readFile(address: string): Promise<BufferSource> {
  // The names are computed, so that bundlers for the browser leave them alone.
  const [files, urls] = await Promise.all(
    ["fs/promises", "url"].map((name) => import(/* webpackIgnore: true */ /* @vite-ignore */ ["node", name].join(":"))),
  );
  return files.readFile(address.startsWith("file:") ? urls.fileURLToPath(address) : address);
}
