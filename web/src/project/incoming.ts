// Files that are dropped or chosen, and those within zips and saved pages.

import { unzipSync } from "fflate";
import type { Bytes } from "./bytes";
import { fromLink } from "./link";
import { InputError, MOST_BYTES, type Project, type ProjectFile, fileOf } from "./project";

/** Of a zip or a saved page, which hold several files. */
const MOST_BUNDLE_BYTES = 4 * MOST_BYTES;

/** It is read only if it is needed, since a folder may hold anything. */
export interface IncomingFile {
  /** With the folders that it came in. */
  path: string;
  size: number;
  bytes: () => Promise<Bytes>;
}

export const isZip = (path: string) => /\.zip$/i.test(path);
export const isPage = (path: string) => /\.html?$/i.test(path);
export const isHidden = (path: string) => /(^|\/)(\.|~\$|__MACOSX\/)/.test(path);

export function incomingFile(file: File, path = file.name): IncomingFile {
  return { path, size: file.size, bytes: async () => new Uint8Array(await file.arrayBuffer()) };
}

export const chosenFiles = (files: File[]) => files.map((file) => incomingFile(file));

function checkSize({ path, size }: Omit<IncomingFile, "bytes">, most: number) {
  if (size > most) throw new InputError(`${path} is larger than the limit of ${most >> 20} MB.`);
}

export async function readFile(file: IncomingFile, name: string): Promise<ProjectFile> {
  checkSize(file, MOST_BYTES);
  return fileOf(name, await file.bytes());
}

export async function filesInZip(zip: IncomingFile): Promise<IncomingFile[]> {
  checkSize(zip, MOST_BUNDLE_BYTES);
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    size += originalSize;
    checkSize({ path: `What ${zip.path} holds`, size }, MOST_BUNDLE_BYTES);
    return !name.endsWith("/") && !isHidden(name);
  };
  try {
    const files = Object.entries(unzipSync(await zip.bytes(), { filter }));
    return files.map(([path, bytes]) => ({ path, size: bytes.length, bytes: () => Promise.resolve(bytes) }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${zip.path} is damaged, or is no zip. Unpack it yourself, and bring its files.`);
  }
}

export async function projectInPage(page: IncomingFile): Promise<Project> {
  checkSize(page, MOST_BUNDLE_BYTES);
  const link = /<script id="opening"[^>]*>(#[^<]*)/.exec(new TextDecoder().decode(await page.bytes()))?.[1];
  if (link) return fromLink(link);
  throw new InputError(`${page.path} holds no scenario. Bring a page that was made with “Save as a page”.`);
}
