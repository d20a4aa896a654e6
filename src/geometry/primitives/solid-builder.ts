import { FloatList, IndexList } from '../../math/arrays.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Material } from '../mesh/material.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { computeSignedArea, type Ring } from '../polygon/outline.ts';

/** Two coordinates on one axis, in either order. */
export type Interval = readonly [from: number, to: number];

export function createCenteredInterval(center: number, size: number): Interval {
  return [center - size / 2, center + size / 2];
}

export function createRectangleRing([x0, x1]: Interval, [y0, y1]: Interval): Ring {
  return [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
}

/** Accumulates many small closed solids into one mesh. Each is oriented outward whatever the winding of its input. */
export class SolidBuilder {
  private readonly positions = new FloatList();
  private readonly faceStarts = new IndexList(0);
  private readonly corners = new IndexList();
  private readonly holeStarts = new IndexList();
  private readonly faceMaterials = new IndexList();
  private readonly materialIndices = new Map<Material, number>();
  private origin: Vec3 = [0, 0, 0];
  private yawCosSin: Vec2 = [1, 0];

  /**
   * The solids that `build` adds are rotated by `degrees` about y and then translated to `origin`. Calls may be nested.
   */
  withTransform(origin: Vec3, degrees: number, build: () => void): this {
    const parentOrigin = this.origin;
    const [c0, s0] = this.yawCosSin;
    const [c, s] = getUnitCirclePoint(degrees);
    this.origin = vec3.add(parentOrigin, [c0 * origin[0] + s0 * origin[2], origin[1], c0 * origin[2] - s0 * origin[0]]);
    this.yawCosSin = [c0 * c - s0 * s, s0 * c + c0 * s];
    build();
    this.origin = parentOrigin;
    this.yawCosSin = [c0, s0];
    return this;
  }

  /** Adds a loft through sections with equal point counts, capped at both ends. */
  addLoft(material: Material, sections: readonly (readonly Vec3[])[]): this {
    return this.addTubes(material, [sections]);
  }

  addBox(material: Material, xs: Interval, [y0, y1]: Interval, zs: Interval): this {
    return this.addSlab(material, [createRectangleRing(xs, zs)], [y0, y1]);
  }

  /** Adds an outline with holes in x and z, extruded along y. */
  addSlab(material: Material, rings: readonly Ring[], ys: Interval): this {
    return this.addPrism(material, rings, ys, ([x, z], y) => [x, y, z]);
  }

  /** Adds an outline with holes in x and y, extruded along z. */
  addPlate(material: Material, rings: readonly Ring[], zs: Interval): this {
    return this.addPrism(material, rings, zs, ([x, y], z) => [x, y, z]);
  }

  /** Adds a ring in z and y, extruded along x. */
  addMolding(material: Material, ring: Ring, xs: Interval): this {
    return this.addPrism(material, [ring], xs, ([z, y], x) => [x, y, z]);
  }

  /** Adds [radius, height] points revolved about the vertical axis through `base`. With 4 sides it is axis-aligned. */
  addLathe(material: Material, base: Vec3, profile: readonly Vec2[], sideCount = 10): this {
    const circlePoints = Array.from({ length: sideCount }, (_, i) => getUnitCirclePoint((360 * (i + 0.5)) / sideCount));
    return this.addLoft(
      material,
      profile.map(([radius, y]) =>
        circlePoints.map(([x, z]) => [base[0] + radius * x, base[1] + y, base[2] + radius * z]),
      ),
    );
  }

  /** Adds a bar of square cross-section between two points. */
  addBeam(material: Material, from: Vec3, to: Vec3, width: number): this {
    const direction = vec3.normalize(vec3.subtract(to, from));
    const up = vec3.perpendicular(direction);
    const side = vec3.cross(direction, up);
    const section = createRectangleRing(createCenteredInterval(0, width), createCenteredInterval(0, width));
    return this.addLoft(
      material,
      [from, to].map((end) => section.map(([x, y]) => vec3.add(end, vec3.add(vec3.scale(side, x), vec3.scale(up, y))))),
    );
  }

  toMesh(): Mesh {
    return {
      positions: this.positions.toArray(),
      faceStarts: this.faceStarts.toArray(),
      cornerVertices: this.corners.toArray(),
      holeStarts: this.holeStarts.length > 0 ? this.holeStarts.toArray() : undefined,
      materials: [...this.materialIndices.keys()],
      faceMaterials: new Int32Array(this.faceMaterials.toArray().buffer),
    };
  }

  private addPrism(
    material: Material,
    rings: readonly Ring[],
    ends: Interval,
    toVec3: (point: Vec2, end: number) => Vec3,
  ): this {
    const oriented = rings.map((ring, i) => (computeSignedArea(ring) > 0 === (i === 0) ? ring : ring.toReversed()));
    return this.addTubes(
      material,
      oriented.map((ring) => ends.map((end) => ring.map((point) => toVec3(point, end)))),
    );
  }

  /** The first tube is the outer surface. Any others are through-holes with the opposite winding. */
  private addTubes(material: Material, tubes: readonly (readonly (readonly Vec3[])[])[]): this {
    const { positions, corners, faceStarts } = this;
    const [x0, y0, z0] = this.origin;
    const [cosine, sine] = this.yawCosSin;
    const materialIndex = this.materialIndices.getOrInsertComputed(material, () => this.materialIndices.size);
    const isInverted = computeLoftVolume(tubes[0]) < 0;
    const endFace = (): void => {
      faceStarts.push(corners.length);
      this.faceMaterials.push(materialIndex);
    };
    const firstVertices = tubes.map((sections) => {
      const firstVertex = positions.length / 3;
      const size = sections[0].length;
      for (const section of sections) {
        for (let i = 0; i < size; i++) {
          const point = section[isInverted ? size - 1 - i : i];
          positions.push(x0 + cosine * point[0] + sine * point[2]);
          positions.push(y0 + point[1]);
          positions.push(z0 + cosine * point[2] - sine * point[0]);
        }
      }
      for (
        let sectionStart = firstVertex;
        sectionStart < firstVertex + size * (sections.length - 1);
        sectionStart += size
      ) {
        for (let i = 0, j = size - 1; i < size; j = i++) {
          corners.push(sectionStart + j);
          corners.push(sectionStart + i);
          corners.push(sectionStart + size + i);
          corners.push(sectionStart + size + j);
          endFace();
        }
      }
      return firstVertex;
    });
    for (const isLast of [false, true]) {
      tubes.forEach((sections, tube) => {
        const size = sections[0].length;
        if (tube > 0) this.holeStarts.push(corners.length);
        for (let i = 0; i < size; i++)
          corners.push(firstVertices[tube] + (isLast ? size * (sections.length - 1) + i : size - 1 - i));
      });
      endFace();
    }
    return this;
  }
}

/** Six times the signed volume of a capped loft. It is negative if the sections are clockwise. */
function computeLoftVolume(sections: readonly (readonly Vec3[])[]): number {
  const [x, y, z] = sections[0][0];
  const last = sections[sections.length - 1];
  const getTetrahedronVolume = (a: Vec3, b: Vec3, c: Vec3): number =>
    (a[0] - x) * ((b[1] - y) * (c[2] - z) - (b[2] - z) * (c[1] - y)) +
    (a[1] - y) * ((b[2] - z) * (c[0] - x) - (b[0] - x) * (c[2] - z)) +
    (a[2] - z) * ((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x));
  let volume = 0;
  for (let i = 0, j = last.length - 1; i < last.length; j = i++) {
    volume += getTetrahedronVolume(last[0], last[j], last[i]);
    for (let k = 1; k < sections.length; k++) {
      const low = sections[k - 1];
      const high = sections[k];
      volume += getTetrahedronVolume(low[j], low[i], high[i]) + getTetrahedronVolume(low[j], high[i], high[j]);
    }
  }
  return volume;
}
