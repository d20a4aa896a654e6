import { z } from 'zod';
import { InputError, isInputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { readSvg } from '../../formats/svg/read.ts';
import { buildRegions, computeSignedArea, type Ring } from '../../geometry/polygon/outline.ts';
import { createEmptyBounds, getCenter, includePoints } from '../../math/aabb.ts';
import { type Cubic, evaluateCubic, interpolateCubics } from '../../math/bezier.ts';
import { isKeyframes, sampler } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { fileInput } from '../../scene/params/inputs.ts';
import { animated, color, number, optional, record, structured, type ValuesOf } from '../../scene/params/params.ts';
import { createLobedRing, type PlanePoint, toWorld } from './plane.ts';

const MAX_POINTS = 2000;
const SAMPLES_PER_CUBIC = 16;
/** Two segments of a drawing form a corner if their tangents differ by more than about 10 degrees. */
const SMOOTH_COSINE = 0.985;

const POINTS = z
  .array(
    z.union(
      [z.tuple([z.number(), z.number()]), z.tuple([z.number(), z.number(), z.number()])],
      'Give [x, y] or [x, y, lift]',
    ),
  )
  .min(3, 'Give at least 3 points')
  .max(MAX_POINTS, `Give ${MAX_POINTS} points at most`);

const FIELDS = {
  height: animated(number({ default: 0, step: 0.01, doc: 'The y of the contour plane.' })),
  scale: animated(number({ default: 1, min: 0.001, step: 0.01, doc: 'The scale within the plane.' })),
  points: animated(
    structured<readonly PlanePoint[]>(POINTS, {
      default: createLobedRing(0),
      doc: 'The points that the contour interpolates. A third number offsets one from the plane.',
    }),
  ),
  corners: structured<readonly number[] | 'all'>(
    z.union([z.array(z.int().min(0)), z.literal('all')], 'Give a list of indices, or "all"'),
    {
      default: [],
      doc: 'The zero-based indices of the points that stay sharp, or "all".',
    },
  ),
  svg: optional(fileInput({ default: '', accept: ['.svg'], doc: 'A drawing whose outline replaces the points.' })),
  color: optional(color({ default: '#2b6cb0', doc: 'The surface colour at this contour.' })),
};

export const contourParam = record(FIELDS);
export type ContourValues = ValuesOf<typeof FIELDS>;

/** A closed chain of cubics that runs anticlockwise, seen from above. */
export interface Contour {
  /**
   * The rest shape, used for correspondence with its neighbours: in its own plane, unscaled, and averaged over its
   * keys.
   */
  readonly rest: readonly Cubic[];
  /** Per cubic, whether it starts at a corner. */
  readonly corners: readonly boolean[];
  getCubics(t: number): Cubic[];
}

type PlanarContour = Omit<Contour, 'getCubics'> & { getPlanarCubics(t: number): readonly Cubic[] };

function sampleRing(cubics: readonly Cubic[]): Ring {
  return cubics
    .flatMap((cubic) =>
      Array.from({ length: SAMPLES_PER_CUBIC }, (_, i) => evaluateCubic(cubic, i / SAMPLES_PER_CUBIC)),
    )
    .map(([x, y]) => [x, y]);
}

function mapCubics(cubics: readonly Cubic[], transform: (point: Vec3) => Vec3): Cubic[] {
  return cubics.map(([a, b, c, d]) => [transform(a), transform(b), transform(c), transform(d)]);
}

/** The largest outline of a drawing, centred, and two units wide or high. */
function createSvgContour(file: InputFile, notice: (text: string) => void): PlanarContour {
  const outlines = readSvg(file)
    .flatMap(({ subpaths }) => subpaths)
    .filter(({ isClosed }) => isClosed)
    .map(({ cubics }) => ({ cubics, area: computeSignedArea(sampleRing(cubics)) }))
    .sort((a, b) => Math.abs(b.area) - Math.abs(a.area));
  const location = { file: file.path };
  if (!outlines[0]?.area)
    throw new InputError('the drawing has no closed outline', {
      at: location,
      hint: 'Close a path, and convert text to paths.',
    });
  if (outlines[0].cubics.length > MAX_POINTS)
    throw new InputError(`the outline has more than ${MAX_POINTS} points`, {
      at: location,
      hint: 'Simplify the path.',
    });
  if (outlines.length > 1) notice(`${file.path} has ${outlines.length} outlines, and the largest is used`);
  const [{ cubics, area }] = outlines;
  const bounds = includePoints(
    createEmptyBounds(),
    sampleRing(cubics).flatMap(([x, y]) => [x, y, 0]),
  );
  const factor = 2 / Math.max(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]);
  const oriented = area > 0 ? cubics : cubics.map(([a, b, c, d]): Cubic => [d, c, b, a]).reverse();
  const rest = mapCubics(oriented, (point) => vec3.scale(vec3.subtract(point, getCenter(bounds)), factor));
  const getStartTangent = ([start, ...others]: readonly Vec3[]): Vec3 =>
    vec3.normalize(
      others.map((point) => vec3.subtract(point, start)).find((direction) => vec3.length(direction) > 1e-6) ?? [
        0, 0, 0,
      ],
    );
  const corners = rest.map(
    (cubic, i) =>
      -vec3.dot(getStartTangent(cubic), getStartTangent((rest.at(i - 1) as Cubic).toReversed())) < SMOOTH_COSINE,
  );
  return { rest, corners, getPlanarCubics: () => rest };
}

