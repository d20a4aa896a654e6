import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { formatCount } from '../../base/limits.ts';
import { readJson } from '../../base/text.ts';
import { concatBytes, getByteView } from '../../math/arrays.ts';

// The GLB container: section 4 of https://registry.khronos.org/glTF/specs/2.0/glTF-2.0.html

const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

/** A glTF document, and the content of its first buffer in chunks. */
export interface GltfAsset {
  readonly json: GLTF.IGLTF;
  readonly binary: readonly Uint8Array[];
}

export function getPadding(length: number, multiple = 4): number {
  return (multiple - (length % multiple)) % multiple;
}

const encodeUtf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

const ENTRIES_PER_CHUNK = 10_000;

/**
 * Encodes an object's members as JSON, without its braces. It works in chunks because the result may exceed the maximum
 * string length.
 */
function encodeJsonMembers(json: object): Uint8Array[] {
  return Object.entries(json)
    .filter(([, value]) => value !== undefined)
    .flatMap(([key, value], i) => {
      const name = `${i > 0 ? ',' : ''}"${key}":`;
      if (!Array.isArray(value)) return encodeUtf8(name + JSON.stringify(value));
      const chunks = [encodeUtf8(`${name}[`)];
      for (let start = 0; start < value.length; start += ENTRIES_PER_CHUNK)
        chunks.push(
          encodeUtf8(
            (start > 0 ? ',' : '') + JSON.stringify(value.slice(start, start + ENTRIES_PER_CHUNK)).slice(1, -1),
          ),
        );
      return [...chunks, encodeUtf8(']')];
    });
}

function getTotalLength(chunks: readonly Uint8Array[]): number {
  return chunks.reduce((sum, chunk) => sum + chunk.length, 0);
}

export function packGlb({ json, binary }: GltfAsset): Uint8Array {
  const text = [encodeUtf8('{'), ...encodeJsonMembers(json), encodeUtf8('}')];
  text.push(new Uint8Array(getPadding(getTotalLength(text))).fill(32));
  const binaryLength = getTotalLength(binary);
  const binaryChunk = binaryLength > 0 ? [getByteView(Uint32Array.of(binaryLength, BINARY_CHUNK)), ...binary] : [];
  const total = 20 + getTotalLength(text) + getTotalLength(binaryChunk);
  return concatBytes([
    getByteView(Uint32Array.of(MAGIC, 2, total, getTotalLength(text), JSON_CHUNK)),
    ...text,
    ...binaryChunk,
  ]);
}

/** Packs a self-contained .gltf file, with its buffer as a data URI. */
export function packGltf({ json, binary }: GltfAsset): Uint8Array {
  const { buffers: [first, ...others] = [], ...rest } = json;
  const start = [encodeUtf8('{'), ...encodeJsonMembers(rest)];
  if (!first) return concatBytes([...start, encodeUtf8('}')]);
  const content = concatBytes(binary);
  // The buffer may exceed the maximum string length, so it is base64-encoded in chunks whose size is a multiple of 3.
  const BASE64_CHUNK_BYTES = 3 << 20;
  const base64Chunks = Array.from({ length: Math.ceil(content.length / BASE64_CHUNK_BYTES) }, (_, i) =>
    encodeUtf8(content.subarray(i * BASE64_CHUNK_BYTES, (i + 1) * BASE64_CHUNK_BYTES).toBase64()),
  );
  const prefix = `,"buffers":[{"byteLength":${first.byteLength},"uri":"data:application/octet-stream;base64,`;
  return concatBytes([
    ...start,
    encodeUtf8(prefix),
    ...base64Chunks,
    encodeUtf8(`"}${others.map((buffer) => `,${JSON.stringify(buffer)}`).join('')}]}`),
  ]);
}

/** Returns the JSON of a .gltf or .glb file, and a GLB's binary chunk. */
export function unpackGltf({ path, bytes }: InputFile): { json: GLTF.IGLTF; binary?: Uint8Array } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const readUint32 = (offset: number): number => (offset + 4 <= bytes.length ? view.getUint32(offset, true) : Infinity);
  if (readUint32(0) !== MAGIC) return { json: readJson({ path, bytes }) as GLTF.IGLTF };
  const location = { file: path };
  if (readUint32(8) > bytes.length || 20 + readUint32(12) > bytes.length) {
    const expectedLength = Number.isFinite(readUint32(8)) ? ` of its ${formatCount(readUint32(8))}` : '';
    throw new InputError(`the file ends after ${formatCount(bytes.length)}${expectedLength} bytes`, {
      at: location,
      hint: 'The file is truncated. Save or copy it again.',
    });
  }
  if (readUint32(4) !== 2)
    throw new InputError(`the file is glTF version ${readUint32(4)}`, { at: location, hint: 'Export it as glTF 2.0.' });
  const end = 20 + readUint32(12);
  const binary = readUint32(end + 4) === BINARY_CHUNK ? bytes.subarray(end + 8, end + 8 + readUint32(end)) : undefined;
  return { json: readJson({ path, bytes: bytes.subarray(20, end) }) as GLTF.IGLTF, binary };
}
