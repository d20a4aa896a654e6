import { blobs } from './generator.ts';

export { boundsOfField } from '../../geometry/sdf/bounds.ts';
export { type Collider, collider, type Penetration, proxyOf } from '../../geometry/sdf/collider.ts';
export { CompiledField, compileField, type Sampler } from '../../geometry/sdf/compile.ts';
export { Field, intersection, type JoinOptions, union } from '../../geometry/sdf/field.ts';
export { type FunctionOptions, fromMesh, polygon } from '../../geometry/sdf/host-fields.ts';
export {
  FALLOFFS,
  type Falloff,
  type Metaball,
  type MetaballOptions,
  metaballs,
} from '../../geometry/sdf/metaballs.ts';
export { type MeshingOptions, polygonize } from '../../geometry/sdf/polygonize.ts';
export {
  box,
  capsule,
  cone,
  cylinder,
  halfSpace,
  point,
  polyline,
  prism,
  segment,
  sphere,
  torus,
} from '../../geometry/sdf/primitives.ts';
export { fromFunction } from './from-function.ts';
export { blobs } from './generator.ts';
export { isosurface } from './isosurface.ts';

export default blobs;
