// A project as an address's fragment: `#v1.`, then its JSON, packed by zlib, in URL-safe Base64.
// Links that were once made must open for ever, so a new format gets a new number.

import { deflate, fromBase64, inflate, toBase64 } from "./bytes";
import { MOST_BYTES, type Project, InputError, checkedProject, readJson } from "./project";

const VERSION = 1;
const LINK = /#v(\d+)\.([\w\s-]*)/;

export const isLink = (address: string) => LINK.test(address);

export const toFragment = (project: Project) => pack(JSON.stringify(project));

async function pack(json: string): Promise<string> {
  const bytes = new TextEncoder().encode(json);
  if (bytes.length > MOST_BYTES)
    throw new InputError("These files are too large to share this way. Save them as a zip.");
  const base64 = toBase64(await deflate(bytes));
  const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // Some sites take these for punctuation at a link's end. A space changes the checksum, which stands there.
  return /[_-]$/.test(packed) ? pack(`${json} `) : `#v${VERSION}.${packed}`;
}

/** Gives nothing if it is damaged. */
async function unpack(packed: string): Promise<Project | undefined> {
  let bytes;
  try {
    bytes = await inflate(fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/")), MOST_BYTES);
  } catch {
    return;
  }
  if (bytes.length > MOST_BYTES) throw new InputError(`This link holds more than the limit of ${MOST_BYTES >> 20} MB.`);
  return checkedProject(readJson(new TextDecoder().decode(bytes)));
}

/** The link may stand among other text. */
export async function fromLink(address: string): Promise<Project> {
  const [, version, words = ""] = LINK.exec(address) ?? [];
  if (!version) throw new InputError("That is not a link to a scenario. Such a link holds “#v1.” and many letters.");
  if (Number(version) > VERSION)
    throw new InputError("This link was made by a newer tohit. Open it in a newer explorer.");
  const [word = ""] = words.split(/\s/, 1);
  // It may have been wrapped over lines, and an older link may have lost its last character.
  for (const packed of [word, words, `${word}_`, `${word}-`]) {
    const project = await unpack(packed);
    if (project) return project;
  }
  throw new InputError("This link is damaged, perhaps cut short on its way. Ask for it again, or for a saved page.");
}
