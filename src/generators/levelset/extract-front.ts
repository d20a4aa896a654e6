import type { Ring } from '../../geometry/polygon/outline.ts';
import { BLOCK_SIZE, type Volume } from '../../geometry/voxel/volume.ts';
import type { LinearColor } from '../../math/color.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { computeCurvatureTerm } from './finite-differences.ts';
import { INNER_LAYER_COUNT, type NarrowBand } from './narrow-band.ts';

/** A colour ramp by curvature: `flatColor` at zero, and halfway to `curvedColor` where the mean radius is `radius`. */
export interface CurvatureColors {
  readonly flatColor: LinearColor;
  readonly curvedColor: LinearColor;
  readonly radius: number;
}

/** Adapts a band for marching cubes, which then visits only the blocks that contain its inner layers. */
export function createBandVolume(band: NarrowBand, curvatureColors?: CurvatureColors): Volume {
  const { phi, grid, strideY, strideZ } = band;
  const coordinates = new Float64Array(3);
  /** Per octree level, from a block up, the cubes that contain part of the front. */
  const occupiedCubes = Array.from({ length: 9 }, () => new Set<number>());
  const [blockCountX, blockCountY, blockCountZ] = grid.cells.map((count) => (count >> 2) + 1);
  const isVisited = new Uint8Array(blockCountX * blockCountY * blockCountZ);
  const getCubeKey = (i: number, j: number, k: number, shift: number): number =>
    (i >> shift) + blockCountX * ((j >> shift) + blockCountY * (k >> shift));
  for (let n = 0; n < band.layerEnds[INNER_LAYER_COUNT - 1]; n++) {
    band.getCoordinates(band.cells[n], coordinates);
    if (isVisited[getCubeKey(coordinates[0], coordinates[1], coordinates[2], 2)]) continue;
    isVisited[getCubeKey(coordinates[0], coordinates[1], coordinates[2], 2)] = 1;
    for (let level = 0; level < occupiedCubes.length; level++)
      occupiedCubes[level].add(getCubeKey(coordinates[0], coordinates[1], coordinates[2], 2 + level));
  }
  return {
    hasColors: curvatureColors !== undefined,
    classifyCube(_, i, j, k, size) {
      const shift = 31 - Math.clz32(size);
      return occupiedCubes[shift - 2].has(getCubeKey(i, j, k, shift)) ? 0 : Math.sign(band.getValue(i, j, k));
    },
    sampleBlock(values, index, i, j, k) {
      for (let s = 0; s < BLOCK_SIZE ** 3; s++)
        values[index + s] = band.getValue(i + (s & 3), j + ((s >> 2) & 3), k + (s >> 4));
    },
    shadeVertices(positions, normals, colors, from, to) {
      for (let vertex = 3 * from; vertex < 3 * to; vertex += 3) {
        for (let axis = 0; axis < 3; axis++)
          coordinates[axis] = (positions[vertex + axis] - grid.origin[axis]) / grid.cellSize;
        const base =
          Math.floor(coordinates[0]) + Math.floor(coordinates[1]) * strideY + Math.floor(coordinates[2]) * strideZ;
        for (let axis = 0; axis < 3; axis++) coordinates[axis] -= Math.floor(coordinates[axis]);
        let x = 0;
        let y = 0;
        let z = 0;
        let curvatureTerm = 0;
        for (let c = 0; c < 8; c++) {
          const weight =
            (c & 1 ? coordinates[0] : 1 - coordinates[0]) *
            (c & 2 ? coordinates[1] : 1 - coordinates[1]) *
            (c & 4 ? coordinates[2] : 1 - coordinates[2]);
          if (weight < 1e-3) continue;
          const index = base + (c & 1) + (c & 2 ? strideY : 0) + (c & 4 ? strideZ : 0);
          x += weight * (phi[index + 1] - phi[index - 1]);
          y += weight * (phi[index + strideY] - phi[index - strideY]);
          z += weight * (phi[index + strideZ] - phi[index - strideZ]);
          if (curvatureColors) curvatureTerm += weight * computeCurvatureTerm(phi, index, strideY, strideZ);
        }
        const gradientLength = Math.sqrt(x * x + y * y + z * z);
        normals[vertex] = gradientLength ? x / gradientLength : 0;
        normals[vertex + 1] = gradientLength ? y / gradientLength : 1;
        normals[vertex + 2] = gradientLength ? z / gradientLength : 0;
        if (!curvatureColors) continue;
        const relativeCurvature =
          (Math.max(0, curvatureTerm / (gradientLength || 1)) * curvatureColors.radius) / grid.cellSize;
        const fraction = relativeCurvature ** 4 / (1 + relativeCurvature ** 4);
        for (let k = 0; k < 3; k++)
          colors[vertex + k] =
            curvatureColors.flatColor[k] + fraction * (curvatureColors.curvedColor[k] - curvatureColors.flatColor[k]);
      }
    },
  };
}

/** The front of a 2D band, by marching squares: anticlockwise around the solid, and clockwise around its holes. */
export function traceContours(band: NarrowBand): Ring[] {
  const { phi, grid, strideY } = band;
  const steps = [1, strideY, -1, -strideY];
  const coordinates = new Float64Array(3);
  /** The crossed edges already traced, each as 4 times its inside sample plus its outward direction. */
  const visitedEdges = new Set<number>();
  const rings: Ring[] = [];
  for (let n = 0; n < 4 * band.layerEnds[0]; n++) {
    let index = band.cells[n >> 2];
    let direction = n & 3;
    if (phi[index] >= 0 || phi[index + steps[direction]] < 0) continue;
    const ring: Vec2[] = [];
    while (!visitedEdges.has(4 * index + direction)) {
      visitedEdges.add(4 * index + direction);
      const outwardStep = steps[direction];
      const leftStep = steps[(direction + 1) & 3];
      band.getCoordinates(index, coordinates);
      coordinates[direction & 1] +=
        (direction & 2 ? -1 : 1) * clamp(phi[index] / (phi[index] - phi[index + outwardStep]), 1e-3, 1 - 1e-3);
      ring.push([grid.origin[0] + grid.cellSize * coordinates[0], grid.origin[1] + grid.cellSize * coordinates[1]]);
      const leftValue = phi[index + leftStep];
      const diagonalValue = phi[index + leftStep + outwardStep];
      if (diagonalValue < 0 && (leftValue < 0 || phi[index] * diagonalValue > leftValue * phi[index + outwardStep])) {
        index = index + leftStep + outwardStep;
        direction = (direction + 3) & 3;
      } else if (leftValue < 0) index += leftStep;
      else direction = (direction + 1) & 3;
    }
    if (ring.length > 0) rings.push(ring);
  }
  return rings;
}
