import { InputError } from '../../base/errors.ts';
import { checkTriangleCount, createMesh } from '../../geometry/mesh/create-mesh.ts';
import { volumeOf } from '../../geometry/mesh/measure.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { NormalSolver } from '../../geometry/mesh/normals.ts';
import { IndexList } from '../../math/arrays.ts';
import { type Cubic, evaluateCubic, interpolateCubics } from '../../math/bezier.ts';
import { type Color, toLinear } from '../../math/color.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Contour } from './contour.ts';
import { type Correspondence, matchContours } from './correspondence.ts';

export const CAPS = ['flat', 'round', 'none'] as const;

export interface LoftOptions {
  readonly segments: number;
  readonly rows: number;
  readonly caps: (typeof CAPS)[number];
}

/**
 * The height of a round cap and the length of the Bézier handles at its tip, as fractions of the radius of its contour.
 */
const CAP_HEIGHT = 0.7;
const TIP_HANDLE_LENGTH = 0.55;

function computeMeanDistance(from: readonly Vec3[], to: readonly Vec3[]): number {
  return from.reduce((sum, point, i) => sum + vec3.distance(point, to[i]), 0) / from.length;
}

function computeMeanRadius(ring: readonly Vec3[]): number {
  const center = vec3.centroid(ring);
  return ring.reduce((sum, point) => sum + vec3.distance(point, center), 0) / ring.length;
}

/** The lofted surface through `contours`. Its topology is fixed, and its vertices follow the contours in time. */
export class LoftSurface {
  private readonly contours: readonly Contour[];
  private readonly options: LoftOptions;
  private readonly correspondence: Correspondence;
  private readonly knotIntervals: number[];
  private readonly hasRoundCaps: boolean;
  /** The rows of vertices after the first, counting a tip as one. */
  private readonly lastRow: number;

  constructor(contours: readonly Contour[], options: LoftOptions) {
    this.contours = contours;
    this.options = options;
    this.hasRoundCaps = options.caps === 'round';
    this.lastRow = options.rows * (contours.length + (this.hasRoundCaps ? 1 : -1));
    checkTriangleCount(2 * this.lastRow * options.segments);
    this.correspondence = matchContours(contours, options.segments);
    checkTriangleCount(2 * this.lastRow * this.correspondence.columns.length);
    const rings = this.computeRings(0);
    this.knotIntervals = rings.slice(1).map((ring, i) => Math.sqrt(computeMeanDistance(ring, rings[i])));
    const duplicateIndex = this.knotIntervals.findIndex(
      (interval, i) => interval ** 2 <= 1e-6 * computeMeanRadius(rings[i]),
    );
    if (duplicateIndex >= 0) {
      throw new InputError('the contour coincides with the previous one', {
        at: { item: `parameter contours[${duplicateIndex + (this.hasRoundCaps ? 0 : 1)}]` },
        hint: 'Give the contour another height or scale.',
      });
    }
  }

  /** Where each column crosses each contour. A round cap adds its tip as one more. */
  private computeRings(t: number): Vec3[][] {
    const rings = this.contours.map((contour, i) => {
      const cubics = contour.getCubics(t);
      return this.correspondence.crossings[i].map(([cubic, parameter]) => evaluateCubic(cubics[cubic], parameter));
    });
    if (!this.hasRoundCaps) return rings;
    const createTipRing = (end: readonly Vec3[], inner: readonly Vec3[]): Vec3[] => {
      const center = vec3.centroid(end);
      const radius = computeMeanRadius(end);
      const rise = Math.tanh((4 * (center[1] - vec3.centroid(inner)[1])) / radius);
      return end.map(() => vec3.add(center, [0, CAP_HEIGHT * radius * rise, 0]));
    };
    return [
      createTipRing(rings[0], rings[1]),
      ...rings,
      createTipRing(rings[rings.length - 1], rings[rings.length - 2]),
    ];
  }

  /** Per column, its cubics from the first ring to the last. */
  private computeColumns(t: number): Cubic[][] {
    const rings = this.computeRings(t);
    const last = rings.length - 1;
    const centers = [vec3.centroid(rings[1]), vec3.centroid(rings[last - 1])];
    return this.correspondence.columns.map((_, column) => {
      const cubics = interpolateCubics(
        rings.map((ring) => ring[column]),
        this.knotIntervals,
        () => false,
      );
      if (!this.hasRoundCaps) return cubics;
      // Every column leaves a tip horizontally, so the tip has one tangent plane.
      const getTipHandle = (tip: Vec3, ringPoint: Vec3, center: Vec3): Vec3 =>
        vec3.add(tip, vec3.scale([ringPoint[0] - center[0], 0, ringPoint[2] - center[2]], TIP_HANDLE_LENGTH));
      const [a, , c, d] = cubics[0];
      const [e, f, , h] = cubics[last - 1];
      return cubics
        .with(0, [a, getTipHandle(a, d, centers[0]), c, d])
        .with(last - 1, [e, f, getTipHandle(h, e, centers[1]), h]);
    });
  }

  private getVertexIndex(row: number, column: number): number {
    const width = this.correspondence.columns.length;
    if (!this.hasRoundCaps) return row * width + (column % width);
    return row === 0 ? 0 : 1 + (row - 1) * width + (row === this.lastRow ? 0 : column % width);
  }

  writePositions(positions: Float32Array, t: number): void {
    const { rows } = this.options;
    this.computeColumns(t).forEach((cubics, column) => {
      for (let row = 0; row <= this.lastRow; row++) {
        const span = Math.min(Math.floor(row / rows), cubics.length - 1);
        const point = evaluateCubic(cubics[span], row / rows - span);
        const offset = 3 * this.getVertexIndex(row, column);
        positions[offset] = point[0];
        positions[offset + 1] = point[1];
        positions[offset + 2] = point[2];
      }
    });
  }

