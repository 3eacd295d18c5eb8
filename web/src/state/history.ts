// Undo and redo.

import { signal } from "@preact/signals";

const MOST_STEPS = 200;

export class History<T> {
  readonly steps;
  private topic?: string;

  constructor(first: T) {
    this.steps = signal({ past: [] as T[], present: first, future: [] as T[] });
  }

  reset(present: T) {
    this.topic = undefined;
    this.steps.value = { past: [], present, future: [] };
  }

  /** Changes in a row on one topic, such as a slider's, are one step. */
  set(value: T, topic?: string) {
    const { past, present } = this.steps.value;
    const goesOn = topic !== undefined && topic === this.topic;
    this.topic = topic;
    this.steps.value = { past: goesOn ? past : [...past.slice(-MOST_STEPS), present], present: value, future: [] };
  }

  /** Goes back with -1, and forward with 1. */
  move(by: -1 | 1) {
    const { past, present, future } = this.steps.value;
    const [all, at] = [[...past, present, ...future], past.length + by];
    this.topic = undefined;
    if (at in all) this.steps.value = { past: all.slice(0, at), present: all[at]!, future: all.slice(at + 1) };
  }
}
