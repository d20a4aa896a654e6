import { InputError } from '../../base/errors.ts';
import { Ground } from '../../geometry/spatial/ground.ts';
import { rotateVector } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createLegShape, DEFAULT_LEG_LENGTH } from '../../rig/leg-shape.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput, shapeInput } from '../../scene/params/inputs.ts';
import { choice, color, curve, integer, number, optional, withDefaultFiles } from '../../scene/params/params.ts';
import { COURSES, createCourseMesh } from './courses.ts';
import { createScaledLeg } from './creature.ts';
import { createCrab } from './figures/crab.ts';
import { createDog } from './figures/dog.ts';
import { checkGround } from './ground-check.ts';
import { findRouteAcross, type Route, rescaleRoute, routeThrough, STRAIGHT_ROUTE } from './route.ts';
import { Stride, SUPPORTS } from './stride.ts';
import { resolveStrideOptions, STYLE_NAMES, STYLES } from './styles.ts';
import { readSplines, writeSplines } from './w-file.ts';
import { DEFAULT_SWEATER_COLOR, walk } from './walk.ts';
import type { Walker } from './walker.ts';

const DEFAULT_STEP_COUNT = 4;
const DEFAULT_MAX_CROSSING_METERS = 8;

const STYLE_FILES = Object.fromEntries(
  STYLE_NAMES.map((name) => [name, { name: `${name}.w`, text: writeSplines(STYLES[name].splines) }]),
);
const splinesParam = optional(
  fileInput({
    default: STYLE_FILES.walk,
    accept: ['.w'],
    doc: 'Five joint-angle splines that replace those of the style.',
  }),
);

function roundForReport(value: number): number {
  return Number(value.toFixed(4)) + 0;
}

/** Returns the route and its step count. A closed route is rescaled to a whole number of gait cycles. */
function fitRouteToStride(route: Route, stride: Stride): { route: Route; steps: number } {
  const { stepLength, period, leg } = stride;
  if (stepLength < 0.02 * leg.thigh) {
    throw new InputError(
      `the splines have a step length of ${roundForReport(stepLength)} m, so they cannot follow a path`,
      {
        hint: 'Start the back leg at a greater angle than the front leg, or omit --path, --course and --ground.',
      },
    );
  }
  if (!route.closed) return { route, steps: route.effort / stepLength };
  const steps = period * Math.ceil(route.effort / stepLength / period);
  return { route: rescaleRoute(route, steps * stepLength), steps };
}

/** The time-dependent fields of the report: step, foot contacts, ankle positions and heading. */
function createFrameReport(walker: Walker, steps: number, inPlace: boolean): JsonRecord {
  const { feet, yawRotation } = walker.getPose(steps);
  const travel: Vec3 = [0, 0, inPlace ? steps * walker.stride.stepLength : 0];
  return {
    step: roundForReport(steps),
    planted: feet.map(({ isPlanted }) => isPlanted),
    ankles: feet.map(({ ankle }) => vec3.subtract(ankle, travel).map(roundForReport)),
    forward: rotateVector(yawRotation, [0, 0, 1]).map(roundForReport),
  };
}