  /** The Bézier control polygons: one around each contour, and one along each column that passes through a point. */
  createControlNet(t: number): Mesh {
    const getControlPolygon = (cubics: readonly Cubic[]): Vec3[] => [
      cubics[0][0],
      ...cubics.flatMap((cubic) => cubic.slice(1)),
    ];
    const { crossings } = this.correspondence;
    const columns = this.computeColumns(t).filter((_, column) =>
      crossings.some((contourCrossings) => contourCrossings[column][1] === 0),
    );
    const polygons = [...this.contours.map((contour) => contour.getCubics(t)), ...columns].map(getControlPolygon);
    let count = 0;
    return createMesh({ points: polygons.flat(), lines: polygons.map((points) => points.map(() => count++)) });
  }

  /** The mesh at time 0, with a colour for each contour if they are given. */
  buildMesh(colors: readonly Color[] | undefined): Mesh {
    const positions = new Float32Array(
      3 * (this.getVertexIndex(this.lastRow, this.correspondence.columns.length - 1) + 1),
    );
    this.writePositions(positions, 0);
    // The sign of the capped volume gives the orientation, in whichever order the contours are listed.
    const isFlipped = volumeOf(this.buildFaces(positions, false, true)) < 0;
    const mesh = this.buildFaces(positions, isFlipped, this.options.caps === 'flat');
    new NormalSolver(mesh).solve(mesh, mesh.normals);
    return colors
      ? { ...mesh, colors: { values: this.computeVertexColors(colors.map(toLinear), positions.length) } }
      : mesh;
  }

  /** The contour index of a row, fractional between two contours. */
  private getContourCoordinate(row: number): number {
    return row / this.options.rows - (this.hasRoundCaps ? 1 : 0);
  }

  private computeVertexColors(colors: readonly Vec3[], size: number): Float32Array {
    const values = new Float32Array(size);
    for (let row = 0; row <= this.lastRow; row++) {
      const contourCoordinate = Math.min(Math.max(this.getContourCoordinate(row), 0), colors.length - 1);
      const color = vec3.lerp(
        colors[Math.floor(contourCoordinate)],
        colors[Math.ceil(contourCoordinate)],
        contourCoordinate % 1,
      );
      for (const column of this.correspondence.columns.keys()) values.set(color, 3 * this.getVertexIndex(row, column));
    }
    return values;
  }

  /** Whether a vertex is on a ridge, which runs from a corner as far as the next contours. */
  private isOnRidge(row: number, column: number): boolean {
    const contourCoordinate = this.getContourCoordinate(row);
    const isCorner = (contour: number): boolean => {
      const [cubic, t] = this.correspondence.crossings[contour]?.[column] ?? [];
      return t === 0 && this.contours[contour].corners[cubic as number];
    };
    return (
      (!this.hasRoundCaps || (row > 0 && row < this.lastRow)) &&
      (isCorner(Math.floor(contourCoordinate)) || isCorner(Math.ceil(contourCoordinate)))
    );
  }

  private buildFaces(
    positions: Float32Array,
    isFlipped: boolean,
    hasFlatCaps: boolean,
  ): Mesh & Required<Pick<Mesh, 'normals'>> {
    const { lastRow, hasRoundCaps } = this;
    const { columns } = this.correspondence;
    const width = columns.length;
    const vertexCount = positions.length / 3;
    const starts = new IndexList(0);
    const vertices = new IndexList();
    const normals = new IndexList();
    const uvs = new IndexList();
    // A ridge vertex has a second normal, for the faces after it, and each flat cap has one.
    const extraNormals = new Map<number, number>();
    const getExtraNormal = (key: number): number => extraNormals.getOrInsert(key, vertexCount + extraNormals.size);
    const addFace = (corners: (readonly [row: number, column: number, normal?: number])[]): void => {
      for (const [row, column, normal] of isFlipped ? corners.reverse() : corners) {
        vertices.push(this.getVertexIndex(row, column));
        normals.push(normal ?? this.getVertexIndex(row, column));
        uvs.push(row * (width + 1) + column);
      }
      starts.push(vertices.length);
    };
    const getLeadingCorner = (row: number, column: number): readonly [number, number, number?] => [
      row,
      column,
      this.isOnRidge(row, column) ? getExtraNormal(this.getVertexIndex(row, column)) : undefined,
    ];
    for (let row = 0; row < lastRow; row++) {
      for (let column = 0; column < width; column++) {
        const quad = [
          getLeadingCorner(row, column),
          [row, column + 1] as const,
          [row + 1, column + 1] as const,
          getLeadingCorner(row + 1, column),
        ];
        addFace(
          hasRoundCaps && row === 0 ? quad.slice(1) : hasRoundCaps && row === lastRow - 1 ? quad.slice(0, 3) : quad,
        );
      }
    }
    if (hasFlatCaps && !hasRoundCaps) {
      addFace(columns.map((_, column) => [0, width - 1 - column, getExtraNormal(-1)]));
      addFace(columns.map((_, column) => [lastRow, column, getExtraNormal(-2)]));
    }
    const uvValues = new Float32Array(2 * (width + 1) * (lastRow + 1)).map((_, i) => {
      const row = Math.floor((i >> 1) / (width + 1));
      const column = (i >> 1) % (width + 1);
      return i % 2 ? 1 - row / lastRow : column === width ? 1 : columns[column] - columns[0];
    });
    return {
      positions,
      faceStarts: starts.toArray(),
      cornerVertices: vertices.toArray(),
      normals: { values: new Float32Array(3 * (vertexCount + extraNormals.size)), cornerIndices: normals.toArray() },
      uvs: { values: uvValues, cornerIndices: uvs.toArray() },
    };
  }
}
