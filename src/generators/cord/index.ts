import { isInputError } from '../../base/errors.ts';
import { memoizeLast } from '../../base/memo.ts';
import { checkTriangleCount } from '../../geometry/mesh/create-mesh.ts';
import { faceCountOf } from '../../geometry/mesh/mesh.ts';
import { NormalSolver } from '../../geometry/mesh/normals.ts';
import { type Curve, spline } from '../../math/curve.ts';
import { type Animated, getLastKeyTime, isAnimated, sampler } from '../../math/keyframes.ts';
import type { Random } from '../../math/random.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { deforming } from '../../scene/graph/geometry.ts';
import type { Scene, SceneNode } from '../../scene/graph/node-types.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { sceneInput } from '../../scene/params/inputs.ts';
import { animated, choice, color, curve, integer, number, optional, type Param } from '../../scene/params/params.ts';
import { compile } from '../../scene/runtime/clip.ts';
import { listVisibleParts } from '../../scene/runtime/snapshot.ts';
import { unigrafix } from '../unigrafix/index.ts';
import { createCordTemplate, STYLES, writeCordPositions } from './cord-mesh.ts';
import { DEFAULT_CORD } from './default-scene.ts';
import { computeCumulativeLengths, growCord } from './grow.ts';
import { Obstacles } from './obstacles.ts';

export type { Bvh } from '../../geometry/spatial/bvh.ts';
export { type CordOptions, growCord, rateOf } from './grow.ts';
export { Obstacles } from './obstacles.ts';
export type { EdgeContact, SegmentQuery } from './segment-query.ts';

/** The control points of a spline, or a function from time to any curve. */
type Guide = Animated<readonly Vec3[]> | ((t: number) => Curve);

/**
 * The obstacles as a function of time. Static ones get one BVH, and animated ones one per frame, shared by all cords.
 */
function createObstacleSampler(source: Scene | undefined): (t: number) => Obstacles | undefined {
  if (!source) return () => undefined;
  const clip = compile(source);
  const getObstacles = memoizeLast((t) => {
    const parts = listVisibleParts(clip.layout, clip.seek(t)).filter(({ mesh }) => faceCountOf(mesh) > 0);
    return parts.length > 0 ? new Obstacles(parts) : undefined;
  });
  return (t) => getObstacles(source.duration ? t : 0);
}

function toCurve(guide: readonly Vec3[] | Curve): Curve {
  try {
    return 'pointAt' in guide ? guide : spline(guide);
  } catch (error) {
    throw isInputError(error) ? error.within({ item: 'parameter guide' }) : error;
  }
}

/** The guide of an additional cord: a random offset that grows from zero at its start. */
function perturbGuide(guide: Curve, spread: number, random: Random, obstacles: Obstacles | undefined): Curve {
  const createOffset = (): Vec3 => vec3.scale([random() - 0.5, random() - 0.5, random() - 0.5], 2 * spread);
  const startOffset = createOffset();
  const requestedOffset = createOffset();
  const endPoint = guide.pointAt(1);
  // A random offset must not move the end into an obstacle, which would be an input error.
  const endOffset = obstacles
    ? vec3.subtract(obstacles.pushedOut(vec3.add(endPoint, requestedOffset), 1e-3 * guide.length), endPoint)
    : requestedOffset;
  return {
    ...guide,
    pointAt: (u) => vec3.add(guide.pointAt(u), vec3.scale(vec3.lerp(startOffset, endOffset, u), Math.sqrt(u))),
  };
}

