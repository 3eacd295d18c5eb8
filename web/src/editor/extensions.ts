// How the editor looks and behaves, by the kind of file.

import {
  type CompletionSource,
  acceptCompletion,
  autocompletion,
  closeBrackets,
  completeAnyWord,
  ifNotIn,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, insertTab } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter } from "@codemirror/lint";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { catalogue } from "../engine";
import { isScript } from "../project/project";
import { scriptSuggestions, suggestions } from "./completion";

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.atom], color: "var(--warm)" },
  { tag: [tags.keyword, tags.propertyName], color: "var(--accent)" },
]);

const completeScenario: CompletionSource = (context) => {
  const [word, { doc }] = [context.matchBefore(/\w*/), context.state];
  if (!word || (!word.text && !context.explicit && !context.matchBefore(/[a-z]\./))) return null;
  const options = suggestions(doc.sliceString(0, word.from), doc.sliceString(context.pos), catalogue);
  return { from: word.from, options, validFor: /^\w*$/ };
};

const completeScript: CompletionSource = async (context) => {
  const words = await completeAnyWord(context);
  if (!words) return null;
  const functions = scriptSuggestions(context.state.doc.toString(), catalogue);
  const own = words.options.filter(({ label }) => !functions.some((known) => known.label === label));
  // What follows a dot is a stat, or a method of Rhai's.
  return { ...words, options: context.matchBefore(/\.\w*/) ? own : [...functions, ...own] };
};

function language(name: string): Extension {
  const code = (source: CompletionSource) => [
    // Nothing is selected until an arrow key asks for it, so Enter stays a new line.
    autocompletion({ override: [source], icons: false, selectOnOpen: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
    closeBrackets(),
    bracketMatching(),
  ];
  // Rhai is written much as Rust is.
  if (isScript(name))
    return [StreamLanguage.define(rust), code(ifNotIn(["comment", "string"], completeScript)), EditorView.lineWrapping];
  if (/\.toml$/i.test(name)) return [StreamLanguage.define(toml), code(completeScenario), EditorView.lineWrapping];
  // In a sheet, a tab may stand between cells.
  return keymap.of([{ key: "Tab", run: insertTab }]);
}

/** For this many milliseconds after Escape, Tab leaves the editor. */
const WAY_OUT_MS = 2000;

/** The editor's own way out is lost where Escape has something to close too. */
function openWayOut(view: EditorView) {
  view.setTabFocusMode(WAY_OUT_MS);
  return false;
}

export const extensions = (name: string): Extension => [
  Prec.highest(keymap.of([{ key: "Escape", run: openWayOut }])),
  lineNumbers(),
  lintGutter(),
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  syntaxHighlighting(colours),
  EditorView.contentAttributes.of({ "aria-label": `Text of ${name}` }),
  language(name),
];
