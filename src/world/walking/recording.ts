import { z } from 'zod';
import { InputError } from '../../base/errors.ts';
import { FIRST_PERSON_PROJECTION, type FirstPersonPose, getFirstPersonRotation } from '../../math/camera.ts';
import { sampler } from '../../math/keyframes.ts';
import { clamp, findFloorIndex, lerp } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import { lasting } from '../../scene/animation/retime.ts';
import type { CameraNode, Scene } from '../../scene/graph/node-types.ts';
import { camera, computeSubtreeStats } from '../../scene/graph/nodes.ts';
import { getLocalTime } from '../../scene/graph/scene.ts';
import type { Stance } from '../building.ts';
import { BODY } from './body.ts';

const NUMBER_SCHEMA = z.number();

export const RECORDING_SCHEMA = z.strictObject({
  indoors: z.boolean().optional(),
  /** Each is the time, the eye's x, y and z, the heading and the pitch. */
  steps: z
    .array(z.tuple([NUMBER_SCHEMA.min(0), NUMBER_SCHEMA, NUMBER_SCHEMA, NUMBER_SCHEMA, NUMBER_SCHEMA, NUMBER_SCHEMA]))
    .min(1)
    .refine(
      (steps) => steps.every(([t], i) => i === 0 || t > steps[i - 1][0]),
      'Expected steps in ascending order of time',
    ),
});

/** A recorded walk, as a preset stores it. */
export type Recording = z.infer<typeof RECORDING_SCHEMA>;

/** The names of the camera that plays a recording and of the one at the start. */
export const WALK_CAMERA = 'walk';
export const START_CAMERA = 'start';
/** A view without an explicit camera prefers these to the scene's other cameras, in this order. */
export const PREFERRED_CAMERAS: readonly string[] = [WALK_CAMERA, START_CAMERA];

/** The minimum interval between recorded steps, in seconds. */
const MIN_STEP_INTERVAL = 0.03;

/** Appends a sample to a recording. Steps at or after its time are dropped, as when playback is rewound. */
export function recordStep({ steps }: Recording, t: number, { eye, heading, pitch }: FirstPersonPose): void {
  const step = [t, ...eye, heading, pitch].map((value) => Number(value.toFixed(3))) as Recording['steps'][number];
  while (steps.length > 0 && steps[steps.length - 1][0] >= step[0]) steps.pop();
  if (steps.length > 1 && steps[steps.length - 1][0] - steps[steps.length - 2][0] < MIN_STEP_INTERVAL) steps.pop();
  steps.push(step);
}

/** Creates a first-person camera at a stance. */
export function standingCamera({ position, heading = 0, pitch = 0 }: Stance, indoors = true): CameraNode {
  const rotation = getFirstPersonRotation({ heading, pitch });
  return camera({
    name: START_CAMERA,
    position: vec3.add(position, [0, BODY.eye, 0]),
    rotation,
    indoors,
    ...FIRST_PERSON_PROJECTION,
  });
}

function createPlaybackCamera({ steps, indoors }: Recording): CameraNode {
  const times = steps.map(([t]) => t);
  const sampleComponent = (t: number, k: number): number => {
    const i = Math.max(0, findFloorIndex(times, t));
    const [from, to = from] = [steps[i], steps[i + 1]];
    return lerp(from[k], to[k], clamp((t - from[0]) / (to[0] - from[0] || 1)));
  };
  return camera({
    name: WALK_CAMERA,
    position: (t) => [sampleComponent(t, 1), sampleComponent(t, 2), sampleComponent(t, 3)],
    rotation: (t) => getFirstPersonRotation({ heading: sampleComponent(t, 4), pitch: sampleComponent(t, 5) }),
    indoors,
    ...FIRST_PERSON_PROJECTION,
  });
}

/** Adds a camera that plays a recorded walk to a scene. The result lasts as long as the walk. */
export function withWalk(source: Scene, recording: Recording): Scene {
  if (recording.steps.length === 0) throw new InputError('the walk has no steps', { hint: 'Record at least one.' });
  const [duration] = recording.steps[recording.steps.length - 1];
  const retimed = { ...lasting(source, duration), loops: false };
  const playbackCamera = createPlaybackCamera(recording);
  // The camera's clock must not loop or clamp with the scene's. An interactive scene's never does, and its nodes must
  // keep the paths that events target.
  const { interactive } = source.extent;
  const children = [...(interactive ? source.children : [source]), playbackCamera];
  const extent = { ...computeSubtreeStats({}, children), endTime: duration, interactive };
  if (interactive) return { ...retimed, children, extent };
  const portals = source.building?.portals?.map((portal) => {
    const sampleOpen = sampler<boolean>(portal.open ?? true);
    return { ...portal, open: (t: number): boolean => sampleOpen(getLocalTime(source, t)) };
  });
  const building = source.building && { ...source.building, portals };
  return { ...retimed, props: { name: source.props.name, time: (t) => t }, children, extent, building };
}
