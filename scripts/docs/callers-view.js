// Some methods have types that matter only to a function that takes the method's place, as
// `src/js/face/types/roles.ts` explains. The API reference is for callers, so it leaves those out.
import ts from "typescript";

/** For each of these aliases, the type argument that it stands for in a call. */
const KEPT_ARGUMENT = new Map([
  ["Added", 1],
  ["Unchecked", 1],
]);

/** @param {string} declarations the text of a `.d.ts` file @returns {string} */
export function asCallersSeeIt(declarations) {
  const file = ts.createSourceFile("module.d.ts", declarations, ts.ScriptTarget.Latest, true);
  return textOf(file);
}

/** With its leading comments and spaces. @param {ts.Node} node @returns {string} */
function textOf(node) {
  const { text } = node.getSourceFile();
  const kept = ts.isTypeReferenceNode(node) ? KEPT_ARGUMENT.get(node.typeName.getText()) : undefined;
  if (kept !== undefined) return textOf(node.typeArguments[kept]);

  let [result, at] = ["", node.pos];
  node.forEachChild((child) => {
    result += text.slice(at, child.pos) + textOf(child);
    at = child.end;
  });
  result += text.slice(at, node.end);
  return node.typeParameters?.some(isRole) && ts.isFunctionLike(node) ? withoutRole(node, result) : result;
}

/** @param {ts.TypeParameterDeclaration} parameter */
const isRole = ({ name }) => /^_?Role$/.test(name.text);

/** Drops `Role` from a method's text, and any type parameter that served only it. @param {string} text */
function withoutRole({ typeParameters }, text) {
  const list = `<${typeParameters.map((parameter) => parameter.getText()).join(", ")}>`;
  const [before, after] = text.split(list);
  const used = typeParameters.filter(({ name }) => new RegExp(`\\b${name.text}\\b`).test(after));
  return before + (used.length > 0 ? `<${used.map((parameter) => parameter.getText()).join(", ")}>` : "") + after;
}
