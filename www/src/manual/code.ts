import { element } from "../ui/dom.ts";
import { showCode } from "../ui/syntax.ts";

/** In other languages, such as a shell's, the colours would mislead. */
const COLOURED = new Set(["js", "ts", "json", "wgsl", "rust"]);

/** `language` is a code block's label, or a file's extension. The block takes the focus, so that keys can scroll it. */
export function drawCode(source: string, language: string): HTMLElement {
  const block = element("pre", { tabIndex: 0 });
  if (COLOURED.has(language)) showCode(block, source);
  else block.textContent = source.trimEnd();
  return block;
}
