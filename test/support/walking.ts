import { createRandom, triangulated } from 'kineform';
import { Culler } from 'kineform/world';
import { Box3, PerspectiveCamera, Ray, Vector3 } from 'three';
import { transformPoints } from '../../src/math/affine.ts';
import { forEachInstance } from '../../src/scene/runtime/snapshot.ts';

/** Everything visible in a frame, in world space and as three.js types. */
function listTargets(clip, t) {
  const frame = clip.seek(t);
  const targets = [];
  forEachInstance(clip.layout, frame, (mesh, matrix, shape, copy) => {
    const { positions, cornerVertices, faceMaterials } = triangulated(mesh);
    const world = transformPoints(matrix, positions);
    const points = Array.from(cornerVertices, (vertex) => new Vector3().fromArray(world, 3 * vertex));
    const getMaterial = (face) => frame.looks[shape.materials[(faceMaterials?.[face] ?? -1) + 1] ?? shape.materials[0]];
    const id = `${clip.layout.shapes.indexOf(shape)} ${copy}`;
    targets.push({ id, points, getMaterial, box: new Box3().setFromPoints(points).expandByScalar(1e-4) });
  });
  return targets;
}

/** The hits of a ray up to the first opaque front face, by brute force. */
function findHits(targets, ray) {
  const hits = [];
  const point = new Vector3();
  for (const { id, points, getMaterial, box } of targets) {
    for (let i = ray.intersectsBox(box) ? 0 : Infinity; i < points.length; i += 3) {
      const { doubleSided, alpha } = getMaterial(i / 3);
      if (ray.intersectTriangle(points[i], points[i + 1], points[i + 2], !doubleSided, point))
        hits.push({ id, distance: point.distanceTo(ray.origin), isOpaque: alpha === 'opaque' });
    }
  }
  const end = Math.min(...hits.filter(({ isOpaque }) => isOpaque).map(({ distance }) => distance));
  return { end, hits: hits.filter(({ distance }) => distance <= end + 1e-5) };
}

/**
 * Casts rays through the images of random cameras, and counts those that hit a culled instance. `samplePosition` takes
 * a random stream. Of coplanar faces, one drawn is enough. `visibleFraction` is the mean fraction of instances drawn.
 */
export function auditCulling(
  clip,
  samplePosition,
  { viewpoints = 1000, rays = 24, times = [0], building = undefined } = {},
) {
  const random = createRandom('culling');
  const culler = new Culler(clip, building);
  const counts = { hits: 0, missed: 0, visibleFraction: 0 };
  for (const t of times) {
    const targets = listTargets(clip, t);
    for (let view = 0; view < viewpoints / times.length; view++) {
      const camera = new PerspectiveCamera(40 + 50 * random(), 0.6 + 1.6 * random());
      const position = samplePosition(random);
      const target = position.map((value, axis) => value + (random() - 0.5) * (axis === 1 && view % 4 ? 0.3 : 1));
      camera.position.fromArray(position);
      camera.lookAt(...target);
      camera.updateMatrixWorld();
      const { items, inventory } = culler.see(t, { position, target, fov: camera.fov, aspect: camera.aspect });
      const drawn = new Set(Array.from(items, (item) => `${inventory.shapes[item]} ${inventory.copies[item]}`));
      counts.visibleFraction += items.length / targets.length / viewpoints;
      for (let i = 0; i < rays; i++) {
        const through = new Vector3(2 * random() - 1, 2 * random() - 1, 0.5).unproject(camera);
        const { end, hits } = findHits(targets, new Ray(camera.position, through.sub(camera.position).normalize()));
        const isEndDrawn = hits.some(({ id, distance }) => distance > end - 1e-5 && drawn.has(id));
        counts.hits += Math.min(1, hits.length);
        if (hits.some(({ id, distance }) => !drawn.has(id) && !(distance > end - 1e-5 && isEndDrawn))) counts.missed++;
      }
    }
  }
  return counts;
}

/** A random point in an AABB. */
export const getRandomPoint = ({ min, max }, random) =>
  min.map((lower, axis) => lower + random() * (max[axis] - lower));

/** Steers a walk through waypoints, and returns the end time. Throws where the walker is stuck. */
export function followWaypoints(walk, points, { fps = 30, from = 0 } = {}) {
  let t = from;
  for (const [x, y, z] of points) {
    for (const deadline = t + 8; ; t += 1 / fps) {
      const { position, heading } = walk.state;
      const distance = Math.hypot(x - position[0], z - position[2]);
      if (distance < 0.12 && Math.abs(y - position[1]) < 0.45) break;
      if (t > deadline) throw new Error(`stuck at ${position} on the way to ${[x, y, z]}`);
      const turn = (Math.atan2(position[0] - x, position[2] - z) * 180) / Math.PI - heading;
      walk.step(t, { seconds: 0, turn });
      walk.step(t + 1 / fps, { seconds: 1 / fps, forward: Math.min(1, 0.15 + distance * Math.min(2, fps / 4)) });
    }
  }
  return t;
}
