// The work that is stored in this browser, in IndexedDB.
// A write there takes a moment, and is lost if the tab closes first. So it goes to a journal in localStorage too.

import { type DBSchema, openDB } from "idb";
import { isOldId, oldIds, readOldWork, removeOldWork } from "./oldStore";
import { type Texts, fromRecord, keyOf, referenceTo, timeOf, toRecord } from "./record";
import type { Work } from "./work";

const JOURNAL_PREFIX = "tohit.journal.";

interface Schema extends DBSchema {
  records: { key: string; value: string };
  texts: { key: [id: string, key: string]; value: string };
}

export interface StoredWork {
  id: string;
  /** When it was last changed. */
  time: number;
  work: Work;
  texts?: Texts;
}

async function openDatabase() {
  return openDB<Schema>("tohit", 1, {
    upgrade(created) {
      created.createObjectStore("records");
      created.createObjectStore("texts");
    },
  });
}

const database = openDatabase();

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

const textsOf = (id: string) => IDBKeyRange.bound([id], [id, []]);

/** The journal's record, if it is newer than the database's. */
function latestRecord(id: string, written = ""): string {
  const journaled = localStorage.getItem(JOURNAL_PREFIX + id) ?? "";
  return timeOf(journaled) > timeOf(written) ? journaled : written;
}

function journaledIds(): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(JOURNAL_PREFIX));
  return keys.map((key) => key.slice(JOURNAL_PREFIX.length));
}

/** All work, the latest first. Its long texts are not read, and a word stands for each. */
export async function listWork(): Promise<StoredWork[]> {
  const records = (await database).transaction("records").store;
  const [ids, written] = await Promise.all([records.getAllKeys(), records.getAll()]);
  const current = [...new Set([...ids, ...journaledIds()])].flatMap((id) => {
    const record = latestRecord(id, written[ids.indexOf(id)]);
    // Four letters are valid Base64 too.
    const work = fromRecord(record, () => "long");
    return work ? { id, time: timeOf(record), work } : [];
  });
  const old = oldIds().flatMap((id) => readOldWork(id) ?? []);
  return [...current, ...old].sort((a, b) => b.time - a.time);
}

export async function loadWork(id: string): Promise<StoredWork | undefined> {
  if (isOldId(id)) return readOldWork(id);
  const transaction = (await database).transaction(["records", "texts"]);
  const [written, keys, values] = await Promise.all([
    transaction.objectStore("records").get(id),
    transaction.objectStore("texts").getAllKeys(textsOf(id)),
    transaction.objectStore("texts").getAll(textsOf(id)),
  ]);
  const texts: Texts = new Map(keys.map(([, key], index) => [key, values[index]!]));
  const record = latestRecord(id, written);
  const work = fromRecord(record, (key) => texts.get(key));
  return work && { id, time: timeOf(record), work, texts };
}

export async function deleteWork(id: string) {
  localStorage.removeItem(isOldId(id) ? id : JOURNAL_PREFIX + id);
  const transaction = (await database).transaction(["records", "texts"], "readwrite");
  await Promise.all([
    transaction.objectStore("records").delete(id),
    transaction.objectStore("texts").delete(textsOf(id)),
    transaction.done,
  ]);
}

/** Stores the changes to one piece of work. */
export class WorkWriter {
  readonly id: string;
  /** Whether the latest change would outlast the tab. */
  isSafe = true;

  private time: number;
  /** The long texts that the database is known to hold. */
  private texts: Texts;
  /** Work of the old format, which this takes the place of. */
  private old?: StoredWork;
  private queue = Promise.resolve();

  constructor(stored?: StoredWork) {
    this.old = stored && isOldId(stored.id) ? stored : undefined;
    this.id = stored && !this.old ? stored.id : newId();
    this.time = stored?.time ?? 0;
    this.texts = stored?.texts ?? new Map<string, string>();
  }

  save(work: Work): Promise<void> {
    // Times tell which record is newer, so no two may be the same.
    const time = (this.time = Math.max(Date.now(), this.time + 1));
    const isLatest = () => time === this.time;
    this.isSafe = this.writeJournal(work, time);
    const write = async () => {
      if (!isLatest()) return;
      await this.writeDatabase(work, time);
      if (this.old) removeOldWork(this.old.id, this.old.work);
      this.old = undefined;
      if (!isLatest()) return;
      this.isSafe = true;
      localStorage.removeItem(JOURNAL_PREFIX + this.id);
    };
    return (this.queue = this.queue.then(write, write));
  }

  /** Says whether it had room, which it has not for a large new file. */
  private writeJournal(work: Work, time: number): boolean {
    const record = toRecord(work, time, (text) => referenceTo(text, this.texts));
    try {
      localStorage.setItem(JOURNAL_PREFIX + this.id, record);
      return true;
    } catch {
      return false;
    }
  }

  private async writeDatabase(work: Work, time: number) {
    const texts: Texts = new Map();
    const record = toRecord(work, time, (text) => {
      const key = keyOf(text, texts) ?? keyOf(text, this.texts) ?? newId();
      texts.set(key, text);
      return { $text: key };
    });
    const transaction = (await database).transaction(["records", "texts"], "readwrite");
    const store = transaction.objectStore("texts");
    const held = (await store.getAllKeys(textsOf(this.id))).map(([, key]) => key);
    const missing = [...texts].filter(([key]) => !held.includes(key));
    // The journal may refer to the texts of the write before this one.
    const unused = held.filter((key) => !texts.has(key) && !this.texts.has(key));
    await Promise.all([
      ...missing.map(([key, text]) => store.put(text, [this.id, key])),
      ...unused.map((key) => store.delete([this.id, key])),
      transaction.objectStore("records").put(record, this.id),
      transaction.done,
    ]);
    this.texts = texts;
  }
}
