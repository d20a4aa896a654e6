import { type Bounds, computePointBounds, includePoints, isEmptyBounds } from '../math/aabb.ts';
import { transformPoints } from '../math/affine.ts';
import { FloatList } from '../math/arrays.ts';
import { getJitteredTimes } from '../scene/animation/sampling.ts';
import type { Clip } from '../scene/runtime/clip.ts';
import { createExtremePointCache, findExtremePoints } from '../scene/runtime/extreme-points.ts';
import { forEachInstance } from '../scene/runtime/snapshot.ts';

/** The extent of a clip's content over the whole animation. */
export interface AnimationBounds {
  readonly bounds: Bounds;
  /** The extreme points of sampled frames, as xyz triples. A view that contains them contains nearly everything. */
  readonly points: Float32Array;
  readonly hasLights: boolean;
}

/** Above this instance count, fewer frames are sampled, and only one point of each further instance. */
const MAX_EXACT_INSTANCES = 4000;

/** The result depends only on the clip, so that every slice of a render has the same framing. */
export function computeAnimationBounds(clip: Clip): AnimationBounds {
  const { layout } = clip;
  const hasManyInstances = clip.scene.extent.nodeCount > MAX_EXACT_INSTANCES;
  const isExpensive =
    hasManyInstances ||
    layout.geometries.some(
      ({ varies, rest }) => varies === 'topology' || (varies === 'vertices' && rest.positions.length > 300_000),
    );
  const getExtremePoints = createExtremePointCache();
  const extremePoints = new FloatList();
  for (const t of getJitteredTimes(layout, isExpensive ? 9 : 33)) {
    const framePoints = new FloatList();
    let instanceCount = 0;
    forEachInstance(layout, clip.seek(t), (mesh, m, shape) => {
      const points = getExtremePoints(mesh);
      if (instanceCount++ < MAX_EXACT_INSTANCES || shape.batch < 0) framePoints.append(transformPoints(m, points));
      else
        for (let axis = 0; axis < 3 && points.length > 0; axis++)
          framePoints.push(m[axis] * points[0] + m[axis + 3] * points[1] + m[axis + 6] * points[2] + m[axis + 9]);
    });
    extremePoints.append(findExtremePoints(framePoints.toArray()));
  }
  const bounds = computePointBounds(extremePoints.toArray());
  if (isEmptyBounds(bounds) || bounds.min.every((value, axis) => value === bounds.max[axis])) {
    const [x = 0, y = 0, z = 0] = extremePoints.toArray();
    extremePoints.append([x - 0.5, y, z - 0.5, x + 0.5, y + 1, z + 0.5]);
  }
  return {
    bounds: includePoints(bounds, extremePoints.toArray()),
    points: extremePoints.toArray(),
    hasLights: layout.lights.length > 0,
  };
}
