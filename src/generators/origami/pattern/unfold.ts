import { InputError } from '../../../base/errors.ts';
import { getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { createLine, getLeftNormal } from '../plane.ts';
import {
  type Assignment,
  type CreasePattern,
  computeExtent,
  getEdgeKey,
  isBoundaryOrCut,
  type PatternEdge,
} from './pattern.ts';

/**
 * The signed fold angle, in degrees, between faces with the normals `first` and `second`. `edgeDirection` follows the
 * first face's winding.
 */
export function computeFoldAngle(first: Vec3, second: Vec3, edgeDirection: Vec3): number {
  return Math.atan2(vec3.dot(vec3.cross(second, first), edgeDirection), vec3.dot(first, second)) / RADIANS_PER_DEGREE;
}

/**
 * Unfolds a folded form into the plane, face by face, and measures its fold angles. `positions` are its 3D vertices. A
 * form that is not developable, such as a closed box, is cut where necessary.
 */
export function unfoldForm(
  { edges, assignments, faces: inputFaces, forms: [form] }: CreasePattern,
  positions: readonly Vec3[],
): CreasePattern {
  const snapDistance =
    2e-3 *
    Math.max(
      computeExtent(positions.map(([x, y]) => [x, y])).size,
      computeExtent(positions.map(([, y, z]) => [y, z])).size,
    );
  const edgeIndices = new Map(edges.map((edge, i) => [getEdgeKey(...edge), i]));
  const facesByEdge = Map.groupBy(
    inputFaces.flatMap((face, f) => getRingEdges(face).map((side) => ({ f, side }))),
    ({ side }) => getEdgeKey(...side),
  );
  const points: Vec2[] = positions.map(() => [0, 0]);
  const copies = positions.map((): number[] => []);
  const originals = [...positions.keys()];
  const faces: number[][] = [];
  const normals: Vec3[] = [];
  const layOutFace = (f: number, [a, b]: PatternEdge, from: Vec2, to: Vec2): void => {
    const face = getRingEdges(inputFaces[f]).some(([p, q]) => p === a && q === b)
      ? inputFaces[f]
      : inputFaces[f].toReversed();
    const area = getRingEdges(face.map((vertex) => vec3.subtract(positions[vertex], positions[a])))
      .map(([p, q]) => vec3.cross(p, q))
      .reduce(vec3.add);
    if (!(vec3.length(area) > 0))
      throw new InputError(`face ${f} has no area`, { hint: 'Remove it, or move its vertices apart.' });
    normals[f] = vec3.normalize(area);
    const x = vec3.normalize(vec3.subtract(positions[b], positions[a]));
    const { direction } = createLine(from, to);
    faces[f] = face.map((vertex) => {
      const offset = vec3.subtract(positions[vertex], positions[a]);
      const point = vec2.addScaled(
        vec2.addScaled(from, direction, vec3.dot(offset, x)),
        getLeftNormal(direction),
        vec3.dot(offset, vec3.cross(normals[f], x)),
      );
      const existing = copies[vertex].find((copy) => vec2.distance(points[copy], point) < snapDistance);
      if (existing !== undefined) return existing;
      const copy = copies[vertex].length === 0 ? vertex : points.length;
      points[copy] = point;
      originals[copy] = vertex;
      copies[vertex].push(copy);
      return copy;
    });
  };
  for (const start of inputFaces.keys()) {
    if (faces[start]) continue;
    const { center, size } = computeExtent(points);
    layOutFace(
      start,
      [inputFaces[start][0], inputFaces[start][1]],
      [center[0] + 2 * size, 0],
      [center[0] + 2 * size + 1, 0],
    );
    const queue = [start];
    for (const current of queue)
      for (const [p, q] of getRingEdges(faces[current])) {
        const key = getEdgeKey(originals[p], originals[q]);
        const next = facesByEdge.get(key)?.find(({ f }) => !faces[f]);
        if (!next || isBoundaryOrCut(assignments[edgeIndices.get(key) as number])) continue;
        layOutFace(next.f, [originals[q], originals[p]], points[q], points[p]);
        queue.push(next.f);
      }
  }
  const halfEdges = Map.groupBy(
    faces.flatMap((face, f) => getRingEdges(face).map((side) => ({ f, side }))),
    ({ side }) => getEdgeKey(...side),
  );
  const flatEdges = Array.from(halfEdges.values(), ([first, second]) => {
    const [a, b] = first.side.map((vertex) => originals[vertex]);
    const edge = edgeIndices.get(getEdgeKey(a, b)) as number;
    if (!second) return { edge, side: first.side, assignment: 'B' as Assignment, degrees: 0 };
    const measured = computeFoldAngle(
      normals[first.f],
      normals[second.f],
      vec3.normalize(vec3.subtract(positions[b], positions[a])),
    );
    // The geometry of a 180-degree fold does not determine its sign.
    const order = form.faceOrders?.find(([f, g]) => getEdgeKey(f, g) === getEdgeKey(first.f, second.f))?.[2];
    const sign = Math.sign(form.degrees[edge] || order || 1);
    const degrees = Math.abs(measured) > 179.9 ? 180 * sign : Math.abs(measured) < 0.01 ? 0 : measured;
    const assignment: Assignment =
      degrees === 0 || isBoundaryOrCut(assignments[edge]) ? assignments[edge] : degrees > 0 ? 'V' : 'M';
    return { edge, side: first.side, assignment, degrees };
  }).sort((p, q) => p.edge - q.edge);
  return {
    points,
    faces,
    edges: flatEdges.map(({ edge, side }) => (getEdgeKey(...side) === getEdgeKey(...edges[edge]) ? edges[edge] : side)),
    assignments: flatEdges.map(({ assignment }) => assignment),
    forms: [{ ...form, degrees: flatEdges.map(({ degrees }) => degrees) }],
  };
}
