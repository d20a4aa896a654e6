import { statSync } from 'node:fs';
import { bricks, Flock, fitBricks, voxelize } from '../../dist/generators/bricks/index.js';
import * as k from '../../dist/index.js';
import { assertClose, createTemporaryPath, runCli } from '../harness.js';

const RESOLUTION = 256;

/** 131,072 triangles inside the cube from -1 to 1. */
function createBumpyTorus() {
  const points = [];
  const triangles = [];
  const getVertexIndex = (i, j) => (i % RESOLUTION) * RESOLUTION + (j % RESOLUTION);
  for (let i = 0; i < RESOLUTION; i++) {
    for (let j = 0; j < RESOLUTION; j++) {
      const [u, v] = [i, j].map((n) => (2 * Math.PI * n) / RESOLUTION);
      const tubeRadius = 0.28 + 0.04 * Math.sin(9 * u) * Math.sin(7 * v);
      const radius = 0.65 + tubeRadius * Math.cos(v);
      points.push(radius * Math.cos(u), tubeRadius * Math.sin(v), radius * Math.sin(u));
      triangles.push(
        getVertexIndex(i, j),
        getVertexIndex(i, j + 1),
        getVertexIndex(i + 1, j + 1),
        getVertexIndex(i, j),
        getVertexIndex(i + 1, j + 1),
        getVertexIndex(i + 1, j),
      );
    }
  }
  return k.triangleMesh(Float32Array.from(points), Uint32Array.from(triangles));
}

/** The peer tests only cell centres, as `thin: false` does. The default also detects thin parts. */
const createVoxelizeCase = (name, thin, goal) => ({
  name,
  peer: 'three-mesh-bvh parity rays',
  goal,
  async setUp() {
    const [three, { MeshBVH }] = await Promise.all([import('three'), import('three-mesh-bvh')]);
    const mesh = createBumpyTorus();
    const cellSize = 2 / RESOLUTION;
    const grid = {
      size: [RESOLUTION, RESOLUTION, RESOLUTION],
      origin: [-1, -1, -1],
      cellSize: [cellSize, cellSize, cellSize],
    };
    const theirs = () => {
      const geometry = new three.BufferGeometry()
        .setAttribute('position', new three.BufferAttribute(mesh.positions, 3))
        .setIndex(new three.BufferAttribute(mesh.cornerVertices.slice(), 1));
      const bvh = new MeshBVH(geometry);
      const ray = new three.Ray();
      const cells = new Uint8Array(RESOLUTION ** 3);
      ray.direction.set(1, 0, 0);
      for (let row = 0; row < RESOLUTION ** 2; row++) {
        ray.origin.set(
          -1,
          (Math.floor(row / RESOLUTION) + 0.5) * cellSize - 1,
          ((row % RESOLUTION) + 0.5) * cellSize - 1,
        );
        const hits = bvh
          .raycast(ray, three.DoubleSide)
          .map(({ distance }) => RESOLUTION * row + Math.round(distance / cellSize));
        hits.sort((a, b) => a - b);
        for (let i = 1; i < hits.length; i += 2) cells.fill(1, hits[i - 1], hits[i]);
      }
      return cells;
    };
    const check = (ourCells, theirCells) => {
      const solidCount = theirCells.filter(Boolean).length;
      const differingCount = ourCells.filter((value, i) => value !== theirCells[i]).length;
      assertClose(differingCount / solidCount, 0, 1e-4, 'cells');
      return `${solidCount} cells, of which ${differingCount} differ`;
    };
    return { ours: () => voxelize(mesh, grid, { thin }).cells, theirs, check, runs: 11, warmUps: 3 };
  },
});

const AGENT_COUNT = 10_000;

