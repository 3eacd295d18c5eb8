// Bytes as text, and packed.

export type Bytes = Uint8Array<ArrayBuffer>;

export function toBase64(bytes: Bytes): string {
  const CHUNK = 0x4000;
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK) binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(binary);
}

export function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function transformed(bytes: Bytes, transform: GenericTransformStream, most = Infinity): Promise<Bytes> {
  const reader = new Blob([bytes]).stream().pipeThrough<Bytes>(transform).getReader();
  const chunks = [];
  for (let length = 0; length <= most;) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    length += value.length;
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export const deflate = (bytes: Bytes) => transformed(bytes, new CompressionStream("deflate"));

/** Stops soon after `most` bytes, since a few can unpack to any size. */
export const inflate = (bytes: Bytes, most?: number) => transformed(bytes, new DecompressionStream("deflate"), most);
