import { checkPositive } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { lazy, memoizeLast } from '../../base/memo.ts';
import { checkKeys } from '../../base/suggest.ts';
import {
  type Bounds,
  computePointBounds,
  createCenteredBounds,
  createEmptyBounds,
  createInfiniteBounds,
  getMaxExtent,
  isEmptyBounds,
  padBounds,
  sampleCellCenters,
  unionBounds,
} from '../../math/aabb.ts';
import { type Animated, isAnimated, sampler, type TimeFunction } from '../../math/keyframes.ts';
import { clamp, roundToSignificant } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createMesh } from '../mesh/create-mesh.ts';
import { isMesh, type Mesh } from '../mesh/mesh.ts';
import { MeshDistance } from '../spatial/mesh-distance.ts';
import { Field } from './field.ts';
import { emitLeaf, polyline } from './primitives.ts';
import { createUniforms, HUGE, type PointFunction } from './program.ts';

// Fields whose values come from outside the compiled code: meshes and user functions.

function createHostField(
  isTimeVarying: boolean,
  createState: TimeFunction<{ distance: PointFunction; bounds: Bounds }>,
): Field {
  const getState = isTimeVarying ? memoizeLast(createState) : lazy(() => createState(0));
  return new Field({
    emit: (program) => emitLeaf(`v=${program.bindHostFunction((t) => getState(t).distance)}(x,y,z);`),
    computeBounds: (t, level) => padBounds(getState(t).bounds, level),
  });
}

/**
 * The signed distance field of a mesh. Holes are capped, overlapping components are united, and flipped faces are
 * tolerated.
 */
export function fromMesh(mesh: Mesh | TimeFunction<Mesh>): Field {
  return createHostField(typeof mesh === 'function', (t) => {
    const currentMesh = typeof mesh === 'function' ? mesh(t) : mesh;
    if (!isMesh(currentMesh))
      throw new InputError(`${formatValue(currentMesh)} is not a mesh`, { hint: 'toMesh makes one from a scene.' });
    const query = new MeshDistance(currentMesh, { capHoles: true });
    // A point on a face that lies inside another component must stay negative.
    const distance: PointFunction = (x, y, z) =>
      query.computeSignedDistance(x, y, z) || (query.contains(x, y, z) ? -1 / HUGE : 0);
    return { distance, bounds: query.bounds };
  });
}

/** The distance from a filled polygon in space, which may be concave: a skeleton. */
export function polygon(positions: readonly Animated<Vec3>[]): Field {
  if (positions.length < 3) return polyline(positions);
  const samplers = positions.map((position) => sampler(position));
  const face = createHostField(positions.some(isAnimated), (t) => {
    const points = samplers.map((getPosition) => getPosition(t));
    const bounds = computePointBounds(points.flat());
    if (new Set(points.map(String)).size < 3) return { distance: () => HUGE, bounds };
    const query = new MeshDistance(createMesh({ points, faces: [points.map((_, i) => i)] }));
    return { distance: (x, y, z) => query.computeDistance(x, y, z), bounds };
  });
  // If the polygon is degenerate, only its boundary remains.
  return face.union(polyline([...positions, positions[0]]));
}

/** Options of `fromFunction`. */
export interface FunctionOptions {
  /** An AABB that encloses the solid. Default: it is searched for, up to 1,024 units from the origin. */
  readonly bounds?: { readonly min: Vec3; readonly max: Vec3 };
  /**
   * The Lipschitz bound: the maximum change of the value per unit, 1 for a distance. It lets empty space be skipped.
   */
  readonly slope?: number;
}

const FUNCTION_KEYS = new Set(['bounds', 'slope']);
const SEARCH_STEPS = 21;
const MIN_SEARCH_EXTENT = 2 ** -6;
const MAX_SEARCH_EXTENT = 2 ** 10;

/**
 * Samples for points below `level` in cubes of doubling size around the origin, and then refines the resulting AABB.
 */
function searchBounds(evaluate: PointFunction, level: number): Bounds {
  const computeInsideBounds = (region: Bounds, steps: number): Bounds => {
    const lattice = sampleCellCenters(region, steps);
    const insidePoints: number[] = [];
    for (let i = 0; i < lattice.length; i += 3)
      if (evaluate(lattice[i], lattice[i + 1], lattice[i + 2]) < level)
        insidePoints.push(...vec3.fromArray(lattice, i / 3));
    return computePointBounds(insidePoints);
  };
  let sampledBounds = createEmptyBounds();
  let box = createEmptyBounds();
  for (let halfExtent = MIN_SEARCH_EXTENT; halfExtent <= MAX_SEARCH_EXTENT; halfExtent *= 2) {
    const insideBounds = computeInsideBounds(createCenteredBounds([halfExtent, halfExtent, halfExtent]), SEARCH_STEPS);
    const isNew = (axis: number): boolean =>
      insideBounds.min[axis] < box.min[axis] || insideBounds.max[axis] > box.max[axis];
    if (isEmptyBounds(insideBounds) || ![0, 1, 2].some(isNew)) continue;
    if ([...insideBounds.min, ...insideBounds.max].some((coordinate) => Math.abs(coordinate) > 0.9 * MAX_SEARCH_EXTENT))
      return createInfiniteBounds();
    sampledBounds = unionBounds([sampledBounds, insideBounds]);
    box = unionBounds([box, padBounds(insideBounds, (3 * halfExtent) / SEARCH_STEPS)]);
  }
  if (isEmptyBounds(box)) return box;
  const steps = 2 * SEARCH_STEPS;
  return padBounds(unionBounds([sampledBounds, computeInsideBounds(box, steps)]), (2 * getMaxExtent(box)) / steps);
}

/** The solid where `evaluate` is negative. */
export function createFunctionField(
  evaluate: (x: number, y: number, z: number, t: number) => number,
  options: FunctionOptions,
): Field {
  checkKeys(options, FUNCTION_KEYS, 'fromFunction');
  const { bounds, slope } = options;
  if (slope !== undefined) checkPositive(slope, "a function's slope");
  const getFunction: TimeFunction<PointFunction> = (t) => (x, y, z) => {
    const value = evaluate(x, y, z, t);
    if (typeof value === 'number' && !Number.isNaN(value)) return clamp(value, -HUGE, HUGE);
    const position = formatValue([x, y, z].map((coordinate) => roundToSignificant(coordinate, 6)));
    throw new InputError(`the field is ${formatValue(value)} at the point ${position}${t ? `, at ${t} s` : ''}`, {
      hint: 'Return a number at every point. Check for 0 / 0, and for the root or logarithm of a negative number.',
    });
  };
  const slopeUniforms = createUniforms('a function', [slope ?? 1], (maxSlope: number) => [maxSlope]);
  return new Field({
    emit(program) {
      const code = emitLeaf(`v=${program.bindHostFunction(getFunction)}(x,y,z);`, program.bind(slopeUniforms)('$0'));
      if (!slope) program.markUnknownSlope();
      return slope ? code : { ...code, range: `lo=-${HUGE};hi=${HUGE};` };
    },
    computeBounds: (t, level) =>
      bounds
        ? padBounds(computePointBounds([...bounds.min, ...bounds.max]), Math.max(0, level))
        : searchBounds(getFunction(t), level),
  });
}
