import { LIMITS } from '../../base/limits.ts';
import { createSourceText } from '../../base/text.ts';
import { measureSurface } from '../../geometry/mesh/measure.ts';
import type { Field } from '../../geometry/sdf/field.ts';
import { fromMesh, polygon } from '../../geometry/sdf/host-fields.ts';
import { FALLOFFS, metaballs } from '../../geometry/sdf/metaballs.ts';
import { getDraftResolution } from '../../geometry/sdf/polygonize.ts';
import { polyline } from '../../geometry/sdf/primitives.ts';
import type { Color } from '../../math/color.ts';
import { type Animated, isAnimated, isKeyframes, sampler } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { shapeInput } from '../../scene/params/inputs.ts';
import {
  animated,
  choice,
  color,
  integer,
  list,
  number,
  optional,
  type Param,
  point,
  points,
  record,
  text,
  toggle,
} from '../../scene/params/params.ts';
import { fromFunction } from './from-function.ts';
import { isosurface } from './isosurface.ts';
import { LAVA } from './lava.ts';

const DEFAULT_DURATION = 4;

/**
 * The duration up to the last key of `values`, and whether they loop, which they do if each ends at its initial value.
 */
function computeTimeline(
  values: readonly Animated<unknown>[],
  isEndless: boolean,
): { duration: number; loops: boolean } {
  const animatedValues = values.filter(isAnimated);
  const times = animatedValues.flatMap((value) =>
    isKeyframes(value) ? value.keys.map((key) => key.time) : DEFAULT_DURATION,
  );
  const duration = times.reduce((last, time) => Math.max(last, time), isEndless ? DEFAULT_DURATION : 0);
  const isPeriodic = (value: Animated<unknown>): boolean =>
    String(sampler(value)(0)) === String(sampler(value)(duration));
  return { duration, loops: duration > 0 && !isEndless && animatedValues.every(isPeriodic) };
}

function createSkeleton(positions: Animated<readonly Vec3[]>, filled: boolean): Field {
  const getPositions = sampler(positions);
  const vertices = getPositions(0).map((position, i) =>
    isAnimated(positions) ? (t: number): Vec3 => getPositions(t)[i] ?? position : position,
  );
  return filled ? polygon(vertices) : polyline(vertices);
}

type Influence = Record<'radius' | 'weight', Param<Animated<number>>> & {
  color: Param<Animated<Color>, Animated<Color> | undefined>;
};

const createInfluenceParams = (radius: number): Influence => ({
  radius: animated(number({ default: radius, min: 0, step: 0.01, doc: 'The radius of influence.' })),
  weight: animated(number({ default: 1, step: 0.1, doc: 'The density weight. A negative weight makes a dent.' })),
  color: optional(animated(color({ default: '#ff6a3d' }))),
});

/** Generates an implicit surface from animated metaballs and skeletons, or from a formula. */
export const blobs = defineGenerator({
  summary: 'Metaballs and skeletons that merge and split, or the implicit surface of a formula.',
  params: {
    balls: list(record({ center: animated(point({ default: [0, 0, 0] })), ...createInfluenceParams(0.5) }), {
      default: LAVA,
      doc: 'Each has a center, radius, weight and color, and each of those can be keyframed.',
    }),
    skeletons: list(
      record({
        points: animated(
          points({
            default: [
              [-0.5, 0.9, 0],
              [0.5, 0.9, 0],
            ],
            min: 1,
          }),
        ),
        filled: toggle({ default: false, doc: 'Treat the points as a filled polygon instead of a polyline.' }),
        ...createInfluenceParams(0.25),
      }),
      {
        default: [],
        doc: 'Like balls, but around a polyline through `points`, or with `filled` around their polygon.',
      },
    ),
    shape: optional(shapeInput({ default: 'cube', doc: 'A polyhedron or any mesh, as an additional skeleton.' })),
    shapeRadius: animated(
      number({ default: 0.2, min: 0.001, step: 0.01, doc: 'The radius of influence of the shape.' }),
    ),
    formula: optional(
      text({
        default: 'x^4 + y^4 + z^4 - x^2 - y^2 - z^2 + 0.42',
        doc: 'Replaces the metaballs: an expression in x, y, z and t that is negative inside.',
      }),
    ),
    threshold: animated(number({ default: 0.5, min: 0.01, max: 4, step: 0.01, doc: 'The density at the surface.' })),
    falloff: choice(FALLOFFS, { doc: 'The density as a function of distance.' }),
    resolution: integer({
      evolves: false,
      default: 64,
      min: 4,
      max: LIMITS.gridCellsPerSide,
      doc: 'Cells along the longest side.',
    }),
    sharp: toggle({ default: false, doc: 'Keep edges and corners sharp.' }),
    color: color({ default: '#ff6a3d', doc: 'The colour of the parts that have none.' }),
  },
  build(params, context) {
    const { balls, skeletons, shapeRadius, formula, threshold, falloff, sharp } = params;
    const parts = [
      ...balls,
      ...skeletons.map(({ points: positions, filled, ...rest }) => ({
        ...rest,
        skeleton: createSkeleton(positions, filled),
      })),
      ...(params.shape ? [{ skeleton: fromMesh(params.shape), radius: shapeRadius, color: undefined }] : []),
    ];
    const hasColors = formula === undefined && parts.some((part) => part.color);
    const field =
      formula === undefined
        ? metaballs(parts, { threshold, falloff })
        : fromFunction(createSourceText(formula, '--formula'));
    const values = [...[...balls, ...skeletons].flatMap(Object.values), shapeRadius, threshold];
    const { duration, loops } =
      formula === undefined ? computeTimeline(values, false) : computeTimeline([], /\bt\b/.test(formula));
    const isOpenEnded = formula !== undefined || values.some((value) => typeof value === 'function');
    const sceneDuration = duration > 0 && isOpenEnded ? (context.duration ?? duration) : duration;
    const resolution = context.isDraft() ? getDraftResolution(params.resolution) : params.resolution;
    const surface = isosurface(hasColors ? field.color(params.color) : field, {
      resolution,
      sharp,
      duration: sceneDuration,
    });
    return scene(
      {
        duration: sceneDuration,
        loops: loops && sceneDuration === duration,
        report: (t) => measureSurface(surface.meshAt(t)),
      },
      shape(sceneDuration > 0 ? surface : surface.meshAt(0), {
        name: 'blobs',
        color: hasColors ? 'white' : params.color,
        roughness: 0.25,
      }),
    );
  },
});
