import { createEmptyMesh, type Mesh } from '../../geometry/mesh/mesh.ts';
import type { CompiledField, Sampler } from '../../geometry/sdf/compile.ts';
import { createEnclosingGrid, SampledVolume } from '../../geometry/sdf/sampled-volume.ts';
import { MarchingCubes } from '../../geometry/voxel/marching-cubes.ts';
import { type Bounds, getCenter, getDiagonal, isEmptyBounds, padBounds } from '../../math/aabb.ts';
import { growArray, IndexList } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { computeBulge, MAX_BULGE_RATIO, type Neighbor, VolumePreserver } from './volume-preservation.ts';

// The contact deformation of Cani (Gascuel), "An Implicit Formulation for Precise Contact Modeling between Flexible
// Solids" (1993). With fields that are negative inside, body i becomes
//
//   max( f_i - Σ bulge_j(f_j), f_i - f_j for each soft j, -f_j for each rigid j )
//
// In the penetration region two soft bodies therefore both end at f_i = f_j, and a soft one at a rigid one's surface.
// In the propagation region, 0 < f_j < width, the bulge displaces the surface outward.

/** Deforms one soft body against its neighbours, which are evaluated at `offset` from its own space. */
export class ContactDeformer implements Sampler {
  readonly range = new Float64Array(2);
  readonly paint: Sampler['paint'];
  private readonly body: CompiledField;
  private readonly volumePreserver: VolumePreserver;
  private readonly marchingCubes = new MarchingCubes();
  private readonly volume: SampledVolume;
  private neighbors: readonly Neighbor[] = [];
  private offset: Vec3 = [0, 0, 0];
  private width = 0;
  /** Per neighbour, the height of the bulge around it. */
  private heights: number[] = [];
  /** Per octree depth, the neighbours that can affect the surface there. */
  private readonly activeNeighbors: IndexList[] = [new IndexList()];
  private neighborPoints = new Float64Array(4);
  /** Per sample: the value of one neighbour, the sum of the bulges, and the maximum contact term. */
  private neighborValues = new Float64Array(4);
  private bulgeSums = new Float64Array(4);
  private contactValues = new Float64Array(4);

  constructor(body: CompiledField) {
    this.body = body;
    this.paint = body.paint;
    this.volumePreserver = new VolumePreserver(body);
    this.volume = new SampledVolume(this, true);
  }

  /**
   * The deformed surface, or undefined if the body has no contact. `bounds` encloses the undeformed body, and `width`
   * is that of the propagation region.
   */
  computeDeformedMesh(
    bounds: Bounds,
    others: readonly Neighbor[],
    offset: Vec3,
    width: number,
    cellSize: number,
  ): Mesh | undefined {
    if (isEmptyBounds(bounds)) return undefined;
    this.offset = offset;
    this.width = width;
    const sphere = Float64Array.of(
      ...vec3.add(getCenter(bounds), offset),
      getDiagonal(bounds) / 2 + MAX_BULGE_RATIO * width,
    );
    this.neighbors = others.filter(({ field }) => {
      field.narrow(sphere, 0);
      return field.range[0] < 0;
    });
    const heights =
      this.neighbors.length > 0 && this.volumePreserver.computeBulgeHeights(bounds, this.neighbors, offset, width);
    if (!heights) return undefined;
    this.heights = heights;
    this.activeNeighbors[0] = new IndexList(...this.neighbors.keys());
    return this.polygonize(
      padBounds(
        bounds,
        this.heights.reduce((sum, height) => sum + Math.min(height, MAX_BULGE_RATIO * width), 0),
      ),
      cellSize,
    );
  }

  /** The undeformed surface. */
  computeRestMesh(bounds: Bounds, cellSize: number): Mesh {
    this.neighbors = [];
    this.activeNeighbors[0].length = 0;
    return isEmptyBounds(bounds) ? createEmptyMesh() : this.polygonize(bounds, cellSize);
  }

  narrow(sphere: Float64Array, depth: number): void {
    const { body, neighbors, heights, width } = this;
    body.narrow(sphere, depth);
    const neighborSphere = this.toNeighborSpace(sphere, 1);
    neighborSphere[3] = sphere[3];
    let bulgedMin = body.range[0];
    let min = -Infinity;
    let max = body.range[1];
    this.activeNeighbors[depth + 1] ??= new IndexList();
    const parentActive = this.activeNeighbors[depth];
    const childActive = this.activeNeighbors[depth + 1];
    childActive.length = 0;
    for (let n = 0; n < parentActive.length; n++) {
      const j = parentActive.values[n];
      const { field, rigid } = neighbors[j];
      field.narrow(neighborSphere, depth);
      const hasBulge = heights[j] > 0 && field.range[0] < width;
      const contactValue = (rigid ? 0 : body.range[1]) - field.range[0];
      if (hasBulge) bulgedMin -= Math.min(heights[j], MAX_BULGE_RATIO * width);
      if (hasBulge || contactValue >= 0) childActive.push(j);
      min = Math.max(min, (rigid ? 0 : body.range[0]) - field.range[1]);
      max = Math.max(max, contactValue);
    }
    this.range[0] = Math.max(min, bulgedMin);
    this.range[1] = max;
  }

  sample(points: Float64Array, values: Float64Array, count: number, depth: number): void {
    const { neighbors, heights, width } = this;
    const { values: active, length } = this.activeNeighbors[depth];
    const neighborPoints = this.toNeighborSpace(points, count);
    const { neighborValues, bulgeSums, contactValues } = this;
    this.body.sample(points, values, count, depth);
    for (let n = 0; n < length; n++) {
      const { field, rigid } = neighbors[active[n]];
      const height = heights[active[n]];
      field.sample(neighborPoints, neighborValues, count, depth);
      for (let i = 0; i < count; i++) {
        const contactValue = rigid ? -neighborValues[i] : values[i] - neighborValues[i];
        const bulge = height > 0 ? computeBulge(neighborValues[i], height, width) : 0;
        bulgeSums[i] = n > 0 ? bulgeSums[i] + bulge : bulge;
        if (n === 0 || contactValue > contactValues[i]) contactValues[i] = contactValue;
      }
    }
    for (let i = 0; length > 0 && i < count; i++) values[i] = Math.max(values[i] - bulgeSums[i], contactValues[i]);
  }

  private polygonize(bounds: Bounds, cellSize: number): Mesh {
    const grid = createEnclosingGrid(bounds, cellSize);
    return this.marchingCubes.march(grid, this.volume.setGrid(grid));
  }

  /** Translates `points` into the space of the neighbours, and grows the sample buffers to `count`. */
  private toNeighborSpace(points: Float64Array, count: number): Float64Array {
    if (this.neighborPoints.length < 3 * count) {
      this.neighborPoints = growArray(this.neighborPoints, 3 * count);
      this.neighborValues = new Float64Array(this.neighborPoints.length);
      this.bulgeSums = new Float64Array(this.neighborPoints.length);
      this.contactValues = new Float64Array(this.neighborPoints.length);
    }
    const { neighborPoints, offset } = this;
    for (let i = 0; i < 3 * count; i += 3) {
      neighborPoints[i] = points[i] + offset[0];
      neighborPoints[i + 1] = points[i + 1] + offset[1];
      neighborPoints[i + 2] = points[i + 2] + offset[2];
    }
    return neighborPoints;
  }
}
