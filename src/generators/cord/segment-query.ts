import type { Bvh } from '../../geometry/spatial/bvh.ts';
import { OverlapQuery } from '../../geometry/spatial/bvh-overlap.ts';
import { findClosestPointOnTriangle } from '../../geometry/spatial/closest-point.ts';
import { growArray } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { Wedge } from './wedge.ts';

/** A contact between a segment and an edge of an obstacle. */
export interface EdgeContact {
  /** The parameter along the segment, from 0 to 1. */
  readonly fraction: number;
  readonly edgePoint: Vec3;
}

/**
 * A segment that moved by less than this fraction of the radius is tested only against the edges that were close
 * before.
 */
const CORRECTION_MARGIN = 0.04;
/** The padding of a wedge around its initial segment, as a fraction of the radius. */
const WEDGE_MARGIN = 0.04;

// These two are branchless: the branch would be unpredictable here, and a misprediction costs more than the arithmetic.
const clampPositive = (value: number): number => 0.5 * (value + Math.abs(value));
const saturate = (value: number): number => clampPositive(value) - clampPositive(value - 1);

/** The bounding sphere of each triangle of a BVH: centroid xyz and radius. */
export function computeBoundingSpheres({ triangles: c }: Bvh): Float64Array {
  const boundingSpheres = new Float64Array((4 * c.length) / 9);
  for (let offset = 0, sphereOffset = 0; offset < c.length; offset += 9, sphereOffset += 4) {
    for (let axis = 0; axis < 3; axis++)
      boundingSpheres[sphereOffset + axis] = (c[offset + axis] + c[offset + 3 + axis] + c[offset + 6 + axis]) / 3;
    for (let i = offset; i < offset + 9; i += 3) {
      const distanceSquared =
        (c[i] - boundingSpheres[sphereOffset]) ** 2 +
        (c[i + 1] - boundingSpheres[sphereOffset + 1]) ** 2 +
        (c[i + 2] - boundingSpheres[sphereOffset + 2]) ** 2;
      boundingSpheres[sphereOffset + 3] = Math.max(boundingSpheres[sphereOffset + 3], Math.sqrt(distanceSquared));
    }
  }
  return boundingSpheres;
}

/**
 * Contact queries for a capsule whose segment rotates in small steps. It caches the edges and triangles in a thin wedge
 * that opens in the direction of rotation, and queries the BVH again only when the segment leaves that wedge.
 */
export class SegmentQuery {
  private readonly bvh: Bvh;
  private readonly boundingSpheres: Float64Array;
  private readonly isClosed: boolean;
  private readonly radius: number;
  private readonly overlapQuery: OverlapQuery;
  private wedge: Wedge | undefined;
  /**
   * Per edge: its start point and its vector. The edges of the wedge come first, followed by copies of the close ones.
   */
  private edges = new Float64Array(6 * 256);
  private edgesEnd = 0;
  private closeEnd = 0;
  /** The endpoints of the segment that the close edges were collected for. */
  private lineFrom: Vec3 | undefined;
  private lineTo: Vec3 = [0, 0, 0];
  private faces = new Uint32Array(128);
  private faceCount = 0;
  private readonly closestPoint = new Float64Array(3);

  /** In a closed mesh each edge occurs in both directions, so only one of them is kept. */
  constructor(bvh: Bvh, boundingSpheres: Float64Array, isClosed: boolean, radius: number) {
    this.bvh = bvh;
    this.overlapQuery = new OverlapQuery(bvh);
    this.boundingSpheres = boundingSpheres;
    this.isClosed = isClosed;
    this.radius = radius;
  }

  /** Whether the cached triangles prove that `point` is at least the radius from every surface. */
  isClear(point: Vec3): boolean {
    const { faces, faceCount, boundingSpheres, radius } = this;
    if (!this.wedge?.containsSphere(point, radius)) return false;
    const x = point[0];
    const y = point[1];
    const z = point[2];
    for (let i = 0; i < faceCount; i++) {
      const offset = 4 * faces[i];
      const distanceSquared =
        (x - boundingSpheres[offset]) ** 2 +
        (y - boundingSpheres[offset + 1]) ** 2 +
        (z - boundingSpheres[offset + 2]) ** 2;
      if (distanceSquared >= (boundingSpheres[offset + 3] + radius) ** 2) continue;
      if (findClosestPointOnTriangle(this.bvh.triangles, 9 * faces[i], x, y, z, this.closestPoint) < radius * radius)
        return false;
    }
    return true;
  }

