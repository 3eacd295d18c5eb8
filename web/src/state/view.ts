// Which view, file and dialog are shown, and the notice.

import { signal } from "@preact/signals";
import { InputError } from "../project/project";

export const mode = signal<"scenario" | "log">("scenario");
export const inputView = signal<"form" | "balance" | "text">("form");
export const dialog = signal<"open" | "share" | { case: number } | undefined>();
/** The file in the editor, if it is not the scenario. */
export const openFile = signal<string | undefined>();
export const openMatchup = signal(0);
/** Counts the calls of `showFile`, since the file may be open already. */
export const showCount = signal(0);
/** Whether the result has the whole of a small screen. */
export const isEnlarged = signal(false);
export const notice = signal("");
export const prompts = signal<Prompt[]>([]);

export interface Prompt {
  text: string;
  choices: readonly string[];
  answer: (choice?: string) => void;
}

const narrowScreen = matchMedia("(max-width: 600px)");
export const isNarrow = signal(narrowScreen.matches);
narrowScreen.onchange = ({ matches }) => (isNarrow.value = matches);

export function showFile(name: string) {
  openFile.value = name;
  inputView.value = "text";
  isEnlarged.value = false;
  showCount.value++;
}

/** Shows what was just opened, and takes away what was said and asked of the work before. */
export function showOpened(opened: typeof mode.value) {
  mode.value = opened;
  dialog.value = undefined;
  notice.value = "";
  for (const { answer } of prompts.peek()) answer();
}

class Cancelled extends Error {}

/** Gives the choice that is pressed. Cancelling it ends the action that asked, within `reportingErrors`. */
export function ask<Choice extends string>(text: string, choices: readonly Choice[]) {
  return new Promise<Choice>((resolve, reject) => {
    const answer = (choice?: string) => {
      prompts.value = prompts.value.filter((prompt) => prompt.answer !== answer);
      if (choice === undefined) reject(new Cancelled());
      else resolve(choice as Choice);
    };
    dialog.value = undefined;
    notice.value = "";
    prompts.value = [...prompts.value, { text, choices, answer }];
  });
}

/** Does something that may be refused, and tells why if it is. */
export async function reportingErrors(action: () => Promise<unknown>) {
  try {
    await action();
  } catch (error) {
    if (error instanceof Cancelled) return;
    dialog.value = undefined;
    notice.value = error instanceof InputError ? error.message : `That did not work: ${String(error)}`;
  }
}
