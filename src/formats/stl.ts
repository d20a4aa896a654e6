import { findNonFinite } from '../base/checks.ts';
import { InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { formatCount } from '../base/limits.ts';
import { decodeText, readText } from '../base/text.ts';
import { triangleMesh } from '../geometry/mesh/create-mesh.ts';
import type { Material } from '../geometry/mesh/material.ts';
import { computeNextCorners, faceCountOf, type Mesh } from '../geometry/mesh/mesh.ts';
import { computeAreaNormals, normalizeVectors } from '../geometry/mesh/normals.ts';
import { triangulated } from '../geometry/mesh/triangulate.ts';
import { welded } from '../geometry/mesh/weld.ts';
import { FloatList, IndexList } from '../math/arrays.ts';
import { TextScanner } from './text-scanner.ts';

const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;

/** Reads Materialise Magics colours: a default in the header, and five bits per channel for each face. */
function readColors(bytes: Uint8Array, view: DataView, count: number): Pick<Mesh, 'materials' | 'faceMaterials'> {
  const colorOffset = String.fromCharCode(...bytes.subarray(0, 76)).indexOf('COLOR=') + 6;
  if (colorOffset < 6) return {};
  const palette = new Map<number, number>();
  const faceMaterials = Int32Array.from({ length: count }, (_, face) =>
    palette.getOrInsertComputed(
      Math.min(0x8000, view.getUint16(HEADER_BYTES + TRIANGLE_BYTES * face + 48, true)),
      () => palette.size,
    ),
  );
  const materials = Array.from(palette.keys(), (bits): Material => {
    const [red, green, blue] = [0, 1, 2].map((channel) =>
      bits === 0x8000 ? bytes[colorOffset + channel] / 255 : ((bits >> (5 * channel)) & 31) / 31,
    );
    return { color: [red, green, blue] };
  });
  return { materials, faceMaterials };
}

function readBinary({ path, bytes }: InputFile, view: DataView, count: number): Mesh {
  const availableCount = Math.floor((bytes.length - HEADER_BYTES) / TRIANGLE_BYTES);
  if (!(count <= availableCount)) {
    const problem =
      availableCount < 0
        ? 'the file ends inside its header'
        : `the file ends after ${formatCount(availableCount)} of its ${formatCount(count)} triangles`;
    throw new InputError(problem, {
      at: { file: path },
      hint: 'The file is truncated, or is neither binary STL nor ASCII STL in UTF-8. Save or copy it again.',
    });
  }
  const positions = new Float32Array(9 * count);
  for (let face = 0; face < count; face++) {
    for (let i = 0; i < 9; i++)
      positions[9 * face + i] = view.getFloat32(HEADER_BYTES + TRIANGLE_BYTES * face + 12 + 4 * i, true);
  }
  const invalidFace = Math.floor(findNonFinite(positions) / 9);
  if (invalidFace >= 0)
    throw new InputError('a coordinate is not finite', {
      at: { file: path, item: `triangle ${invalidFace + 1}` },
      hint: 'Export the model again.',
    });
  return { ...triangleMesh(positions), ...readColors(bytes, view, count) };
}

function readAscii(file: InputFile): Mesh {
  const scanner = new TextScanner(readText(file, 'inputBytes'));
  const positions = new FloatList();
  const faceStarts = new IndexList(0);
  let isSolidOpen = false;
  while (scanner.skipSpace()) {
    const start = scanner.offset;
    const word = scanner.readWord().toLowerCase();
    if (word === 'vertex') {
      for (let axis = 0; axis < 3; axis++) {
        scanner.skipSpace();
        positions.push(scanner.readNumber('a coordinate'));
      }
    } else if (word === 'endloop') {
      if (positions.length / 3 - faceStarts.values[faceStarts.length - 1] < 3)
        scanner.throwExpected('a third vertex', start);
      faceStarts.push(positions.length / 3);
    } else if (word === 'normal') for (let axis = 0; axis < 3 && scanner.skipSpace(); axis++) scanner.readWord();
    else if (word === 'solid' || word === 'endsolid' || word === 'color') {
      isSolidOpen = word !== 'endsolid';
      scanner.skipLine();
    } else if (!['facet', 'outer', 'loop', 'endfacet'].includes(word))
      scanner.throwExpected('"facet", "vertex" or "endsolid"', start);
  }
  if (isSolidOpen || faceStarts.values[faceStarts.length - 1] < positions.length / 3)
    scanner.throwExpected('"endsolid"');
  return { ...triangleMesh(positions.toArray()), faceStarts: faceStarts.toArray() };
}

/** Reads binary or ASCII STL, and welds coincident vertices. */
export function readStl(file: InputFile): Mesh {
  const { bytes } = file;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = bytes.length >= HEADER_BYTES ? view.getUint32(80, true) : NaN;
  // A binary file may also begin with "solid", but then either its length matches its count or the count contains a
  // zero byte.
  const head = decodeText(bytes.subarray(0, 256));
  const isAscii =
    bytes.length !== HEADER_BYTES + TRIANGLE_BYTES * count && /^\s*solid/i.test(head) && !head.includes('\0');
  const mesh = welded(isAscii ? readAscii(file) : readBinary(file, view, count));
  if (faceCountOf(mesh) === 0)
    throw new InputError('the file has no triangles', { at: { file: file.path }, hint: 'Export the model again.' });
  return mesh;
}

/** Writes binary STL. */
export function writeStl(source: Mesh): Uint8Array {
  const mesh = triangulated(source);
  const normals = normalizeVectors(computeAreaNormals(mesh, computeNextCorners(mesh)));
  const bytes = new Uint8Array(HEADER_BYTES + TRIANGLE_BYTES * faceCountOf(mesh));
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode('Kineform'));
  view.setUint32(80, faceCountOf(mesh), true);
  for (let face = 0, offset = HEADER_BYTES; offset < bytes.length; face++, offset += TRIANGLE_BYTES) {
    for (let axis = 0; axis < 3; axis++) {
      view.setFloat32(offset + 4 * axis, normals[3 * face + axis], true);
      for (let corner = 0; corner < 3; corner++) {
        view.setFloat32(
          offset + 12 * (corner + 1) + 4 * axis,
          mesh.positions[3 * mesh.cornerVertices[3 * face + corner] + axis],
          true,
        );
      }
    }
  }
  return bytes;
}