  /**
   * The edge that penetrates deepest into the radius of a segment. If the end has just moved from `previousEnd`, the
   * segment may have tunnelled through an edge, and then the result is 'step-too-large'. Faces need no test: a segment
   * whose endpoints are clear meets an edge first.
   */
  findContact(from: Vec3, to: Vec3, previousEnd: Vec3 = to): EdgeContact | 'step-too-large' | undefined {
    if (from[0] === to[0] && from[1] === to[1] && from[2] === to[2]) return undefined;
    if (previousEnd === to && this.isNearLastSegment(from) && this.isNearLastSegment(to))
      return this.findDeepestContact(from, to, to, true);
    const { wedge, radius } = this;
    const searchRadius = radius * (1 + CORRECTION_MARGIN);
    const isInWedge =
      wedge?.containsSphere(to, searchRadius) &&
      (from === this.lineFrom || wedge.containsSphere(from, searchRadius)) &&
      (previousEnd === to || wedge.containsSphere(previousEnd, searchRadius));
    if (!isInWedge) this.gatherCandidates(new Wedge(from, to, previousEnd, searchRadius + WEDGE_MARGIN * radius));
    const contact = this.findDeepestContact(from, to, previousEnd, false);
    this.lineFrom = contact === 'step-too-large' ? undefined : from;
    this.lineTo = to;
    return contact;
  }

  /**
   * A small correction is tested against the close edges. Any other segment is tested against all, and collects the
   * close ones.
   */
  private findDeepestContact(
    from: Vec3,
    to: Vec3,
    previousEnd: Vec3,
    isCorrection: boolean,
  ): EdgeContact | 'step-too-large' | undefined {
    const { edges, radius } = this;
    const px = from[0];
    const py = from[1];
    const pz = from[2];
    const dx = to[0] - px;
    const dy = to[1] - py;
    const dz = to[2] - pz;
    const dd = dx * dx + dy * dy + dz * dz;
    const endDisplacement = Math.sqrt(
      (to[0] - previousEnd[0]) ** 2 + (to[1] - previousEnd[1]) ** 2 + (to[2] - previousEnd[2]) ** 2,
    );
    const searchRadius = isCorrection ? radius : radius * (1 + CORRECTION_MARGIN);
    const minProjection = -searchRadius * Math.sqrt(dd);
    const inverseLengthSquared = 1 / dd;
    const end = isCorrection ? this.closeEnd : this.edgesEnd;
    let closeEnd = end;
    let minDistanceSquared = radius * radius;
    let contactEdge = -1;
    let contactFraction = 0;
    let contactEdgeFraction = 0;
    for (let i = isCorrection ? this.edgesEnd : 0; i < end; i += 6) {
      const wx = px - edges[i];
      const wy = py - edges[i + 1];
      const wz = pz - edges[i + 2];
      const ex = edges[i + 3];
      const ey = edges[i + 4];
      const ez = edges[i + 5];
      const dw = dx * wx + dy * wy + dz * wz;
      const de = dx * ex + dy * ey + dz * ez;
      const maxProjection = clampPositive(de) - dw;
      if (maxProjection < minProjection) continue;
      const nx = dy * ez - dz * ey;
      const ny = dz * ex - dx * ez;
      const nz = dx * ey - dy * ex;
      const separation = wx * nx + wy * ny + wz * nz;
      const nn = nx * nx + ny * ny + nz * nz;
      // The near end of the segment has barely moved, and the distance between two lines bounds that between their
      // segments.
      const threshold =
        searchRadius +
        clampPositive(maxProjection * inverseLengthSquared * endDisplacement - radius / 2 - searchRadius);
      if (separation * separation > threshold * threshold * nn) continue;
      // The epsilon terms avoid a division by zero for parallel and degenerate edges.
      const ee = ex * ex + ey * ey + ez * ez + 1e-100;
      const ew = ex * wx + ey * wy + ez * wz;
      const initialFraction = saturate((de * ew - ee * dw) / (nn + 1e-14 * dd * ee));
      const t = saturate((de * initialFraction + ew) / ee);
      const fraction = saturate((de * t - dw) * inverseLengthSquared);
      const distanceSquared =
        (wx + fraction * dx - t * ex) ** 2 + (wy + fraction * dy - t * ey) ** 2 + (wz + fraction * dz - t * ez) ** 2;
      if (distanceSquared < clampPositive(fraction * endDisplacement - radius / 2) ** 2) return 'step-too-large';
      if (distanceSquared >= searchRadius * searchRadius) continue;
      if (!isCorrection) for (let k = 0; k < 6; k++) edges[closeEnd++] = edges[i + k];
      if (distanceSquared >= minDistanceSquared) continue;
      minDistanceSquared = distanceSquared;
      contactEdge = i;
      contactFraction = fraction;
      contactEdgeFraction = t;
    }
    this.closeEnd = closeEnd;
    if (contactEdge < 0) return undefined;
    const edgePoint: Vec3 = [
      edges[contactEdge] + contactEdgeFraction * edges[contactEdge + 3],
      edges[contactEdge + 1] + contactEdgeFraction * edges[contactEdge + 4],
      edges[contactEdge + 2] + contactEdgeFraction * edges[contactEdge + 5],
    ];
    return { fraction: contactFraction, edgePoint };
  }

