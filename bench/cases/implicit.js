import * as blobs from '../../dist/generators/blobs/index.js';
import { contact } from '../../dist/generators/contact/index.js';
import { movingFront } from '../../dist/generators/levelset/index.js';
import * as k from '../../dist/index.js';
import { assertClose, createTemporaryPath, runCli } from '../harness.js';

const SIZE = 256;
const RADIUS = 0.15;
const UNIT_CUBE = { min: [0, 0, 0], max: [1, 1, 1] };

const metaballs = {
  name: 'metaballs',
  peer: 'three MarchingCubes',
  goal: 2,
  async setUp(createMesh) {
    const [{ MeshBasicMaterial }, { MarchingCubes }] = await Promise.all([
      import('three'),
      import('three/addons/objects/MarchingCubes.js'),
    ]);
    const random = k.createRandom(1);
    const centers = Array.from({ length: 64 }, () => [0, 1, 2].map(() => random.between(0.2, 0.8)));
    // Each side keeps its buffers from one frame to the next, as it would in an animation.
    const field = blobs.metaballs(centers.map((center) => ({ center: () => center, radius: RADIUS })));
    const { meshAt } = blobs.isosurface(field, { bounds: UNIT_CUBE, resolution: SIZE, duration: 0 });
    const cubes = new MarchingCubes(SIZE, new MeshBasicMaterial(), false, false, 1_000_000);
    cubes.isolation = 0.5;
    // Its addBall has another falloff, so Wyvill's is accumulated in the same way: row by row, only within each ball.
    const theirs = () => {
      cubes.reset();
      const values = cubes.field;
      const radiusInCells = RADIUS * SIZE;
      const inverse = 1 / radiusInCells ** 2;
      for (const center of centers) {
        const [cx, cy, cz] = center.map((coordinate) => coordinate * SIZE);
        for (let z = Math.ceil(cz - radiusInCells); z <= cz + radiusInCells; z++) {
          for (let y = Math.ceil(cy - radiusInCells); y <= cy + radiusInCells; y++) {
            const remainder = radiusInCells * radiusInCells - (y - cy) * (y - cy) - (z - cz) * (z - cz);
            if (remainder <= 0) continue;
            const row = SIZE * (y + SIZE * z);
            for (
              let x = Math.ceil(cx - Math.sqrt(remainder)), last = Math.floor(cx + Math.sqrt(remainder));
              x <= last;
              x++
            ) {
              const u = (remainder - (x - cx) * (x - cx)) * inverse;
              values[row + x] += u * u * (5 / 9 + (4 / 9) * u);
            }
          }
        }
      }
      cubes.update();
      return cubes.geometry;
    };
    const check = (mesh, { attributes, index, drawRange }) => {
      const other = k.triangleMesh(
        attributes.position.array,
        Uint32Array.from(index.array.subarray(0, drawRange.count)),
      );
      assertClose(k.volumeOf(mesh), Math.abs(k.volumeOf(other)) / 8, 1e-5, 'volumes');
      assertClose(k.triangleCountOf(mesh) / k.triangleCountOf(other), 1, 1e-3, 'triangle counts');
      return `${k.triangleCountOf(mesh)} triangles`;
    };
    return { ours: (run) => (createMesh ? createMesh(field) : meshAt(10 + run)), theirs, check, runs: 15, warmUps: 4 };
  },
};

