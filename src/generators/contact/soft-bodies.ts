import { checkPositive } from '../../base/checks.ts';
import { checkKeys } from '../../base/suggest.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { boundsOfField, createEmptyFieldError } from '../../geometry/sdf/bounds.ts';
import { CompiledField } from '../../geometry/sdf/compile.ts';
import type { Field } from '../../geometry/sdf/field.ts';
import { checkResolution } from '../../geometry/sdf/polygonize.ts';
import { type Bounds, getMaxExtent, isEmptyBounds } from '../../math/aabb.ts';
import { ContactDeformer } from './deformer.ts';

/** Options of `softBodies`. */
export interface ContactOptions {
  /** Rigid fields that deform the bodies, such as a floor. */
  readonly rigid?: readonly Field[];
  /** Cells along the longest side of the largest body. Default: 32. */
  readonly resolution?: number;
  /** The width of the propagation region, as a fraction of each body's longest side. Default: 0.7. */
  readonly spread?: number;
}

export const DEFAULT_SPREAD = 0.7;

const CONTACT_KEYS = new Set(['rigid', 'resolution', 'spread']);

/**
 * Implicit soft bodies that do not blend: where they overlap they meet in one contact surface, and they bulge around it
 * to preserve their volume. Returns a function from time to mesh for each body.
 */
export function softBodies(bodies: readonly Field[], options: ContactOptions = {}): ((t: number) => Mesh)[] {
  checkKeys(options, CONTACT_KEYS, 'softBodies');
  const { rigid = [], resolution = 32, spread = DEFAULT_SPREAD } = options;
  checkResolution(resolution);
  checkPositive(spread, 'the spread');
  const participants = [...bodies, ...rigid].map((field, i) => ({
    field: new CompiledField(field),
    rigid: i >= bodies.length,
  }));
  const computeBounds = (i: number, t: number): Bounds => boundsOfField(bodies[i], t, participants[i].field);
  const initialBounds = bodies.map((_, i) => computeBounds(i, 0));
  if (initialBounds.some(isEmptyBounds))
    throw createEmptyFieldError(bodies[initialBounds.findIndex(isEmptyBounds)], 0, 0);
  const cellSize = Math.max(...initialBounds.map(getMaxExtent)) / resolution;
  return bodies.map((_, i) => {
    const deformer = new ContactDeformer(participants[i].field);
    const others = participants.toSpliced(i, 1);
    return (t) => {
      for (const { field } of participants) field.seek(t);
      const bounds = computeBounds(i, t);
      return (
        deformer.computeDeformedMesh(bounds, others, [0, 0, 0], spread * getMaxExtent(initialBounds[i]), cellSize) ??
        deformer.computeRestMesh(bounds, cellSize)
      );
    };
  });
}
