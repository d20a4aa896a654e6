/** Writes the closest point on the triangle at `triangles[offset]` to `out`, and returns its squared distance. */
export function findClosestPointOnTriangle(
  triangles: Float32Array,
  offset: number,
  x: number,
  y: number,
  z: number,
  out: Float64Array,
): number {
  const ux = triangles[offset + 3] - triangles[offset];
  const uy = triangles[offset + 4] - triangles[offset + 1];
  const uz = triangles[offset + 5] - triangles[offset + 2];
  const vx = triangles[offset + 6] - triangles[offset];
  const vy = triangles[offset + 7] - triangles[offset + 1];
  const vz = triangles[offset + 8] - triangles[offset + 2];
  const pu = (x - triangles[offset]) * ux + (y - triangles[offset + 1]) * uy + (z - triangles[offset + 2]) * uz;
  const pv = (x - triangles[offset]) * vx + (y - triangles[offset + 1]) * vy + (z - triangles[offset + 2]) * vz;
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const gramDeterminant = uu * vv - uv * uv;
  let s = (vv * pu - uv * pv) / gramDeterminant;
  let t = (uu * pv - uv * pu) / gramDeterminant;
  if (!(s >= 0 && t >= 0 && s + t <= 1 && gramDeterminant > 1e-12 * uu * vv)) {
    // The closest point lies on an edge. Each gain is the reduction in squared distance relative to the first vertex.
    const ww = uu - 2 * uv + vv;
    const pw = pv - pu - uv + uu;
    const alongU = pu <= 0 ? 0 : pu >= uu ? 1 : pu / uu;
    const alongV = pv <= 0 ? 0 : pv >= vv ? 1 : pv / vv;
    const alongW = pw <= 0 ? 0 : pw >= ww ? 1 : pw / ww;
    const gainU = alongU * (2 * pu - alongU * uu);
    const gainV = alongV * (2 * pv - alongV * vv);
    const isOnEdgeW = 2 * pu - uu + alongW * (2 * pw - alongW * ww) > Math.max(gainU, gainV);
    s = isOnEdgeW ? 1 - alongW : gainU >= gainV ? alongU : 0;
    t = isOnEdgeW ? alongW : gainU >= gainV ? 0 : alongV;
  }
  out[0] = triangles[offset] + s * ux + t * vx;
  out[1] = triangles[offset + 1] + s * uy + t * vy;
  out[2] = triangles[offset + 2] + s * uz + t * vz;
  return (x - out[0]) * (x - out[0]) + (y - out[1]) * (y - out[1]) + (z - out[2]) * (z - out[2]);
}

/** The squared distance from a point to the packed AABB at `boxes[offset]`. */
export function computeAabbDistanceSquared(
  boxes: Float32Array,
  offset: number,
  x: number,
  y: number,
  z: number,
): number {
  const dx = x < boxes[offset] ? boxes[offset] - x : x > boxes[offset + 3] ? x - boxes[offset + 3] : 0;
  const dy = y < boxes[offset + 1] ? boxes[offset + 1] - y : y > boxes[offset + 4] ? y - boxes[offset + 4] : 0;
  const dz = z < boxes[offset + 2] ? boxes[offset + 2] - z : z > boxes[offset + 5] ? z - boxes[offset + 5] : 0;
  return dx * dx + dy * dy + dz * dz;
}
