import { FIRST_PERSON_PROJECTION, getFirstPersonRotation } from '../../../math/camera.ts';
import { findFloorIndex, wrap } from '../../../math/scalar.ts';
import type { SceneNode } from '../../../scene/graph/node-types.ts';
import { camera } from '../../../scene/graph/nodes.ts';
import type { Stance } from '../../../world/building.ts';
import { BODY } from '../../../world/walking/body.ts';
import { START_CAMERA } from '../../../world/walking/recording.ts';

/** [time, x, z, heading, pitch] per keyframe. The tour passes the sculptures, circles the salon, and returns. */
const KEYFRAMES = [
  [0, 2.3, 10.3, 10, 9],
  [4, 2.8, 8, -28, -2],
  [7.5, 3, 5.3, 34, -2],
  [11, 2.5, 2.3, 58, -2],
  [14.5, -1.8, 0.9, 14, 0],
  [17.5, -2.2, -3.1, 0, 0],
  [20.5, -2, -3, 74, 0],
  [24, -2.5, 0.2, 195, 10],
  [27.5, -3.3, 5.6, 265, 14],
  [31, -2, 8.8, 318, 3],
  [36, 2.3, 10.3, 370, 9],
];

export const TOUR_SECONDS = KEYFRAMES[KEYFRAMES.length - 1][0];
export const START_STANCE: Stance = {
  position: [KEYFRAMES[0][1], 0, KEYFRAMES[0][2]],
  heading: KEYFRAMES[0][3],
  pitch: KEYFRAMES[0][4],
};

const KEYFRAME_TIMES = KEYFRAMES.map(([t]) => t);

/** Samples a Catmull-Rom spline through one channel of the keyframes, with zero tangents at both ends. */
function sampleChannel(time: number, channel: number): number {
  const t = wrap(time, TOUR_SECONDS);
  const i = Math.min(findFloorIndex(KEYFRAME_TIMES, t), KEYFRAMES.length - 2);
  const getTangent = (j: number): number =>
    KEYFRAMES[j - 1] && KEYFRAMES[j + 1]
      ? (KEYFRAMES[j + 1][channel] - KEYFRAMES[j - 1][channel]) / (KEYFRAME_TIMES[j + 1] - KEYFRAME_TIMES[j - 1])
      : 0;
  const interval = KEYFRAME_TIMES[i + 1] - KEYFRAME_TIMES[i];
  const u = (t - KEYFRAME_TIMES[i]) / interval;
  const easedDelta = (KEYFRAMES[i + 1][channel] - KEYFRAMES[i][channel]) * u * u * (3 - 2 * u);
  return (
    KEYFRAMES[i][channel] + easedDelta + interval * u * (1 - u) * ((1 - u) * getTangent(i) - u * getTangent(i + 1))
  );
}

/** Creates the camera for images and video. It starts and ends at the walker's start position. */
export function createTourCamera(): SceneNode {
  return camera({
    ...{ name: START_CAMERA, indoors: true, ...FIRST_PERSON_PROJECTION },
    position: (t) => [sampleChannel(t, 1), BODY.eye, sampleChannel(t, 2)],
    rotation: (t) => getFirstPersonRotation({ heading: sampleChannel(t, 3), pitch: sampleChannel(t, 4) }),
  });
}
