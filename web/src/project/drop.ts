// The files of a drop, with those in its folders.

import { type IncomingFile, incomingFile, isHidden } from "./incoming";
import { InputError } from "./project";

const MOST_IN_FOLDER = 5_000;

/** A file, or a folder whose contents are yet to be read. */
type Entry = File | { name: string; entries: () => Promise<Entry[]> };

interface ItemInChromium extends DataTransferItem {
  getAsFileSystemHandle?: () => Promise<FileSystemHandle>;
}

/** Call this during the drop, after which the browser forgets the items. */
export async function droppedFiles({ items }: DataTransfer): Promise<IncomingFile[]> {
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const entries = await Promise.all(dropped.map(fromItem));
  const queue = entries.map((entry) => ({ entry, path: entry.name }));
  for (const { entry, path } of queue) {
    if (entry instanceof File) continue;
    const inside = (await entry.entries()).filter(({ name }) => !isHidden(name));
    if (queue.length + inside.length > MOST_IN_FOLDER)
      throw new InputError("That folder holds too many files. Bring just the scenario's own folder.");
    queue.push(...inside.map((entry) => ({ entry, path: `${path}/${entry.name}` })));
  }
  return queue.flatMap(({ entry, path }) => (entry instanceof File ? incomingFile(entry, path) : []));
}

/** Only Chromium has handles, and on a page that is opened from a disk it can read a folder by nothing else. */
async function fromItem(item: ItemInChromium): Promise<Entry> {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return item.getAsFile()!;
  return item.getAsFileSystemHandle ? fromHandle(await item.getAsFileSystemHandle()) : fromEntry(entry);
}

async function fromHandle(handle: FileSystemHandle): Promise<Entry> {
  if (handle instanceof FileSystemFileHandle) return handle.getFile();
  const entries = async () => {
    const found = [];
    for await (const inside of (handle as FileSystemDirectoryHandle).values()) found.push(await fromHandle(inside));
    return found;
  };
  return { name: handle.name, entries };
}

async function fromEntry(entry: FileSystemEntry): Promise<Entry> {
  if (entry.isFile) return new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  const entries = async () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const found = [];
    for (;;) {
      const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (some.length === 0) return Promise.all(found.map(fromEntry));
      found.push(...some);
    }
  };
  return { name: entry.name, entries };
}
