import { formatValue, InputError } from '../../base/errors.ts';
import { computePointBounds } from '../../math/aabb.ts';
import { FloatList, IndexList } from '../../math/arrays.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { buildRegions, findEdgeIntersection, type Outline, type Region, type Ring } from '../polygon/outline.ts';

/** Options of `extrude`. */
export interface ExtrudeOptions {
  /** The thickness along z, centred on z = 0. With 0 the result is a single planar face. */
  readonly depth?: number;
  /** The radius to which the front and back edges are rounded. */
  readonly bevel?: number;
}

const BEVEL_STEPS = 3;

/** Offsets each edge of `ring` by `inset` to its left, which is into the solid, with mitred joins. */
function insetRing(ring: Ring, inset: number): Ring {
  const getLeftNormal = (a: Vec2, b: Vec2): Vec2 => {
    const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
    return [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
  };
  return ring.map((point, i) => {
    const previousNormal = getLeftNormal(ring[(i + ring.length - 1) % ring.length], point);
    const nextNormal = getLeftNormal(point, ring[(i + 1) % ring.length]);
    const miterScale =
      inset / Math.max(1 + previousNormal[0] * nextNormal[0] + previousNormal[1] * nextNormal[1], 0.02);
    return [
      point[0] + (previousNormal[0] + nextNormal[0]) * miterScale,
      point[1] + (previousNormal[1] + nextNormal[1]) * miterScale,
    ];
  });
}

/** The inset and the z of each layer of vertices, from back to front. */
function computeBevelLayers(depth: number, bevel: number): Vec2[] {
  if (depth === 0) return [[0, 0]];
  const front = Array.from({ length: bevel > 0 ? BEVEL_STEPS + 1 : 1 }, (_, step): Vec2 => {
    const [cosine, sine] = getUnitCirclePoint((90 * step) / BEVEL_STEPS);
    return [bevel * (1 - cosine), depth / 2 - bevel * (1 - sine)];
  });
  return [...front.map(([inset, z]): Vec2 => [inset, -z]).reverse(), ...front];
}

/**
 * Extrudes a 2D outline along z. The front and back are single faces with holes, and the UVs are a planar projection
 * from the front.
 */
export function extrude(outline: Outline, { depth = 0.2, bevel = 0 }: ExtrudeOptions = {}): Mesh {
  if (!(depth >= 0 && Number.isFinite(depth) && bevel >= 0 && (bevel === 0 || bevel < depth / 2))) {
    throw new InputError(`an extrusion has depth ${formatValue(depth)} and bevel ${formatValue(bevel)}`, {
      hint: 'Give a depth of 0 or more, and a bevel below half of it.',
    });
  }
  const regions = buildRegions(outline);
  const crossing = bevel > 0 && findEdgeIntersection(regions.flat().map((ring) => insetRing(ring, bevel)));
  if (crossing)
    throw new InputError(`a bevel of ${bevel} does not fit near ${formatValue(crossing)}`, {
      hint: 'Lower the bevel.',
    });
  return extrudeRegions(regions, depth, bevel);
}

/** Like `extrude`, for regions that are already nested and oriented. Does not validate its input. */
export function extrudeRegions(regions: readonly Region[], depth: number, bevel = 0): Mesh {
  const layers = computeBevelLayers(depth, bevel);
  const positions = new FloatList();
  const faceStarts = new IndexList(0);
  const corners = new IndexList();
  const holeStarts = new IndexList();
  const addFace = (rings: readonly number[][]): void => {
    rings.forEach((ring, i) => {
      if (i > 0) holeStarts.push(corners.length);
      for (const vertex of ring) corners.push(vertex);
    });
    faceStarts.push(corners.length);
  };
  const addVertex = (x: number, y: number, z: number): number => {
    positions.append([x, y, z]);
    return positions.length / 3 - 1;
  };
  for (const region of regions) {
    const stacks = region.map((ring) =>
      layers.map(([inset, z]) => insetRing(ring, inset).map(([x, y]) => addVertex(x, y, z))),
    );
    addFace(stacks.map((stack) => stack[layers.length - 1]));
    if (depth > 0) addFace(stacks.map((stack) => stack[0].toReversed()));
    for (const stack of stacks) {
      for (let layer = 1; layer < layers.length; layer++) {
        const back = stack[layer - 1];
        const front = stack[layer];
        for (let i = 0, j = back.length - 1; i < back.length; j = i++)
          addFace([[back[j], back[i], front[i], front[j]]]);
      }
    }
  }
  const mesh = { positions: positions.toArray(), faceStarts: faceStarts.toArray(), cornerVertices: corners.toArray() };
  return {
    ...mesh,
    holeStarts: holeStarts.length > 0 ? holeStarts.toArray() : undefined,
    uvs: { values: computePlanarUvs(mesh.positions) },
  };
}

function computePlanarUvs(positions: Float32Array): Float32Array {
  const { min, max } = computePointBounds(positions);
  return Float32Array.from({ length: (2 * positions.length) / 3 }, (_, i) => {
    const axis = i % 2;
    const fraction = (positions[3 * (i >> 1) + axis] - min[axis]) / (max[axis] - min[axis] || 1);
    return axis === 0 ? fraction : 1 - fraction;
  });
}
