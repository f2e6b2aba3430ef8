// A binding of one scalar type takes only that dtype. `kernel.bindings` does not tell it, so it is read from the text.

const SCALAR = /\b([fiu]32|f16)\b|\b(?:vec\d|mat\dx\d)([fhiu])\b/g;
const SUFFIXES = { f: "f32", h: "f16", i: "i32", u: "u32" };

/** A binding of several types takes any dtype, and gets "u32". @param {string} code @param {string} name */
export function bindingDtype(code, name) {
  const text = code.replace(/\/\/.*/g, "");
  const [, type] = text.match(new RegExp(`var\\s*<\\s*(?:storage|uniform)[^>]*>\\s*${name}\\s*:([^;]+);`));
  const scalars = new Set(scalarsIn(text, type));
  return scalars.size === 1 ? [...scalars][0] : "u32";
}

function scalarsIn(text, type) {
  const named = [...type.matchAll(/\b[a-z_]\w*\b(?!\s*:)/gi)].flatMap(([word]) => {
    const definition = text.match(new RegExp(`\\bstruct\\s+${word}\\s*{([^}]*)}|\\balias\\s+${word}\\s*=([^;]*);`));
    return definition ? scalarsIn(text, definition[1] ?? definition[2]) : [];
  });
  return [...named, ...[...type.matchAll(SCALAR)].map(([, scalar, suffix]) => scalar ?? SUFFIXES[suffix])];
}
