import { checkKeys } from '../../base/suggest.ts';
import type { Field } from '../../geometry/sdf/field.ts';
import { createMesher, MESHING_KEYS, type MeshingOptions } from '../../geometry/sdf/polygonize.ts';
import { type Remeshed, remeshed } from '../../scene/graph/geometry.ts';

/** The number of times at which the bounds of an animated field are sampled, to choose one cell size for all frames. */
const BOUNDS_SAMPLE_COUNT = 13;

/**
 * The surface of an animated field, as geometry for a `shape`. The resolution applies to the union of its bounds over
 * `duration` seconds (default: 4), and the grid is fixed, so that static parts do not shimmer.
 */
export function isosurface(field: Field, options: MeshingOptions & { readonly duration?: number } = {}): Remeshed {
  checkKeys(options, new Set([...MESHING_KEYS, 'duration']), 'isosurface');
  const { duration = 4 } = options;
  const count = duration > 0 ? BOUNDS_SAMPLE_COUNT : 1;
  const times = Array.from({ length: count }, (_, i) => (duration * i) / (BOUNDS_SAMPLE_COUNT - 1));
  return remeshed(createMesher(field, times, options));
}