  /** Whether `point` is within the margin of the segment that the close edges were collected for. */
  private isNearLastSegment(point: Vec3): boolean {
    const { lineFrom: from, lineTo: to } = this;
    if (!from) return false;
    if (point === from || point === to) return true;
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    const dz = to[2] - from[2];
    const wx = point[0] - from[0];
    const wy = point[1] - from[1];
    const wz = point[2] - from[2];
    const fraction = saturate((wx * dx + wy * dy + wz * dz) / (dx * dx + dy * dy + dz * dz));
    return (
      (wx - fraction * dx) ** 2 + (wy - fraction * dy) ** 2 + (wz - fraction * dz) ** 2 <
      (CORRECTION_MARGIN * this.radius) ** 2
    );
  }

  private gatherCandidates(wedge: Wedge): void {
    this.wedge = wedge;
    this.edgesEnd = this.faceCount = 0;
    const candidateCount = this.overlapQuery.collectTriangles(wedge);
    const { triangleIndices } = this.overlapQuery;
    for (let i = 0; i < candidateCount; i++) this.addTriangle(wedge, triangleIndices[i]);
  }

  /** Caches a triangle of the BVH and those of its edges that may intersect the wedge. */
  private addTriangle(wedge: Wedge, face: number): void {
    const c = this.bvh.triangles;
    const offset = 9 * face;
    // A six-bit outcode per vertex, with one bit for each plane of the wedge that it is outside.
    let outcodes = 0;
    for (let i = offset; i < offset + 9; i += 3)
      outcodes = (outcodes << 6) | wedge.computeOutcode(c[i], c[i + 1], c[i + 2], 0, 0, 0);
    if (outcodes & (outcodes >> 6) & (outcodes >> 12)) return;
    if (this.faceCount === this.faces.length) this.faces = growArray(this.faces, 0);
    this.faces[this.faceCount++] = face;
    // Reserve three more edges, and a copy of every edge.
    if (2 * (this.edgesEnd + 18) > this.edges.length) this.edges = growArray(this.edges, 0);
    const { edges } = this;
    let end = this.edgesEnd;
    // Per edge, in the order of this loop, the planes that both its endpoints are outside.
    let edgeOutcodes = outcodes & ((outcodes >> 6) | (outcodes << 12));
    for (let a = offset, b = offset + 6; a < offset + 9; b = a, a += 3, edgeOutcodes <<= 6) {
      const ex = c[b] - c[a];
      const ey = c[b + 1] - c[a + 1];
      const ez = c[b + 2] - c[a + 2];
      if (edgeOutcodes & 0x3f000 || (this.isClosed && (ex || ey || ez) > 0)) continue;
      edges[end] = c[a];
      edges[end + 1] = c[a + 1];
      edges[end + 2] = c[a + 2];
      edges[end + 3] = ex;
      edges[end + 4] = ey;
      edges[end + 5] = ez;
      end += 6;
    }
    this.edgesEnd = end;
  }
}