const field = {
  name: 'field',
  peer: 'manifold levelSet',
  goal: 20,
  async setUp() {
    const wasm = await (await import('manifold-3d')).default();
    wasm.setup();
    const random = k.createRandom(2);
    const smooth = 0.04;
    const parts = Array.from({ length: 30 }, () => [
      ...[0, 1, 2].map(() => random.between(0.2, 0.8)),
      random.between(0.05, 0.1),
    ]);
    const shapes = [(r) => blobs.sphere(r), (r) => blobs.box(1.6 * r), (r) => blobs.torus(r, 0.4 * r)];
    const ours = () =>
      blobs.polygonize(
        blobs.union(
          parts.map(([x, y, z, r], i) => shapes[i % 3](r).translate([x, y, z])),
          { smooth },
        ),
        { bounds: UNIT_CUBE, resolution: SIZE },
      );
    // The usual chain of quadratic blends. It differs from ours only where three parts meet.
    const numbers = Float64Array.from(parts.flat());
    const evaluateField = (point) => {
      let minDistance = 1e9;
      for (let i = 0; i < 30; i++) {
        const x = point[0] - numbers[4 * i];
        const y = point[1] - numbers[4 * i + 1];
        const z = point[2] - numbers[4 * i + 2];
        const r = numbers[4 * i + 3];
        let d;
        if (i % 3 === 0) d = Math.sqrt(x * x + y * y + z * z) - r;
        else if (i % 3 === 2) d = Math.sqrt((Math.sqrt(x * x + z * z) - r) ** 2 + y * y) - 0.4 * r;
        else {
          const a = Math.abs(x) - 0.8 * r;
          const b = Math.abs(y) - 0.8 * r;
          const c = Math.abs(z) - 0.8 * r;
          d =
            Math.sqrt(Math.max(a, 0) ** 2 + Math.max(b, 0) ** 2 + Math.max(c, 0) ** 2) + Math.min(Math.max(a, b, c), 0);
        }
        const overlap = Math.max(smooth - Math.abs(d - minDistance), 0);
        minDistance = Math.min(d, minDistance) - (overlap * overlap) / (4 * smooth);
      }
      return -minDistance;
    };
    // It samples two interleaved lattices, so this spacing gives it as many samples as 256³.
    const theirs = () => wasm.Manifold.levelSet(evaluateField, UNIT_CUBE, Math.cbrt(2) / SIZE);
    const check = (mesh, solid) => {
      assertClose(k.volumeOf(mesh) / solid.volume(), 1, 0.01, 'volumes');
      return `${k.triangleCountOf(mesh)} triangles`;
    };
    return { ours, theirs, check, runs: 1, warmUps: 0 };
  },
};

function createStandaloneCase(name, ours, check, runs = 3) {
  return { name, setUp: () => ({ ours, check, runs, warmUps: runs > 1 ? 1 : 0 }) };
}

const describeMesh = (mesh) => `${k.triangleCountOf(mesh)} triangles`;

/** The same metaballs through one call, which computes their bounds and allocates all its buffers. */
const once = {
  ...metaballs,
  name: 'metaballs-once',
  goal: undefined,
  setUp: () => metaballs.setUp((balls) => blobs.polygonize(balls, { cellSize: 1 / SIZE })),
};

/** Ten times the default surface takes about 3.2 times the resolution. */
const sized = [
  ...[64, 202].map((resolution) =>
    createStandaloneCase(
      `blobs-${resolution}`,
      async () => k.toMesh(await blobs.blobs({ resolution }), 1),
      describeMesh,
      7,
    ),
  ),
  ...[24, 76].map((resolution) =>
    createStandaloneCase(`contact-${resolution}`, async () => k.toMesh(await contact({ resolution }), 3), describeMesh),
  ),
  // Four cells of travel at each size, so that the time shows what a step costs.
  ...[64, 202].map((resolution) =>
    createStandaloneCase(
      `levelset-${resolution}`,
      () => movingFront(blobs.sphere(), { speed: -8 / resolution, resolution }).meshAt(0.5),
      (mesh) => {
        assertClose(k.boundsOf(mesh).max[0], 0.5 - 4 / resolution, 0.2 / resolution, 'radii');
        return describeMesh(mesh);
      },
      1,
    ),
  ),
];

const commands = [
  ...['blobs', 'contact', 'levelset'].map((name) =>
    createStandaloneCase(
      `${name}-command`,
      () => runCli('build', name, '-o', createTemporaryPath('a.glb')),
      undefined,
      1,
    ),
  ),
  createStandaloneCase(
    'blobs-command-512',
    () => runCli('build', 'blobs', '--resolution', '512', '-o', createTemporaryPath('a.stl')),
    undefined,
    1,
  ),
  createStandaloneCase(
    'contact-command-76',
    () => runCli('build', 'contact', '--resolution', '76', '-o', createTemporaryPath('a.stl')),
    undefined,
    1,
  ),
  createStandaloneCase(
    'levelset-command-128',
    () => runCli('build', 'levelset', '--resolution', '128', '-o', createTemporaryPath('a.stl')),
    undefined,
    1,
  ),
];

export default [metaballs, once, field, ...sized, ...commands];
