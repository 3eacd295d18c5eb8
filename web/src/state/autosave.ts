// Storing what is open, whenever it changes. The browser's storage may be full or forbidden.

import { type ReadonlySignal, signal } from "@preact/signals";
import { type StoredWork, WorkWriter } from "../project/store";
import type { Work } from "../project/work";
import { isShownElsewhere } from "./otherTabs";
import { notice } from "./view";

export class Autosave {
  /** Where the work is in the store. What was only viewed is not there. */
  readonly id = signal<string | undefined>();
  readonly hasFailed = signal(false);

  private writer = new WorkWriter();
  private unchanged: Work;

  constructor(readonly work: ReadonlySignal<Work>) {
    this.unchanged = work.value;
    work.subscribe((next) => next !== this.unchanged && void this.save());
  }

  get isSafe() {
    return this.writer.isSafe && !this.hasFailed.value;
  }

  /** Call this in the batch that opens other work. Changes then go to `stored`, or else to a new place. */
  opened(stored?: StoredWork) {
    this.unchanged = this.work.value;
    this.writer = new WorkWriter(stored);
    this.id.value = stored?.id;
    this.hasFailed.value = false;
  }

  /** Leaves what is stored as it is, and goes on in a copy. */
  branch() {
    this.opened();
    void this.save();
  }

  async save() {
    const work = (this.unchanged = this.work.value);
    try {
      if (this.id.value && isShownElsewhere(this.id.value)) {
        this.writer = new WorkWriter();
        notice.value = "This is open in another tab too, so your changes are stored as a copy. Both are under “Open”.";
      }
      this.id.value = this.writer.id;
      await this.writer.save(work);
      if (work === this.work.value) this.hasFailed.value = false;
    } catch {
      this.hasFailed.value = true;
    }
  }
}
