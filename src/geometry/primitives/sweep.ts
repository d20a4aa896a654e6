import { InputError } from '../../base/errors.ts';
import { type Curve, computeRotationMinimizingNormals } from '../../math/curve.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { buildRegions, circle, type Ring } from '../polygon/outline.ts';
import { surface } from './parametric-surface.ts';

/** Options of `sweep`. */
export interface SweepOptions {
  /** The number of segments along the path. */
  readonly segments?: number;
  /** The scale of the profile, as a function of the fraction of the path's length. */
  readonly scale?: (u: number) => number;
  /** The rotation of the profile from one end to the other, in degrees. */
  readonly twist?: number;
  /** Whether the ends of an open path are filled. Default: true. */
  readonly caps?: boolean;
}

/** Sweeps a ring, or a circle of the given radius, along a curve with rotation-minimizing frames. */
export function sweep(profile: Ring | number, path: Curve, options: SweepOptions = {}): Mesh {
  const { segments = 128, scale = (): number => 1, twist = 0, caps = true } = options;
  const [[ring, ...holes], ...otherRegions] = buildRegions(
    typeof profile === 'number' ? circle(profile, { segments: 20 }) : profile,
  );
  if (holes.length + otherRegions.length > 0)
    throw new InputError('a sweep takes one ring', { hint: 'Sweep each ring separately.' });
  const fractions = Array.from({ length: segments + 1 }, (_, i) => i / segments);
  const points = fractions.map(path.pointAt);
  const tangents = fractions.map(path.tangentAt);
  const axes = computeRotationMinimizingNormals(points, tangents, path.closed).map((normal, i) => {
    const side = vec3.cross(normal, tangents[i]);
    const [cosine, sine] = getUnitCirclePoint(twist * fractions[i]).map((component) => component * scale(fractions[i]));
    return {
      x: vec3.add(vec3.scale(side, cosine), vec3.scale(normal, sine)),
      y: vec3.add(vec3.scale(normal, cosine), vec3.scale(side, -sine)),
    };
  });
  return surface(
    (_u, _v, column, row) =>
      vec3.add(
        points[row],
        vec3.add(vec3.scale(axes[row].x, ring[column][0]), vec3.scale(axes[row].y, ring[column][1])),
      ),
    { columns: ring.length, rows: segments, closedU: true, closedV: path.closed, caps },
  );
}
