// A link carries the code in its fragment, which browsers send to no server.

import type { Program } from "./sandbox/messages.ts";

/** A short link can inflate a thousandfold. */
const MOST_BYTES = 200_000;

export async function encodeProgram({ wgsl, js }: Program): Promise<string> {
  const json = new Blob([JSON.stringify({ wgsl, js })]);
  if (json.size > MOST_BYTES) throw new Error("this code is too long for a link");
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Gives nothing for a link that is damaged or too large. */
export async function decodeProgram(code: string): Promise<Program | undefined> {
  try {
    const packed = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, next) {
        if ((size += chunk.length) > MOST_BYTES) throw new Error("too large");
        next.enqueue(chunk);
      },
    });
    const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const { wgsl, js } = await new Response(inflated).json();
    return typeof wgsl === "string" && typeof js === "string" ? { wgsl, js } : undefined;
  } catch {
    return undefined;
  }
}
