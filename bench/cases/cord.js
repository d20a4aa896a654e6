import { growCord, Obstacles } from '../../dist/generators/cord/index.js';
import * as k from '../../dist/index.js';
import { assertClose, createCliCase } from '../harness.js';

const CORD_COUNT = 100;
const STEP_COUNT = 500;

/** A bumpy sphere of 70,000 triangles. */
function createBumpySphere() {
  const getPoint = (u, v) => {
    const longitude = 2 * Math.PI * u;
    const latitude = Math.PI * (v - 0.5);
    const radius = 1 + 0.05 * Math.sin(7 * longitude) * Math.sin(6 * latitude) * Math.cos(latitude);
    return [Math.sin(longitude) * Math.cos(latitude), Math.sin(latitude), Math.cos(longitude) * Math.cos(latitude)].map(
      (value) => radius * value,
    );
  };
  return k.triangulated(k.surface(getPoint, { columns: 250, rows: 140, closedU: true }));
}

const cords = {
  name: 'cords',
  peer: 'one three-mesh-bvh ray per step',
  goal: 2,
  async setUp() {
    const [{ Ray, Vector3, DoubleSide }, { MeshBVH }, { toBufferGeometry }] = await Promise.all([
      import('three'),
      import('three-mesh-bvh'),
      import('../../dist/player/three/index.js'),
    ]);
    const mesh = createBumpySphere();
    const guides = Array.from({ length: CORD_COUNT }, (_, i) =>
      k.curveOf((s) => [2 * Math.cos(i + 7 * s), (i / CORD_COUNT - 0.5) * (1 - 2 * s), 2 * Math.sin(i + 7 * s)]),
    );
    const obstacles = new Obstacles(mesh);
    const bvh = new MeshBVH(toBufferGeometry(mesh));
    const ours = () => guides.map((guide) => growCord(guide, { obstacles, radius: 0.01, steps: STEP_COUNT }));
    // The loop of Coleman and Singh (2004): the cord grows to the ray hit, offset by its radius.
    const theirs = () =>
      guides.map((guide) => {
        const ray = new Ray();
        const target = new Vector3();
        const line = [guide.pointAt(0)];
        ray.origin.fromArray(line[0]);
        for (let step = 1; step <= STEP_COUNT; step++) {
          const maxDistance = target.fromArray(guide.pointAt(step / STEP_COUNT)).distanceTo(ray.origin);
          const hit = bvh.raycastFirst(ray.lookAt(target), DoubleSide, 0, maxDistance);
          if (hit) line.push(ray.origin.copy(hit.point).addScaledVector(hit.face.normal, 0.01).toArray());
        }
        return [...line, guide.pointAt(1)];
      });
    const sumLengths = (lines) =>
      lines
        .flatMap((line) =>
          line.slice(1).map((point, i) => Math.hypot(...point.map((value, axis) => value - line[i][axis]))),
        )
        .reduce((a, b) => a + b);
    return {
      ours,
      theirs,
      runs: 5,
      check: (actual, expected) => assertClose(sumLengths(actual) / sumLengths(expected), 1, 0.05, 'lengths'),
    };
  },
};

export default [
  cords,
  createCliCase('cord-command-small', 'cord'),
  createCliCase('cord-command-large', 'cord', '--count', '10'),
];
