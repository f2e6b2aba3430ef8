import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { StreamLanguage, bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Diagnostic } from "sluice-gpu";
import { TOKEN, kindOf } from "../ui/syntax.ts";

const TOKEN_HERE = new RegExp(`^(?:${TOKEN.source})`);

const LANGUAGES = {
  JavaScript: javascriptLanguage,
  WGSL: StreamLanguage.define({
    languageData: { commentTokens: { line: "//" } },
    token(stream) {
      const token = stream.match(TOKEN_HERE);
      if (Array.isArray(token)) return kindOf(token) ?? null;
      stream.next();
      return null;
    },
  }),
};

const COLOURED = ["comment", "string", "meta", "keyword", "typeName", "number"] as const;
const colours = tagHighlighter(COLOURED.map((name) => ({ tag: tags[name], class: `syntax-${name}` })));

const theme = EditorView.theme({
  "&": { maxHeight: "460px", fontSize: "13px" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-2px", borderRadius: "0 0 11px 11px" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.55" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 0" },
  ".cm-gutter-lint": { width: "1.3em" },
  ".cm-tooltip, .cm-panels": { background: "var(--sunken)", color: "var(--text)", border: "1px solid var(--line)" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    backgroundColor: "color-mix(in srgb, var(--bad) 14%, transparent)",
    textDecoration: "underline wavy var(--bad)",
    textDecorationSkipInk: "none",
  },
});

/** Tab is left to the browser, so that the keyboard is never trapped here. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, language: keyof typeof LANGUAGES, on: Record<"edit" | "run" | "check", () => void>) {
    const ownKeys = [
      { key: "Mod-Enter", run: () => (on.run(), true) },
      { key: "Mod-Shift-Enter", run: () => (on.check(), true) },
    ];
    this.#extensions = [
      [lintGutter(), lineNumbers(), highlightSpecialChars(), history(), bracketMatching(), indentOnInput()],
      [LANGUAGES[language], syntaxHighlighting(colours), theme],
      keymap.of([...ownKeys, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": `${language} source` }),
      // An editor cannot be changed from inside its own update, and an edit leads to new underlines.
      EditorView.updateListener.of(({ docChanged }) => docChanged && queueMicrotask(on.edit)),
    ];
    this.#view = new EditorView({ parent, extensions: this.#extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another text. This is no edit, and undo cannot mix the earlier text into it. */
  load(doc: string): void {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** An edit, which one undo takes back. */
  replace(insert: string): void {
    if (insert === this.text) return;
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  underline(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.map(({ line, column, severity, message }) => {
      const { from, to, text } = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
      const start = Math.max(from, Math.min(from + column - 1, to - 1));
      const length = /^@?\w+/.exec(text.slice(start - from))?.[0].length ?? 1;
      return { from: start, to: Math.min(start + length, to), severity, message };
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  dispose(): void {
    this.#view.destroy();
  }
}
