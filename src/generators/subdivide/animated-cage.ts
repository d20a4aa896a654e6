import { isMesh, type Mesh } from '../../geometry/mesh/mesh.ts';
import { type Refiner, refine, type SubdivideOptions, subdivideMesh } from '../../geometry/subdivision/refiner.ts';
import { deforming, type Geometry, remeshed, type VertexFunction } from '../../scene/graph/geometry.ts';
import { createDeformer } from '../../scene/runtime/evaluators.ts';

/**
 * Subdivides any geometry, and returns the refiner of its initial state. A deforming mesh reuses its refined topology.
 */
export function subdivideAnimated(
  geometry: Geometry,
  options: SubdivideOptions,
): { geometry: Geometry; refiner: Refiner } {
  if (isMesh(geometry)) {
    const refiner = refine(geometry, options);
    return { geometry: refiner.mesh, refiner };
  }
  if (geometry.kind === 'remeshed' || geometry.colors) {
    // Animated colours may open and close seams, so they are treated as a new mesh at each time.
    const getCage: (t: number) => Mesh = geometry.kind === 'remeshed' ? geometry.meshAt : createDeformer(geometry);
    return { geometry: remeshed((t) => subdivideMesh(getCage(t), options)), refiner: refine(getCage(0), options) };
  }
  const refiner = refine(geometry.mesh, options);
  const getCage = createDeformer(geometry);
  // The clip requests the normals directly after the positions for the same time.
  const normals = refiner.mesh.normals?.values.slice();
  const positions: VertexFunction = (values, t) => refiner.apply(values, getCage(t).positions, normals);
  return {
    geometry: deforming(refiner.mesh, { positions, normals: normals && ((values): void => values.set(normals)) }),
    refiner,
  };
}
