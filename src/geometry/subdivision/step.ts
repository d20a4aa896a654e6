import type { TopologyLevel } from './topology-level.ts';

/** Fills xyz per vertex of one level from those of another. */
export type RefinementRule = (from: Float32Array, to: Float32Array) => void;

/** One step of a scheme, precomputed for one topology. */
export interface SubdivisionStep {
  readonly child: TopologyLevel;
  readonly apply: RefinementRule;
  /** Puts the vertices of the child on the faces of the parent, without smoothing. A reveal animation starts there. */
  readonly split: RefinementRule;
  /** Per child face, the parent face from which it inherits its material. */
  getParentFaces(): Uint32Array;
  /** For a scheme whose new faces straddle seams: three numbers per corner of the child, from those of the parent. */
  refineCorners?(values: Float32Array): Float32Array;
}