/** Walk cycles from five joint-angle splines, after D. Garcia's SPAM in "Procedural Modeling" (1994). */
export const gait = defineGenerator({
  summary: 'A person, a dog or a crab that walks on any ground without foot sliding.',
  params: {
    style: choice(STYLE_NAMES, { doc: 'Preset joint splines, step time and upper-body motion.' }),
    splines: withDefaultFiles(splinesParam, 'style', STYLE_FILES),
    support: optional(
      choice(SUPPORTS, { doc: 'How the hip height is determined. Default: periodic, or inertia for a run.' }),
    ),
    legs: integer({ default: 2, min: 2, max: 6, step: 2, doc: '2 for a person, 4 for a dog, or 6 for a crab.' }),
    legLength: number({
      default: DEFAULT_LEG_LENGTH,
      min: 0.4,
      max: 1.4,
      unit: 'm',
      doc: 'Distance from the hip to the ankle of the person.',
    }),
    stepTime: optional(
      number({
        default: 0.5,
        min: 0.1,
        max: 5,
        unit: 's',
        doc: 'Duration of one step. Default: that of the style, scaled for the leg length.',
      }),
    ),
    cushion: number({
      default: 0.12,
      min: 0.01,
      max: 1,
      unit: 's',
      doc: 'Time over which the knees absorb a landing.',
    }),
    course: choice(COURSES, { doc: 'Built-in ground.' }),
    ground: optional(shapeInput({ default: 'terrain', doc: 'Ground mesh that replaces the course.' })),
    path: optional(
      curve({
        default: [
          [0, 0, -1.5],
          [0.5, 0, 0],
          [0, 0, 1.5],
        ],
        doc: 'Control points of the path. Repeat the first point to close it. Default: a straight line.',
      }),
    ),
    motion: choice(['root', 'in-place'], { doc: 'Root motion, or a cycle with the root joint fixed at the origin.' }),
    steps: optional(
      integer({
        default: DEFAULT_STEP_COUNT,
        min: 1,
        max: 1000,
        doc: 'Step count. Default: the whole path, one cycle for in-place motion, or else 4.',
      }),
    ),
    color: optional(color({ default: DEFAULT_SWEATER_COLOR, doc: 'Colour of the sweater, coat or shell.' })),
  },
  build(params, { duration: requestedDuration, notice }) {
    const { legs, course, path } = params;
    if (legs % 2)
      throw new InputError(`${legs} is not a supported leg count`, {
        at: { item: 'parameter legs' },
        hint: 'Pass 2, 4 or 6.',
      });
    const style = STYLES[params.style];
    const inPlace = params.motion === 'in-place';
    const splines = params.splines ? readSplines(params.splines, notice) : style.splines;
    const creature =
      legs === 2 ? undefined : legs === 4 ? createDog((params.support ?? style.support) === 'inertia') : createCrab();
    const stride = new Stride(
      splines,
      resolveStrideOptions(
        style,
        creature ? createScaledLeg(creature.scale) : createLegShape(params.legLength),
        params,
      ),
    );
    const { stepSeconds, stepLength, period } = stride;

    const groundMesh = params.ground ?? (course === 'flat' ? undefined : createCourseMesh(course));
    const ground = groundMesh && new Ground(groundMesh);
    if (inPlace && (ground || path)) {
      throw new InputError('in-place motion cannot be combined with a path or a ground', {
        at: { item: 'parameter motion' },
        hint: 'Use --motion root, or omit --path, --course and --ground.',
      });
    }
    const requestedSteps = requestedDuration === undefined ? params.steps : requestedDuration / stepSeconds;
    const maxCrossingLength = Math.max(DEFAULT_MAX_CROSSING_METERS, (requestedSteps ?? 0) * stepLength);
    const pathRoute = path ? routeThrough(path, ground) : ground && findRouteAcross(ground, maxCrossingLength);
    const { route, steps: routeSteps } = pathRoute
      ? fitRouteToStride(pathRoute, stride)
      : { route: STRAIGHT_ROUTE, steps: period * Math.ceil((inPlace ? 1 : DEFAULT_STEP_COUNT) / period) };
    const steps = requestedSteps ?? routeSteps;
    if (pathRoute && !route.closed && steps > routeSteps + 0.5)
      notice(
        `The path ends after ${(routeSteps * stepSeconds).toFixed(1)} s, and the walker continues in a straight line.`,
      );
    if (route.leavesGround) notice('The path leaves the ground. The walker keeps its last height over that section.');
    if (route.obstacle) {
      const obstacleLocation = route.obstacle.map((value) => value.toFixed(2)).join(', ');
      notice(`The path meets a wall or a cliff at (${obstacleLocation}). Pass a --path that avoids it.`);
    }

    // Lateral sway would change the joint angles of a .w file, which are reproduced exactly.
    const carriage = params.splines ? { ...style.carriage, sway: 0 } : style.carriage;
    const { node, walker } = walk(stride, { route, creature, carriage, inPlace, color: params.color });
    const groundCheck = checkGround(stride).map(({ part, start, end, depth }) => ({
      part,
      from: roundForReport(start * stepSeconds),
      to: roundForReport(end * stepSeconds),
      depth: roundForReport(depth),
    }));
    for (const { part, from, to, depth } of groundCheck.slice(0, 4))
      notice(
        `The ${part} penetrates a flat floor by ${Math.round(1000 * depth)} mm from ${from.toFixed(2)} to ${to.toFixed(2)} s.`,
      );
    const staticReport = {
      stepLength: roundForReport(stepLength),
      speed: roundForReport(stepLength / stepSeconds),
      stepTime: stepSeconds,
      cycleTime: roundForReport(period * stepSeconds),
      leaps: stride.leaps,
      groundCheck,
    };
    const cycleCount = steps / (inPlace ? period : routeSteps);
    return scene(
      {
        duration: requestedDuration ?? steps * stepSeconds,
        loops: (inPlace || route.closed) && Math.abs(cycleCount - Math.round(cycleCount)) < 1e-9,
        report: (t) => ({ ...staticReport, ...createFrameReport(walker, t / stepSeconds, inPlace) }),
        outputs: { '.w': () => writeSplines(splines) },
      },
      [node, groundMesh && shape(groundMesh, { name: 'ground' })],
    );
  },
});
