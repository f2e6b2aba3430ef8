// The API reference, from the declarations that the package's entry leads to. It reads the sources alone.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { format } from "prettier";
import ts from "typescript";
import { inRoot } from "../lib/paths.js";
import { asCallersSeeIt } from "./callers-view.js";

export const apiPath = inRoot("docs/api.md");

const INTRODUCTION = `# API

\`npm run docs\` generates this page from the types in \`src/js/face/\`. \`sluice-gpu/inline\` has the same exports.
\`cpu\`, \`CpuBackend\` and \`CpuOptions\` come from \`sluice-gpu/cpu\`. The unexported types behind imported
\`.wgsl\` files are left out; [Typed kernels](typed-kernels.md) says what they do.`;
const ENTRIES = ["index", "cpu"];
/** Modules of which only the package's exports are shown. */
const MACHINERY = ["types/arguments", "types/typed-kernels", "types/wgsl"];
/** These come first, and the rest by name. */
const LEADING = ["createRuntime", "RuntimeOptions", "Runtime", "DeviceBuffer", "KernelModule", "Kernel"];
/** These get a heading for each member. */
const EXPANDED = ["Runtime", "DeviceBuffer"];

/** @typedef {ts.DeclarationStatement & { name: ts.Identifier, members?: ts.NodeArray<ts.NamedDeclaration> }} Declaration */

/** @returns {Promise<string>} */
export async function apiPage() {
  const modules = loadModules();
  const exported = new Set(ENTRIES.flatMap((entry) => exportsOf(entry, modules)));
  const declarations = [...modules].flatMap(([module, { statements }]) =>
    statements.filter(isDeclaration).filter((it) => exported.has(nameOf(it)) || !MACHINERY.includes(module)),
  );
  const named = (/** @type {string} */ name) => declarations.filter((it) => nameOf(it) === name);

  // A set visits what is added while it is being walked.
  const names = new Set(exported);
  for (const name of names) {
    for (const word of named(name).flatMap(wordsIn)) if (named(word).length > 0) names.add(word);
  }

  const sorted = [...new Set([...LEADING, ...[...names].sort()])];
  const ordered = [...sorted.filter((name) => exported.has(name)), ...sorted.filter((name) => !exported.has(name))];
  const blocks = [INTRODUCTION, wrapped(ordered.map((name) => `[${name}](#${name.toLowerCase()})`).join(" · "))];
  for (const name of ordered) {
    blocks.push(`## ${name}`, exported.has(name) ? "" : "Not exported by name.");
    for (const declaration of named(name)) blocks.push(...(await describe(declaration)));
  }
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The declarations of the entry and of all that it refers to, by module name. */
function loadModules() {
  /** @type {Map<string, ts.SourceFile>} */
  const modules = new Map();
  const names = new Set(ENTRIES);
  for (const name of names) {
    const source = readFileSync(inRoot("src/js/face", `${name}.ts`), "utf8");
    const { outputText } = ts.transpileDeclaration(source, { compilerOptions: { stripInternal: true } });
    modules.set(name, ts.createSourceFile(`${name}.d.ts`, asCallersSeeIt(outputText), ts.ScriptTarget.Latest, true));
    for (const { fileName } of ts.preProcessFile(outputText).importedFiles) names.add(moduleName(name, fileName));
  }
  return modules;
}

/** @param {string} importer @param {string} specifier */
const moduleName = (importer, specifier) => posix.join(posix.dirname(importer), specifier.replace(/\.js$/, ""));

/** @param {ts.Statement} statement @returns {string | undefined} */
const nameOf = (statement) =>
  (ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement).name?.text;

/** @param {ts.Statement} statement @returns {statement is Declaration} */
const isDeclaration = (statement) => nameOf(statement) !== undefined && !ts.isModuleDeclaration(statement);

/** @param {string} name @param {Map<string, ts.SourceFile>} modules @returns {string[]} */
function exportsOf(name, modules) {
  return modules.get(name).statements.flatMap((statement) => {
    if (isDeclaration(statement)) return statement.getText().startsWith("export ") ? [nameOf(statement)] : [];
    if (!ts.isExportDeclaration(statement)) return [];
    const listed = statement.exportClause?.elements.map((element) => element.name.text);
    return listed ?? exportsOf(moduleName(name, statement.moduleSpecifier.text), modules);
  });
}

/** @param {ts.Node} node @returns {string[]} */
function wordsIn(node) {
  const words = ts.isIdentifier(node) ? [node.text] : [];
  node.forEachChild((child) => void words.push(...wordsIn(child)));
  return words;
}

/** @param {Declaration} declaration @returns {Promise<string[]>} */
async function describe(declaration) {
  const code = declaration.getText().replace(/^(export )?(declare )?/, "");
  if (!EXPANDED.includes(nameOf(declaration))) {
    return [commentOn(declaration), fenced(await tidy(code.replace(/^ *(#private|private constructor\(\));\n/gm, "")))];
  }
  const blocks = [commentOn(declaration), fenced(code.slice(0, code.indexOf(" {")))];
  let previous;
  for (const member of declaration.members.filter(({ name }) => name && !ts.isPrivateIdentifier(name))) {
    const name = member.name.getText();
    if (name !== previous) blocks.push(`### ${declaration.name.text}.${name}`.replace(".[", "["));
    previous = name;
    const lines = (await tidy(`interface I {\n${member.getText()}\n}`)).split("\n").slice(1, -1);
    blocks.push(fenced(lines.map((line) => line.slice(2)).join("\n")), commentOn(member));
  }
  return blocks;
}

/** @param {ts.Node} node */
function commentOn(node) {
  const comment = ts.getJSDocCommentsAndTags(node).at(-1)?.getText() ?? "";
  return comment.replace(/^\/\*\*|\*\/$|^ *\* ?(?!\/)/gm, "").trim();
}

/** @param {string} code */
const tidy = async (code) => (await format(code, { parser: "typescript", printWidth: 120 })).trim();

/** @param {string} code */
const fenced = (code) => `\`\`\`ts\n${code}\n\`\`\``;

/** @param {string} text */
const wrapped = (text) => text.replace(/(.{1,120})( |$)/g, "$1\n").trim();
