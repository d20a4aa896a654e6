import { computeSignedArea } from '../../geometry/polygon/outline.ts';
import { ramp } from '../../math/easing.ts';
import type { Keyframes } from '../../math/keyframes.ts';
import {
  invertQuat,
  type Quat,
  quatFromAxes,
  quatFromAxisAngle,
  rotateVector,
  toAxisAngle,
} from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { camera, group, shape } from '../../scene/graph/nodes.ts';
import { FOV, framePoints, getViewDirection } from './framing.ts';
import { cornersAt, type Motion } from './motion.ts';
import { createPaperMesh } from './paper-mesh.ts';
import { type CreasePattern, computeExtent } from './pattern/pattern.ts';
import type { FoldTimeline, PresentationOptions } from './sequence-timeline.ts';

const CAMERA_KEY_COUNT = 16;
/** The fraction of the duration for which the last form is held. */
const HOLD_FRACTION = 0.1;

/**
 * The rotation that makes the folded form upright: the sheet's corners (a crane's wings, neck and tail) point up, and
 * its direction of least variance faces the viewer. Returns the identity if the corners have no dominant direction.
 */
function computeUprightRotation(motion: Motion): { axis: Vec3; angle: number } {
  const points = cornersAt(motion, 1);
  const vertices = motion.facets.flatMap(({ ring }) =>
    ring.map((sheetPoint) => ({ sheetPoint, area: computeSignedArea(ring) })),
  );
  const getWeightedMean = (weights: readonly number[]): Vec3 =>
    vec3.scale(
      points.map((point, i) => vec3.scale(point, weights[i])).reduce(vec3.add),
      1 / weights.reduce((a, b) => a + b),
    );
  const centroid = getWeightedMean(vertices.map(({ area }) => area));
  const duplicates = Map.groupBy(vertices, ({ sheetPoint }) => String(sheetPoint));
  const upDirection = vec3.subtract(
    getWeightedMean(
      vertices.map(
        ({ sheetPoint }) => Math.hypot(...sheetPoint) ** 16 / (duplicates.get(String(sheetPoint))?.length ?? 1),
      ),
    ),
    centroid,
  );
  if (vec3.length(upDirection) < 0.03) return { axis: [0, 0, 1], angle: 0 };
  const up = vec3.normalize(upDirection);
  const forward = vec3.perpendicular(up, [0, -1, 0]);
  const getVariance = (direction: Vec3): number =>
    points.reduce(
      (sum, point, i) => sum + vertices[i].area * vec3.dot(vec3.subtract(point, centroid), direction) ** 2,
      0,
    );
  const front = Array.from({ length: 60 }, (_, i) => rotateVector(quatFromAxisAngle(up, 3 * i - 90), forward)).reduce(
    (best, direction) => (getVariance(direction) < getVariance(best) ? direction : best),
  );
  return toAxisAngle(invertQuat(quatFromAxes(vec3.cross(up, front), vec3.scale(front, -1), up)));
}

/** Animates a pattern's collapse. The sheet starts horizontal, coloured side up, in the file's units. */
export function createPatternTimeline(
  { forms, points, faces }: CreasePattern,
  motion: Motion,
  style: PresentationOptions,
  requestedDuration?: number,
): FoldTimeline {
  const duration = requestedDuration ?? Math.min(30, 3 + 2 * forms.length);
  const { size } = computeExtent(points);
  const stageSeconds = ((1 - HOLD_FRACTION) * duration) / forms.length;
  const getProgress = (t: number): number => {
    if (t >= (1 - HOLD_FRACTION) * duration) return 1;
    const stageIndex = Math.floor(t / stageSeconds);
    return (stageIndex + ramp(t / stageSeconds - stageIndex, 0, 1, 'sine')) / forms.length;
  };
  const { axis, angle } = computeUprightRotation(motion);
  const getRotation = (t: number): Quat => quatFromAxisAngle(axis, angle * ramp(getProgress(t), 0.2, 1));
  const times = Array.from(
    { length: duration > 0 ? CAMERA_KEY_COUNT + 1 : 1 },
    (_, i) => ((1 - HOLD_FRACTION) * duration * i) / CAMERA_KEY_COUNT,
  );
  const poses = times.map((t) => {
    const rotation = getRotation(t);
    return cornersAt(motion, getProgress(t))
      .map((vertex) => rotateVector(rotation, vertex))
      .map(([x, y, z]): Vec3 => [size * x, size * z, -size * y]);
  });
  const viewDirection = getViewDirection(30, 26);
  const framings = poses.map((pose) => framePoints(pose, viewDirection));
  const toKeyframes = (values: readonly Vec3[]): Keyframes<Vec3> => ({
    keys: values.map((value, i) => ({ time: times[i], value })),
  });
  return {
    duration,
    markers:
      forms.length > 1
        ? forms.map(({ title }, i) => ({ time: i * stageSeconds, caption: title ?? `Form ${i + 1}` }))
        : [],
    nodes: [
      group({ name: 'origami', rotation: [-90, 0, 0], scale: size }, [
        shape(createPaperMesh(motion, style, 0.8, getProgress), { name: 'paper', rotation: getRotation }),
      ]),
      style.closeUp &&
        camera({
          name: 'close-up',
          fov: FOV,
          position: toKeyframes(framings.map(({ position }) => position)),
          target: toKeyframes(framings.map(({ target }) => target)),
        }),
    ],
    getState: (t) => ({ motion, progress: getProgress(t), faces: faces.length }),
  };
}
