import type { Bvh } from './bvh.ts';

/** A node further away than this many of its radii is approximated by one dipole. */
const FAR_FIELD_RATIO = 2;

/** Per node: its area-weighted centroid, its squared far-field distance, its area normal, and its area. */
function computeDipoles({ triangles: c, nodeBounds, nodeLinks }: Bvh): Float64Array {
  const dipoles = new Float64Array((8 * nodeLinks.length) / 3);
  for (let node = nodeLinks.length / 3 - 1; node >= 0; node--) {
    const offset = 8 * node;
    const rightChild = nodeLinks[3 * node + 2];
    for (let i = 9 * nodeLinks[3 * node]; !rightChild && i < 9 * nodeLinks[3 * node + 1]; i += 9) {
      let lengthSquared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const u = i + ((axis + 1) % 3);
        const v = i + ((axis + 2) % 3);
        const component = ((c[u + 3] - c[u]) * (c[v + 6] - c[v]) - (c[v + 3] - c[v]) * (c[u + 6] - c[u])) / 2;
        dipoles[offset + 4 + axis] += component;
        lengthSquared += component * component;
      }
      dipoles[offset + 7] += Math.sqrt(lengthSquared);
      for (let k = 0; k < 9; k++) dipoles[offset + (k % 3)] += (Math.sqrt(lengthSquared) * c[i + k]) / 3;
    }
    for (const child of rightChild ? [node + 1, rightChild] : []) {
      for (let k = 0; k < 3; k++) dipoles[offset + k] += dipoles[8 * child + k] * dipoles[8 * child + 7];
      for (let k = 4; k < 8; k++) dipoles[offset + k] += dipoles[8 * child + k];
    }
    for (let k = 0; k < 3; k++) {
      dipoles[offset + k] /= dipoles[offset + 7] || 1;
      const halfExtent = Math.max(
        dipoles[offset + k] - nodeBounds[6 * node + k],
        nodeBounds[6 * node + k + 3] - dipoles[offset + k],
      );
      dipoles[offset + 3] += (FAR_FIELD_RATIO * halfExtent) ** 2;
    }
  }
  return dipoles;
}

/** The signed solid angle of the triangle at `triangles[i]`, by the formula of Van Oosterom and Strackee. */
function computeSolidAngle(triangles: Float32Array, i: number, x: number, y: number, z: number): number {
  const ax = triangles[i] - x;
  const ay = triangles[i + 1] - y;
  const az = triangles[i + 2] - z;
  const bx = triangles[i + 3] - x;
  const by = triangles[i + 4] - y;
  const bz = triangles[i + 5] - z;
  const cx = triangles[i + 6] - x;
  const cy = triangles[i + 7] - y;
  const cz = triangles[i + 8] - z;
  const la = Math.sqrt(ax * ax + ay * ay + az * az);
  const lb = Math.sqrt(bx * bx + by * by + bz * bz);
  const lc = Math.sqrt(cx * cx + cy * cy + cz * cz);
  const tripleProduct = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
  const dotSum =
    (ax * bx + ay * by + az * bz) * lc + (bx * cx + by * cy + bz * cz) * la + (cx * ax + cy * ay + cz * az) * lb;
  return 2 * Math.atan2(tripleProduct, la * lb * lc + dotSum);
}

/**
 * Creates a query for the generalized winding number: 1 inside, 0 outside, and fractional near a hole. After Barill et
 * al., "Fast Winding Numbers for Soups and Clouds" (2018).
 */
export function createWindingNumberQuery(bvh: Bvh): (x: number, y: number, z: number) => number {
  const { triangles, nodeLinks } = bvh;
  const dipoles = computeDipoles(bvh);
  const stack = new Uint32Array(bvh.depth);
  return (x, y, z) => {
    let angle = 0;
    stack[0] = 0;
    for (let stackSize = 1; stackSize > 0;) {
      const node = stack[--stackSize];
      const dx = dipoles[8 * node] - x;
      const dy = dipoles[8 * node + 1] - y;
      const dz = dipoles[8 * node + 2] - z;
      const lengthSquared = dx * dx + dy * dy + dz * dz;
      if (lengthSquared > dipoles[8 * node + 3]) {
        const flux = dx * dipoles[8 * node + 4] + dy * dipoles[8 * node + 5] + dz * dipoles[8 * node + 6];
        angle += flux / (lengthSquared * Math.sqrt(lengthSquared));
      } else if (nodeLinks[3 * node + 2]) {
        stack[stackSize++] = node + 1;
        stack[stackSize++] = nodeLinks[3 * node + 2];
      } else
        for (let i = nodeLinks[3 * node]; i < nodeLinks[3 * node + 1]; i++)
          angle += computeSolidAngle(triangles, 9 * i, x, y, z);
    }
    return angle / (4 * Math.PI);
  };
}