/** Generates a rope, wire or ribbon that follows a guide curve and wraps around obstacles. */
export const cord = defineGenerator({
  summary: 'A rope, wire or ribbon that follows a guide curve and wraps around obstacles.',
  params: {
    guide: optional(
      animated(
        curve({
          default: DEFAULT_CORD.guide,
          doc: 'The guide curve. Without one, a rope is wound around a post and a bar.',
        }),
      ) as Param<Guide>,
    ),
    obstacles: optional(sceneInput({ default: DEFAULT_CORD.obstacles, doc: 'The obstacles, which may be animated.' })),
    stiffness: optional(
      animated(
        number({ default: 0, min: 0, max: 1, doc: 'From 0, a taut string, to 1, the guide itself. Default: 0.' }),
      ),
    ),
    length: optional(
      animated(
        number({
          default: 5,
          min: 0,
          doc: 'The cord is truncated or extended to this. Default: it ends at the end of the guide.',
        }),
      ),
    ),
    elasticity: optional(
      animated(
        number({
          default: 0,
          min: 0,
          max: 1,
          doc: 'How far the cord stretches from its length toward the end of the guide. Default: 0.',
        }),
      ),
    ),
    style: optional(
      choice(STYLES, { doc: 'Default: a ribbon if it has a width, else a rope if there is no guide, else a tube.' }),
    ),
    thickness: optional(animated(number({ default: 0.05, min: 0, step: 0.005, doc: 'The diameter. Default: 0.05.' }))),
    width: optional(animated(number({ default: 0.3, min: 0, step: 0.01, doc: "A ribbon's width. Default: 0.3." }))),
    twist: animated(number({ default: 0, unit: 'degrees', doc: 'The twist from end to end.' })),
    color: animated(color({ default: '#e8a33d', doc: 'The colour of the cord.' })),
    count: integer({ default: 1, min: 1, max: 2000, doc: 'The number of cords.' }),
    spread: animated(
      number({ default: 0.3, min: 0, step: 0.01, doc: 'The random offset of additional cords from the guide.' }),
    ),
    steps: integer({ evolves: false, default: 400, min: 8, max: 20000, doc: 'Steps along the guide.' }),
    segments: integer({ evolves: false, default: 320, min: 2, max: 20000, doc: 'Faces along each cord.' }),
  },
  async build(params, { duration: requestedDuration, random }) {
    const defaults = params.guide ? undefined : DEFAULT_CORD;
    const values = {
      guide: (params.guide ?? DEFAULT_CORD.guide) as Animated<readonly Vec3[] | Curve>,
      stiffness: params.stiffness ?? defaults?.stiffness ?? 0,
      length: params.length ?? defaults?.length,
      elasticity: params.elasticity ?? (params.length === undefined ? defaults?.elasticity : 0) ?? 0,
      thickness: params.thickness ?? defaults?.thickness ?? 0.05,
      width: params.width ?? 0.3,
      twist: params.twist,
      spread: params.spread,
    };
    const { count, steps, segments } = params;
    const style = params.style ?? (params.width !== undefined ? 'ribbon' : defaults ? 'rope' : 'tube');
    const solids = params.obstacles ?? (defaults && (await unigrafix({ file: defaults.obstacles })));
    const getObstacles = createObstacleSampler(solids);
    const evaluate = <T>(value: Animated<T>, t: number): T => sampler(value)(t);
    const computeCenterLine = (index: number, t: number): Vec3[] => {
      const guide = toCurve(evaluate(values.guide, t));
      return growCord(
        index === 0 ? guide : perturbGuide(guide, evaluate(values.spread, t), random.for(index), getObstacles(t)),
        {
          stiffness: evaluate(values.stiffness, t),
          length: evaluate(values.length, t),
          elasticity: evaluate(values.elasticity, t),
          radius: evaluate(values.thickness, t) / 2,
          obstacles: getObstacles(t),
          steps,
        },
      );
    };
    const hasAnimation = Object.values(values).some(isAnimated) || Boolean(solids?.duration);
    const duration = Math.max(
      getLastKeyTime([...Object.values(values), params.color], requestedDuration),
      solids?.duration ?? 0,
    );
    checkTriangleCount(24 * segments * count);
    const template = createCordTemplate(style, segments);
    const solver = new NormalSolver(template);
    const cords = Array.from({ length: count }, (_, index): SceneNode => {
      const writePositions = (positions: Float32Array, t: number): void => {
        const section = {
          style,
          thickness: evaluate(values.thickness, t),
          width: evaluate(values.width, t),
          twist: evaluate(values.twist, t),
        };
        writeCordPositions(positions, computeCenterLine(index, t), section, getObstacles(t));
      };
      const mesh = {
        ...template,
        positions: template.positions.slice(),
        normals: { ...template.normals, values: template.normals.values.slice() },
      };
      writePositions(mesh.positions, duration);
      solver.solve(mesh, mesh.normals);
      const props = {
        name: count > 1 ? `cord-${index + 1}` : 'cord',
        color: params.color,
        roughness: style === 'rope' ? 0.85 : 0.4,
      };
      return shape(hasAnimation ? deforming(mesh, writePositions) : mesh, props);
    });
    const report = { length: computeCumulativeLengths(computeCenterLine(0, duration)).at(-1) as number, cords: count };
    return scene({ duration, report }, [solids, ...cords]);
  },
});

export default cord;
