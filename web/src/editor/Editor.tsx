// One file's text, with the error in it marked.

import { isolateHistory, undoDepth } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Position, Problem } from "../engine/protocol";
import type { TextFile } from "../project/project";
import { spliceBetween } from "../project/splice";
import { openCount } from "../state/currentProject";
import { showCount } from "../state/view";
import { extensions } from "./extensions";

/** The engine counts characters, and the editor UTF-16 units. */
function offset(doc: Text, [line, column]: Position): number {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  return (
    from +
    Array.from(text)
      .slice(0, column - 1)
      .join("").length
  );
}

function diagnostics(doc: Text, name: string, problem?: Problem): Diagnostic[] {
  const place = problem?.place;
  if (place?.file !== name || !problem) return [];
  const [start, end]: [Position, Position] =
    "start" in place
      ? [place.start, place.end]
      : [
          [place.row, 1],
          [place.row, Infinity],
        ];
  const message = [problem.message, problem.help].filter(Boolean).join("\n");
  return [{ from: offset(doc, start), to: offset(doc, end), severity: "error", message }];
}

/** Each file's selection and history, while another file or the form is shown. */
const states = new Map<string, EditorState>();
openCount.subscribe(() => states.clear());

interface EditorProps {
  file: TextFile;
  problem?: Problem;
  /** Typing that the editor would undo at once has the same `step`. */
  onType: (text: string, step: number) => void;
}

export function Editor({ file, problem, onType }: EditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const latest = useRef({ file, onType });
  latest.current = { file, onType };

  useLayoutEffect(() => {
    const state = states.get(file.name) ?? EditorState.create({ doc: file.text, extensions: extensions(file.name) });
    view.current = new EditorView({
      parent: parent.current!,
      state,
      scrollTo: EditorView.scrollIntoView(state.selection.main, { y: "center" }),
      dispatchTransactions(transactions, editor) {
        editor.update(transactions);
        states.set(file.name, editor.state);
        if (!transactions.some(({ docChanged }) => docChanged)) return;
        const text = editor.state.doc.toString();
        if (text !== latest.current.file.text) latest.current.onType(text, undoDepth(editor.state));
      },
    });
    return () => view.current?.destroy();
  }, [file.name]);

  useLayoutEffect(() => {
    const editor = view.current!;
    const shown = editor.state.doc.toString();
    if (shown !== file.text)
      editor.dispatch({ changes: spliceBetween(shown, file.text), annotations: isolateHistory.of("full") });
  }, [file.name, file.text]);

  useLayoutEffect(() => {
    const editor = view.current!;
    const found = diagnostics(editor.state.doc, file.name, problem);
    editor.dispatch(setDiagnostics(editor.state, found));
    if (found[0] && !editor.hasFocus) moveTo(editor, found[0].from);
  }, [problem, file.name]);

  useLayoutEffect(() => {
    const editor = view.current!;
    const [found] = diagnostics(editor.state.doc, file.name, problem);
    if (found) moveTo(editor, found.from);
  }, [showCount.value]);

  return <div class="editor" ref={parent} />;
}

function moveTo(editor: EditorView, anchor: number) {
  editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}
