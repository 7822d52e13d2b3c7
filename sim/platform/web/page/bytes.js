// Base64 and compression, for the bundled files and for links.

export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) {
    bytes[i] = binary.charCodeAt(i);
  }
  return bytes;
}

export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

export class TooLarge extends Error {}

async function transform(parts, stream, limitBytes) {
  const reader = new Blob(parts).stream().pipeThrough(stream).getReader();
  const chunks = [];
  let size = 0;
  for (let chunk; (chunk = (await reader.read()).value); size += chunk.length) {
    if (size + chunk.length > limitBytes) {
      reader.cancel();
      throw new TooLarge();
    }
    chunks.push(chunk);
  }
  const bytes = new Uint8Array(size);
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  return bytes;
}

// The format is zlib's, which ends with a checksum. So damaged input makes `inflate` throw.
export const deflate = (parts) => transform(parts, new CompressionStream('deflate'), Infinity);

export const inflate = (parts, limitBytes = Infinity) =>
  transform(parts, new DecompressionStream('deflate'), limitBytes);
