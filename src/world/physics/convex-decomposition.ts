import { ColliderDesc, type Compound, type ConvexPolyhedron, Shape } from '@dimforge/rapier3d-compat';
import { triangleMesh } from '../../geometry/mesh/create-mesh.ts';
import { toWatertightTriangles } from '../../geometry/mesh/mass-properties.ts';
import { getUsedPositions, labelComponents, volumeOf } from '../../geometry/mesh/measure.ts';
import { faceCountOf, type Mesh } from '../../geometry/mesh/mesh.ts';
import { isWatertight } from '../../geometry/mesh/repair.ts';
import { splitMesh } from '../../geometry/mesh/split.ts';
import { flipped } from '../../geometry/mesh/transform.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { weldSeams } from '../../geometry/mesh/weld.ts';

/** A component that fills this fraction of its convex hull counts as convex. */
const MIN_CONVEXITY = 0.995;
/** A mesh with more components than this is decomposed as a whole. */
const MAX_COMPONENTS = 64;

/** Options of `convexPartsOf`. */
export interface ConvexOptions {
  /** Voxels along the longest side of a concave component. Cavities smaller than a voxel are filled. Default: 40. */
  readonly resolution?: number;
}

function toMesh(shape: Shape): Mesh {
  const { vertices, indices } = shape as ConvexPolyhedron;
  return triangleMesh(vertices, indices ?? undefined);
}

function computeHullVolume(mesh: Mesh): number {
  const raw = ColliderDesc.convexHull(getUsedPositions(mesh))?.shape.intoRaw();
  return raw ? volumeOf(toMesh(Shape.fromRawShape(raw))) : 0;
}

function splitComponents(mesh: Mesh): Mesh[] {
  const { cornerVertices } = mesh;
  const { labels } = labelComponents(mesh);
  const faceComponents = new Int32Array(faceCountOf(mesh)).map((_, face) => labels[cornerVertices[3 * face]]);
  const used = [...new Set(faceComponents)];
  if (used.length > MAX_COMPONENTS) return [mesh];
  const componentIndices = faceComponents.map((label) => used.indexOf(label));
  return splitMesh(mesh, componentIndices, new Int32Array(0)) ?? [mesh];
}

/** The connected components of a solid, oriented outward. Cavities and two-sided sheets are omitted. */
function getSolidComponents({ positions, cornerVertices }: Mesh): Mesh[] {
  const weldedMesh = weldSeams(triangleMesh(positions, cornerVertices)).mesh;
  return splitComponents(volumeOf(weldedMesh) < 0 ? flipped(weldedMesh) : weldedMesh).filter(
    (component) => volumeOf(component) > 0,
  );
}

/** The components of a mesh, if it is closed and all are convex. A room or a hollow box has none. */
export function getConvexComponents(mesh: Mesh): Mesh[] | undefined {
  const triangles = triangulated(mesh);
  if (!isWatertight(triangles) || !(volumeOf(triangles) > 0)) return undefined;
  const components = getSolidComponents(triangles);
  const hullVolume = components.reduce((sum, component) => sum + computeHullVolume(component), 0);
  return volumeOf(triangles) >= MIN_CONVEXITY * hullVolume ? components : undefined;
}

/** Approximate convex decomposition of a solid. Convex components are kept, and V-HACD decomposes the others. */
export function convexPartsOf(mesh: Mesh, { resolution = 40 }: ConvexOptions = {}): Mesh[] {
  return getSolidComponents(toWatertightTriangles(mesh)).flatMap((component) => {
    const { positions, cornerVertices } = component;
    const isConvex = volumeOf(component) >= MIN_CONVEXITY * computeHullVolume(component);
    const decomposition =
      !isConvex && ColliderDesc.convexDecomposition(positions, cornerVertices, { resolution, concavity: 0.003 });
    return decomposition ? (decomposition.shape as Compound).shapes.map(toMesh) : [component];
  });
}
