import { checkTriangleCount } from '../../../geometry/mesh/create-mesh.ts';
import { FloatList, IndexList } from '../../../math/arrays.ts';
import { getUnitCirclePoint } from '../../../math/scalar.ts';
import {
  HEADING,
  IS_JOINED,
  METADATA_SIZE,
  MIN_BEND_COSINE,
  PART_SIZE,
  type Parts,
  SEGMENT,
  SIDE,
  SIDE_COUNT,
  SIZE,
  SUBTYPE,
} from '../turtle/parts.ts';
import type { StemContour } from '../turtle/view.ts';
import { getColorIndex, getPalette, type MeshingInput, type PartMesh, PartMeshBuilder } from './builder.ts';

/** Per segment, the widest and straightest segment that starts at its end, or -1. A sharp bend ends a tube. */
export function linkStems(parts: Parts, isVisible: (part: number) => boolean): Int32Array {
  const { numbers, metadata, count } = parts;
  const nextSegments = new Int32Array(count).fill(-1);
  const scores = new Float32Array(count);
  for (let part = 0; part < count; part++) {
    const parent = parts.getParent(part);
    if (
      parts.getType(part) !== SEGMENT ||
      !metadata[METADATA_SIZE * part + IS_JOINED] ||
      !isVisible(part) ||
      !isVisible(parent)
    )
      continue;
    const offset = PART_SIZE * part;
    const cosine = parts.getBendCosine(part);
    const distance = parts.getDistanceToParent(part);
    const score = numbers[offset + SIZE] * (1.2 + cosine);
    const isConnected =
      distance < 0.01 * numbers[offset + SIZE + 1] &&
      metadata[METADATA_SIZE * part + SUBTYPE] === metadata[METADATA_SIZE * parent + SUBTYPE];
    if (isConnected && cosine > MIN_BEND_COSINE && score >= scores[parent]) {
      nextSegments[parent] = part;
      scores[parent] = score;
    }
  }
  return nextSegments;
}

const CIRCLE: StemContour = { isClosed: true, evaluate: (u) => getUnitCirclePoint(-360 * u) };

function chooseSideCount(relativeWidth: number): number {
  return relativeWidth > 0.02 ? 12 : relativeWidth > 0.008 ? 8 : relativeWidth > 0.003 ? 5 : 3;
}

/**
 * Builds closed generalised cylinders with mitred joints. u runs around a tube and v along it, in units of its
 * circumference.
 */
export function meshStems(input: MeshingInput): PartMesh {
  const { parts, visibility, nextSegments, view, size } = input;
  const palette = getPalette(input);
  const { numbers: m, metadata, count } = parts;
  const mesh = new PartMeshBuilder();
  const uvs = new FloatList();
  const cornerUvs = new IndexList();
  // Colours are per face corner, so that they change sharply between segments.
  const cornerColors = new IndexList();
  let colorIndex = 0;
  const sections = new Map<number, Float64Array>();
  const isContinuation = new Uint8Array(count);
  for (const part of nextSegments) if (part >= 0) isContinuation[part] = 1;

  /** `part` provides the ring's frame and joint, and `nextPart` the other side of its mitre. */
  const addRing = (
    section: Float64Array,
    seam: number,
    part: number,
    nextPart: number,
    isAtEnd: boolean,
    v: number,
  ): void => {
    const offset = PART_SIZE * part;
    const nextOffset = PART_SIZE * nextPart;
    const radius = (nextPart === part && isAtEnd ? m[offset + SIZE + 2] : m[nextOffset + SIZE]) / 2;
    const ringDistance = isAtEnd ? m[offset + SIZE + 1] : 0;
    const hx = m[offset + HEADING];
    const hy = m[offset + HEADING + 1];
    const hz = m[offset + HEADING + 2];
    const sx = m[offset + SIDE];
    const sy = m[offset + SIDE + 1];
    const sz = m[offset + SIDE + 2];
    const bx = hx + m[nextOffset + HEADING];
    const by = hy + m[nextOffset + HEADING + 1];
    const bz = hz + m[nextOffset + HEADING + 2];
    colorIndex = getColorIndex(input, part);
    const color = palette[colorIndex];
    for (let n = 0; n < section.length; n += 2) {
      const x = radius * (section[n] * sx + section[n + 1] * (sy * hz - sz * hy));
      const y = radius * (section[n] * sy + section[n + 1] * (sz * hx - sx * hz));
      const z = radius * (section[n] * sz + section[n + 1] * (sx * hy - sy * hx));
      const axialDistance = ringDistance - (x * bx + y * by + z * bz) / (hx * bx + hy * by + hz * bz);
      mesh.addVertex(
        m[offset] + x + axialDistance * hx,
        m[offset + 1] + y + axialDistance * hy,
        m[offset + 2] + z + axialDistance * hz,
        color,
        part,
      );
    }
    for (let n = 0, columns = section.length / 2 + seam; n < columns; n++) {
      uvs.push(n / (columns - 1));
      uvs.push(v);
    }
  };

  for (let first = 0; first < count; first++) {
    if (!visibility[first] || isContinuation[first] || parts.getType(first) !== SEGMENT) continue;
    const contourId = metadata[METADATA_SIZE * first + SUBTYPE];
    const contour = view.contours.get(contourId) ?? CIRCLE;
    const sideCount = Math.max(
      3,
      metadata[METADATA_SIZE * first + SIDE_COUNT] ||
        (contourId ? 8 : chooseSideCount(m[PART_SIZE * first + SIZE] / size)),
    );
    const seam = Number(contour.isClosed);
    const ringSize = sideCount + 1 - seam;
    const section = sections.getOrInsertComputed(100 * contourId + sideCount, () =>
      Float64Array.from(Array.from({ length: ringSize }, (_, n) => contour.evaluate(n / sideCount)).flat()),
    );
    // `ringAge` is 1 for the newest ring.
    const addCorner = (ringAge: number, n: number): void => {
      mesh.corners.push(mesh.vertexParts.length - ringAge * ringSize + (n % ringSize));
      cornerColors.push(colorIndex);
      cornerUvs.push(uvs.length / 2 - ringAge * (sideCount + 1) + n);
    };
    const addCap = (isReversed: boolean): void => {
      for (let n = 0; n < sideCount; n++) addCorner(1, isReversed ? sideCount - 1 - n : n);
      mesh.endFace();
    };
    addRing(section, seam, first, first, false, 0);
    if (seam) addCap(true);
    for (let part = first, v = 0; part >= 0; part = nextSegments[part]) {
      v += m[PART_SIZE * part + SIZE + 1] / (Math.PI * Math.max(m[PART_SIZE * part + SIZE], 1e-4 * size));
      addRing(section, seam, part, nextSegments[part] < 0 ? part : nextSegments[part], true, v);
      for (let n = 0; n < sideCount; n++) {
        addCorner(2, n);
        addCorner(2, n + 1);
        addCorner(1, n + 1);
        addCorner(1, n);
        mesh.endFace();
      }
      checkTriangleCount(mesh.corners.length / 2);
    }
    if (seam) addCap(false);
  }
  const colors = { values: Float32Array.from(palette.flat()), cornerIndices: cornerColors.toArray() };
  return mesh.build({ colors, uvs: { values: uvs.toArray(), cornerIndices: cornerUvs.toArray() }, smoothAngle: 180 });
}
