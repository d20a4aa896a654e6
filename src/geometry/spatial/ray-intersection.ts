/**
 * The slab test: the ray parameter at which `ray` (origin xyz, direction xyz) enters the packed AABB at
 * `boxes[offset]`, or Infinity.
 */
export function intersectRayAabb(ray: ArrayLike<number>, boxes: ArrayLike<number>, offset: number): number {
  let entryDistance = 0;
  let exitDistance = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const low = boxes[offset + axis] - ray[axis];
    const high = boxes[offset + axis + 3] - ray[axis];
    const direction = ray[axis + 3];
    if (direction === 0 && (low > 0 || high < 0)) return Infinity;
    if (direction === 0) continue;
    entryDistance = Math.max(entryDistance, (direction > 0 ? low : high) / direction);
    exitDistance = Math.min(exitDistance, (direction > 0 ? high : low) / direction);
  }
  return entryDistance <= exitDistance ? entryDistance : Infinity;
}

/** The tolerance on barycentric coordinates, so that no ray passes between two adjacent triangles. */
const BARYCENTRIC_EPSILON = 1e-9;

/**
 * The two-sided Möller-Trumbore test: the ray parameter of the intersection with the triangle at `triangles[offset]`,
 * or Infinity. `hit` receives the barycentric coordinates of the second and third vertex, and the determinant, which is
 * positive for a front face.
 */
export function intersectRayTriangle(
  ray: ArrayLike<number>,
  triangles: ArrayLike<number>,
  offset: number,
  hit?: Float64Array,
): number {
  const ux = triangles[offset + 3] - triangles[offset];
  const uy = triangles[offset + 4] - triangles[offset + 1];
  const uz = triangles[offset + 5] - triangles[offset + 2];
  const vx = triangles[offset + 6] - triangles[offset];
  const vy = triangles[offset + 7] - triangles[offset + 1];
  const vz = triangles[offset + 8] - triangles[offset + 2];
  const px = ray[4] * vz - ray[5] * vy;
  const py = ray[5] * vx - ray[3] * vz;
  const pz = ray[3] * vy - ray[4] * vx;
  const determinant = ux * px + uy * py + uz * pz;
  const ox = ray[0] - triangles[offset];
  const oy = ray[1] - triangles[offset + 1];
  const oz = ray[2] - triangles[offset + 2];
  const s = (ox * px + oy * py + oz * pz) / determinant;
  if (!(s >= -BARYCENTRIC_EPSILON && s <= 1 + BARYCENTRIC_EPSILON)) return Infinity;
  const qx = oy * uz - oz * uy;
  const qy = oz * ux - ox * uz;
  const qz = ox * uy - oy * ux;
  const t = (ray[3] * qx + ray[4] * qy + ray[5] * qz) / determinant;
  const distance = (vx * qx + vy * qy + vz * qz) / determinant;
  if (!(t >= -BARYCENTRIC_EPSILON && s + t <= 1 + BARYCENTRIC_EPSILON && distance >= 0)) return Infinity;
  if (hit) {
    hit[0] = s;
    hit[1] = t;
    hit[2] = determinant;
  }
  return distance;
}
