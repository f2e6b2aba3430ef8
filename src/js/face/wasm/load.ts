import { SluiceError, className, messageOf, mismatch } from "../errors.js";
import type { RuntimeOptions } from "../types/api.js";
import { IS_NODE } from "../values/arrays.js";
import { Instance } from "./instance.js";

export type WasmSource = NonNullable<RuntimeOptions["wasm"]>;

const HOSTING_ADVICE =
  "Serve sluice-gpu/sluice_bg.wasm and pass its URL as the option `wasm`, " +
  'or import from "sluice-gpu/inline", which has the wasm built in.';
const POLICY_ADVICE = "Add 'wasm-unsafe-eval' to script-src in the page's content security policy.";

/** The code is loaded once. Runtimes share it, and none of their state. */
let loading: Promise<WebAssembly.Module> | undefined;

export function loadWasm(source: () => WasmSource): Promise<WebAssembly.Module> {
  // A call that fails must not fail another, whose source may be sound.
  const earlier = loading ?? Promise.reject();
  return (loading = earlier.catch(() => load(source)));
}

async function load(source: () => WasmSource): Promise<WebAssembly.Module> {
  try {
    const module = await compile(source());
    // Only an instance shows that this is the wasm that the JS was built with.
    Instance.all.push(new Instance(module));
    return module;
  } catch (cause) {
    if (cause instanceof SluiceError) throw cause;
    const isForbidden = /security.policy|\bCSP\b|unsafe-eval/i.test(messageOf(cause));
    throw notLoaded(messageOf(cause), isForbidden ? POLICY_ADVICE : HOSTING_ADVICE, { cause });
  }
}

function notLoaded(reason: string, advice = HOSTING_ADVICE, options?: ErrorOptions): SluiceError {
  const message = `Sluice's wasm could not be loaded: ${reason.replace(/\.$/, "")}. ${advice}`;
  return new SluiceError("unavailable", message, [], options);
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  const kind = className(source);
  if (kind === "WebAssembly.Module") return source as WebAssembly.Module;
  if (kind === "ArrayBuffer" || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  if (kind !== "String" && !("href" in Object(source)))
    throw mismatch("wasm", "a URL, bytes or a WebAssembly.Module", source);

  const address = String(source);
  if (IS_NODE && !/^(https?|data|blob):/.test(address)) return WebAssembly.compile(await readFile(address));
  return download(address);
}

async function download(address: string): Promise<WebAssembly.Module> {
  const response = await fetch(address).catch((cause: unknown) => {
    const advice = `Check the network, CORS, and connect-src in the content security policy. ${HOSTING_ADVICE}`;
    throw notLoaded(`${address} could not be fetched`, advice, { cause });
  });
  if (!response.ok) throw notLoaded(`${address} answered with HTTP ${response.status}`);
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  const bytes = await response.arrayBuffer();
  if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 64))))
    throw notLoaded(`${address} answered with HTML, not wasm`);
  return WebAssembly.compile(bytes);
}

async function readFile(address: string): Promise<BufferSource> {
  // The names are computed, so that bundlers for the browser leave them alone.
  const [files, urls] = await Promise.all(
    ["fs/promises", "url"].map((name) => import(/* webpackIgnore: true */ /* @vite-ignore */ ["node", name].join(":"))),
  );
  return files.readFile(address.startsWith("file:") ? urls.fileURLToPath(address) : address);
}