function createSplineContour({ points, corners: cornerIndices }: ContourValues): PlanarContour {
  const toVec3s = (list: readonly PlanePoint[]): Vec3[] => list.map(([x, y, lift = 0]) => [x, y, lift]);
  const keys = isKeyframes(points) ? points.keys.map((key) => ({ ...key, value: toVec3s(key.value) })) : undefined;
  const getPoints = keys ? sampler({ keys }) : (t: number): Vec3[] => toVec3s(sampler(points)(t));
  const shapes = keys?.map(({ value }) => value) ?? [getPoints(0)];
  const count = shapes[0].length;
  if (shapes.some((shape) => shape.length !== count))
    throw new InputError('the keys of points have different numbers of points', {
      hint: 'Give every key the same number of points.',
    });
  const invalidCorner = cornerIndices === 'all' ? undefined : cornerIndices.find((index) => index >= count);
  if (invalidCorner !== undefined)
    throw new InputError(`corner ${invalidCorner} is not one of its ${count} points`, {
      hint: 'Point indices start at 0.',
    });
  const mean = shapes[0].map((_, i) => vec3.centroid(shapes.map((shape) => shape[i])));
  // A repeated point, such as the first one at the end, counts once.
  const distinct = [...mean.keys()].filter((i) => vec3.distance(mean[i], mean[(i + 1) % count]) > 0);
  if (distinct.length < 3)
    throw new InputError(`the contour has ${distinct.length} distinct points`, {
      hint: 'Give at least 3 distinct points.',
    });
  const order = computeSignedArea(mean.map(([x, y]) => [x, y])) < 0 ? distinct.reverse() : distinct;
  const corners = order.map(
    (i) => cornerIndices === 'all' || cornerIndices.some((index) => vec3.distance(mean[index], mean[i]) === 0),
  );
  const knotIntervals = order.map((i, k) => Math.sqrt(vec3.distance(mean[i], mean[order[(k + 1) % order.length]])));
  const interpolate = (shape: readonly Vec3[]): Cubic[] =>
    interpolateCubics(
      order.map((i) => shape[i]),
      knotIntervals,
      (k) => corners[k],
    );
  return { rest: interpolate(mean), corners, getPlanarCubics: (t) => interpolate(getPoints(t)) };
}

export function createContour(values: ContourValues, index: number, notice: (text: string) => void): Contour {
  try {
    const { rest, corners, getPlanarCubics } = values.svg
      ? createSvgContour(values.svg, notice)
      : createSplineContour(values);
    // Called only to validate: an outline that crosses itself or has no area bounds no solid.
    buildRegions(sampleRing(rest));
    const getHeight = sampler(values.height);
    const getScale = sampler(values.scale);
    const getCubics = (t: number): Cubic[] => {
      const plane = { height: getHeight(t), scale: getScale(t) };
      return mapCubics(getPlanarCubics(t), (point) => toWorld(point, plane));
    };
    return { rest, corners, getCubics };
  } catch (error) {
    throw isInputError(error) ? error.within({ item: `parameter contours[${index}]` }) : error;
  }
}