const flockCase = {
  name: 'flock',
  peer: 'yuka',
  goal: 10,
  async setUp() {
    const yuka = await import('yuka');
    const random = k.createRandom(1);
    const side = 12;
    const dt = 1 / 60;
    const start = Float64Array.from({ length: 3 * AGENT_COUNT }, () => random.between(-side / 2, side / 2));
    // Both sides separate by 1 / distance and seek the origin with a force of 1.
    const boids = new Flock(AGENT_COUNT, { range: 1, avoidance: 1, aiming: 1e9, mostPull: 1, drag: 1, mostSpeed: 1 });
    const manager = new yuka.EntityManager();
    manager.spatialIndex = new yuka.CellSpacePartitioning(side, side, side, 6, 6, 6);
    const vehicles = Array.from({ length: AGENT_COUNT }, (_, i) => {
      const vehicle = Object.assign(new yuka.Vehicle(), {
        updateNeighborhood: true,
        updateOrientation: false,
        maxForce: 1e9,
      });
      vehicle.steering.add(new yuka.SeparationBehavior()).add(new yuka.SeekBehavior(new yuka.Vector3()));
      vehicle.position.fromArray(start, 3 * i);
      manager.add(vehicle);
      return vehicle;
    });
    manager.update(0);
    const ours = () => {
      boids.positions.set(start);
      boids.velocities.fill(0);
      boids.step(dt);
    };
    const theirs = () => {
      for (const [i, { position, velocity }] of vehicles.entries()) {
        position.fromArray(start, 3 * i);
        velocity.set(0, 0, 0);
      }
      manager.update(dt);
    };
    const check = () => {
      // The peer moves each agent before the next one's neighbour query, so only the median error is compared.
      const relativeErrors = vehicles.map(
        ({ velocity }, i) =>
          velocity.distanceTo(new yuka.Vector3().fromArray(boids.velocities, 3 * i)) / velocity.length(),
      );
      assertClose(relativeErrors.sort((a, b) => a - b)[AGENT_COUNT / 2], 0, 0.02, 'velocities');
      return `${((2 * boids.pairCount) / AGENT_COUNT).toFixed(1)} neighbours each`;
    };
    return { ours, theirs, check, runs: 21, warmUps: 5 };
  },
};

const createFitCase = (name, layers) => ({
  name,
  setUp: () => ({
    ours: () => fitBricks([k.box(), k.sphere()], { layers, colors: ['white', 'blue'] }),
    check: ({ moves }) => `${moves.length} bricks`,
    runs: 5,
  }),
});

const createMotionCase = (name, params) => ({
  name,
  setUp: () => ({
    ours: () => bricks(params),
    check: (brickScene) => `${brickScene.reportAt(0).bricks} bricks, ${brickScene.reportAt(0).overlaps} overlaps`,
    runs: 3,
    warmUps: 0,
  }),
});

const seekCase = {
  name: 'bricks-seek',
  async setUp() {
    const clip = k.compile(await bricks());
    return { ours: (run) => clip.seek(3 + run / 60), runs: 61, warmUps: 20 };
  },
};

const createCommandCase = (name, ...flags) => ({
  name,
  setUp() {
    const path = createTemporaryPath('bricks.glb');
    const check = () => `${(statSync(path).size / 2 ** 20).toFixed(1)} MB`;
    return { ours: () => runCli('build', 'bricks', ...flags, '-o', path), check, runs: 3, warmUps: 0 };
  },
});

export default [
  createVoxelizeCase('voxelize', false, 10),
  createVoxelizeCase('voxelize-thin', true),
  flockCase,
  createFitCase('bricks-fit-10k', 48),
  createFitCase('bricks-fit-100k', 112),
  createMotionCase('bricks-planned', {}),
  createMotionCase('bricks-planned-5k', { layers: 36 }),
  createMotionCase('bricks-flock', { motion: 'flock' }),
  createMotionCase('bricks-flock-3k', { motion: 'flock', layers: 28 }),
  seekCase,
  createCommandCase('bricks-command'),
  createCommandCase('bricks-command-5k', '--layers', '36'),
];
