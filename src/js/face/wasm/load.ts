import { IS_NODE } from "../environment.js";
import { SluiceError, className, messageOf, mismatch } from "../errors.js";
import { Instance } from "./instance.js";
import type { Build, WasmSource } from "./sources.js";

const POLICY_ADVICE = "Add 'wasm-unsafe-eval' to script-src in the page's content security policy.";

export interface Wasm {
  module: WebAssembly.Module;
  newGlue: Build["newGlue"];
}

/** Each build's code is loaded once. Runtimes share it, and none of their state. */
const loading = new WeakMap<Build["newGlue"], Promise<Wasm>>();

export function loadWasm(build: Build, given: WasmSource | undefined): Promise<Wasm> {
  // A call that fails must not fail another, whose source may be sound.
  const loaded = (loading.get(build.newGlue) ?? Promise.reject()).catch(() => load(build, given));
  loading.set(build.newGlue, loaded);
  return loaded;
}

async function load({ newGlue, ownWasm, advice }: Build, given: WasmSource | undefined): Promise<Wasm> {
  try {
    const wasm = { module: await compile(given ?? ownWasm(), advice), newGlue };
    // Only an instance shows that this is the wasm that the JS was built with.
    Instance.all.push(new Instance(wasm));
    return wasm;
  } catch (cause) {
    if (cause instanceof SluiceError) throw cause;
    const isForbidden = /security.policy|\bCSP\b|unsafe-eval/i.test(messageOf(cause));
    throw notLoaded(messageOf(cause), isForbidden ? POLICY_ADVICE : advice, { cause });
  }
}

function notLoaded(reason: string, advice: string, options?: ErrorOptions): SluiceError {
  const message = `Sluice's wasm could not be loaded: ${reason.replace(/\.$/, "")}. ${advice}`;
  return new SluiceError("unavailable", message, [], options);
}

async function compile(source: WasmSource, advice: string): Promise<WebAssembly.Module> {
  const kind = className(source);
  if (kind === "WebAssembly.Module") return source as WebAssembly.Module;
  if (kind === "ArrayBuffer" || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  if (kind !== "String" && !("href" in Object(source)))
    throw mismatch("wasm", "a URL, bytes or a WebAssembly.Module", source);

  const address = String(source);
  if (IS_NODE && !/^(https?|data|blob):/.test(address)) return WebAssembly.compile(await readFile(address));
  return download(address, advice);
}

async function download(address: string, advice: string): Promise<WebAssembly.Module> {
  const response = await fetch(address).catch((cause: unknown) => {
    const checks = "Check the network, CORS, and connect-src in the content security policy.";
    throw notLoaded(`${address} could not be fetched`, `${checks} ${advice}`, { cause });
  });
  if (!response.ok) throw notLoaded(`${address} answered with HTTP ${response.status}`, advice);
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  const bytes = await response.arrayBuffer();
  if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 64))))
    throw notLoaded(`${address} answered with HTML, not wasm`, advice);
  return WebAssembly.compile(bytes);
}

async function readFile(address: string): Promise<BufferSource> {
  // The names are computed, so that bundlers for the browser leave them alone.
  const [files, urls] = await Promise.all(
    ["fs/promises", "url"].map((name) => import(/* webpackIgnore: true */ /* @vite-ignore */ ["node", name].join(":"))),
  );
  return files.readFile(address.startsWith("file:") ? urls.fileURLToPath(address) : address);
}
