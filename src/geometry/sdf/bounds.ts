import { formatValue, InputError } from '../../base/errors.ts';
import {
  type Bounds,
  computePointBounds,
  createCenteredBounds,
  createEmptyBounds,
  getMaxExtent,
  includePoints,
  intersectBounds,
  isEmptyBounds,
  padBounds,
  sampleCellCenters,
} from '../../math/aabb.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import { CompiledField } from './compile.ts';
import { type Field, getFieldNode } from './field.ts';

const TIGHTENING_DEPTH = 6;

/** A conservative AABB of the solid, from the expression tree of the field alone. */
export function computeLooseBounds(field: Field, t: number): Bounds {
  const box = getFieldNode(field).computeBounds(t, 0);
  if (getMaxExtent(box) < Infinity) return box;
  throw new InputError('the field is unbounded, so it cannot be meshed', {
    hint: 'Intersect the field with a box, or pass `bounds`.',
  });
}

/** Shrinks an AABB to the octree cells that interval arithmetic cannot exclude. */
function tightenBounds(compiled: CompiledField, box: Bounds): Bounds {
  const tightBounds = createEmptyBounds();
  const { min, max } = tightBounds;
  const sphere = new Float64Array(4);
  function visitNode(depth: number, x: number, y: number, z: number, size: number): void {
    if (x > box.max[0] || y > box.max[1] || z > box.max[2]) return;
    const isCovered =
      x >= min[0] && y >= min[1] && z >= min[2] && x + size <= max[0] && y + size <= max[1] && z + size <= max[2];
    if (isCovered) return;
    const half = size / 2;
    sphere[0] = x + half;
    sphere[1] = y + half;
    sphere[2] = z + half;
    sphere[3] = half * Math.sqrt(3);
    compiled.narrow(sphere, depth);
    if (compiled.range[0] >= 0) return;
    if (depth === TIGHTENING_DEPTH || compiled.range[1] < 0)
      includePoints(tightBounds, [x, y, z, x + size, y + size, z + size]);
    else {
      // Opposite corners come first, so that the bounds soon cover most of the remaining cells.
      for (const child of [0, 7, 1, 6, 2, 5, 3, 4])
        visitNode(depth + 1, x + (child & 1) * half, y + ((child >> 1) & 1) * half, z + (child >> 2) * half, half);
    }
  }
  if (!isEmptyBounds(box)) visitNode(0, ...box.min, getMaxExtent(box));
  return intersectBounds([tightBounds, box]);
}

/** A tight AABB of the solid of a field at time `t`. */
export function boundsOfField(field: Field, t = 0, compiled = new CompiledField(field)): Bounds {
  let box = computeLooseBounds(field, t);
  compiled.seek(t);
  for (let pass = 0, previousExtent = Infinity; pass < 4 && getMaxExtent(box) < 0.6 * previousExtent; pass++) {
    previousExtent = getMaxExtent(box);
    box = tightenBounds(compiled, box);
  }
  return box;
}

const SEARCH_STEPS = 24;

/** The error for a field that produced no surface at `cellSize`, with a diagnosis. */
export function createEmptyFieldError(field: Field, t: number, cellSize: number): InputError {
  const compiled = new CompiledField(field).seek(t);
  const looseBounds = computeLooseBounds(field, t);
  let region = isEmptyBounds(looseBounds) ? createCenteredBounds([1, 1, 1]) : looseBounds;
  let minValue = Infinity;
  let minPoint = vec3.fromArray(region.min, 0);
  for (let pass = 0; pass < 5; pass++) {
    const points = sampleCellCenters(region, SEARCH_STEPS);
    const values = new Float64Array(SEARCH_STEPS ** 3);
    compiled.sample(points, values, values.length, 0);
    values.forEach((value, i) => {
      if (value < minValue) {
        minValue = value;
        minPoint = vec3.fromArray(points, i);
      }
    });
    region = padBounds(computePointBounds(minPoint), (2 * getMaxExtent(region)) / SEARCH_STEPS);
  }
  const roundForMessage = (value: number): number => roundToSignificant(value, 3);
  const location = formatValue(minPoint.map((coordinate) => roundForMessage(Math.round(coordinate * 1e4) / 1e4)));
  const { problem, hint } =
    minValue < 0
      ? {
          problem: `its solid, near ${location}, is thinner than a cell of ${roundForMessage(cellSize)}`,
          hint: 'Raise the resolution, or thicken the solid.',
        }
      : (getFieldNode(field).diagnoseEmpty?.(t, minValue) ?? {
          problem: `its value is nowhere negative: the minimum found is ${roundForMessage(minValue)}, near ${location}`,
          hint: 'The solid is where the value is below 0. Check that no subtraction removes everything, and offset a skeleton to give it volume.',
        });
  return new InputError(`the field is empty, because ${problem}`, { hint });
}
