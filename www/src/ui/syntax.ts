// Just enough of WGSL, JS and TypeScript to colour them. Each group's name is the CSS class `syntax-<name>`.

import { element } from "./dom.ts";

const KEYWORDS =
  "alias|async|await|break|case|catch|class|const|continue|default|else|enable|export|extends|false|finally|fn|for|" +
  "from(?= )|function|if|import|interface|keyof|let|loop|new|null|of|override|readonly|return|struct|switch|throw|" +
  "true|try|type(?= [A-Z])|typeof|undefined|using|var|while|yield";
const TYPES = "[fiu]32|f16|bool|array|atomic|ptr|vec[234][fhiu]?|mat[234]x[234][fh]?|[A-Z][a-z]\\w*";

export const TOKEN = new RegExp(
  [
    "(?<comment>//.*|/\\*[^]*?\\*/)",
    '(?<string>"[^"\\n]*")',
    "(?<meta>@\\w+)",
    `(?<keyword>(?:${KEYWORDS})\\b)`,
    `(?<typeName>(?:${TYPES})\\b)`,
    "(?<number>\\d[\\w.]*)",
    "\\w+",
  ].join("|"),
);

export const kindOf = (token: RegExpMatchArray): string | undefined =>
  Object.entries(token.groups ?? {}).find(([, text]) => text !== undefined)?.[0];

export function showCode(target: HTMLElement, source: string): void {
  const code = source.trimEnd();
  const parts: (string | Node)[] = [];
  let end = 0;
  for (const token of code.matchAll(new RegExp(TOKEN, "g"))) {
    const kind = kindOf(token);
    if (!kind) continue;
    parts.push(code.slice(end, token.index), element("span", { className: `syntax-${kind}` }, token[0]));
    end = token.index + token[0].length;
  }
  target.replaceChildren(...parts, code.slice(end));
}

/** The lines of a source file between "// #region NAME" and "// #endregion", so that the page shows what it runs. */
export function regionOf(source: string, name: string): string {
  const match = new RegExp(`^( *)// #region ${name}\\r?\\n([^]*?)\\s*// #endregion`, "m").exec(source);
  if (!match) throw new Error(`no region "${name}"`);
  return match[2].replace(new RegExp(`^${match[1]}`, "gm"), "");
}
