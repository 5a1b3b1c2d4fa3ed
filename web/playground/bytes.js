// Bytes as text, and compressed.

/** A stream inflates all that it is given before anyone can count it, and a byte can become a thousand. */
const PIECE = 1024;

/** In the alphabet that is safe in an address. @param {Uint8Array} bytes */
export function toBase64(bytes) {
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

/** @param {string} text */
export async function deflate(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Gives `null` as soon as there are more than `most` bytes. @param {Uint8Array} bytes @param {number} most */
export async function inflate(bytes, most) {
  const step = most === Infinity ? bytes.length : PIECE;
  let [fed, size] = [0, 0];
  const source = new ReadableStream({
    pull: (queue) => (fed < bytes.length ? queue.enqueue(bytes.subarray(fed, (fed += step))) : queue.close()),
  });
  const reader = source.pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  for (let piece; (piece = (await reader.read()).value); pieces.push(piece)) {
    size += piece.length;
    if (size > most) return reader.cancel().then(() => null);
  }
  return new Blob(pieces);
}
