import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { circle } from '../../geometry/polygon/outline.ts';
import { sweep } from '../../geometry/primitives/sweep.ts';
import { type Curve, curveOf } from '../../math/curve.ts';
import { lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { cornersAt, type Motion } from './motion.ts';

/**
 * Creates an arrow for the vertex with the largest displacement up to progress `end`. `size` is the view height. The
 * vertex mostly moves along the view direction, so the arrow is a tilted arc, as in an origami diagram.
 */
export function createArrowMesh(motion: Motion, end: number, size: number): Mesh | undefined {
  const [starts, midpoints, ends] = [0, 0.6 * end, end].map((progress) => cornersAt(motion, progress));
  const distances = starts.map((start, i) => vec3.distance(start, ends[i]));
  const maxDistance = distances.reduce((max, distance) => Math.max(max, distance));
  if (maxDistance < 0.04 * size) return undefined;
  const vertex = [...distances.keys()]
    .filter((i) => distances[i] > maxDistance - 1e-6)
    .reduce((best, i) => (midpoints[i][2] > midpoints[best][2] + 1e-6 ? i : best));
  const from = starts[vertex];
  const displacement = vec3.subtract(ends[vertex], starts[vertex]);
  const lateral = vec3.normalize(vec3.cross(displacement, [0, 0, 1]), [1, 0, 0]);
  // The arc bulges toward the vertex's lateral motion, or else away from the paper, or else up and to the left.
  const bulgeHints: Vec3[] = [
    vec3.subtract(midpoints[vertex], from),
    vec3.subtract(from, vec3.centroid(ends)),
    [-1, 0.5, 0],
  ];
  const bulgeSign =
    bulgeHints.map((hint) => vec3.dot(hint, lateral)).find((projection) => Math.abs(projection) > 0.1 * maxDistance) ??
    1;
  const bulge = 0.3 * maxDistance * Math.sign(bulgeSign);
  const height = 0.7 * (midpoints[vertex][2] - from[2]);
  const createArc = (start: number, stop: number): Curve =>
    curveOf((u) => {
      const fraction = lerp(start, stop, u);
      const arch = 4 * fraction * (1 - fraction);
      const offset = vec3.add(vec3.scale(lateral, bulge * arch), [0, 0, 0.025 * size + height * arch ** 1.5]);
      return vec3.add(vec3.add(from, vec3.scale(displacement, fraction)), offset);
    });
  const headLength = Math.min(0.07 * size, maxDistance / 3);
  const headStart = 0.98 - (0.75 * headLength) / maxDistance;
  return mergeMeshes([
    sweep(circle(headLength / 13, { segments: 8 }), createArc(0.03, headStart), { segments: 24 }),
    sweep(circle(headLength / 3.2, { segments: 12 }), createArc(headStart, 0.98), {
      segments: 1,
      scale: (fraction) => 1.02 - fraction,
    }),
  ]);
}
