import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { refine, subdivideMesh } from '../../dist/generators/subdivide/index.js';
import * as k from '../../dist/index.js';
import { assertClose, createCliCase, createTemporaryPath, ROOT, startPeerProcess } from '../harness.js';

const LEVELS = 5;
const GRID = { 'catmull-clark': 13, loop: 9 };

/** A bumpy ball made of a cube with 13 x 13 quads or 9 x 9 pairs of triangles on each side. */
function createCage(scheme) {
  const cells = GRID[scheme];
  const points = [];
  const faces = [];
  const indices = new Map();
  const addVertex = (grid) => {
    const [x, y, z] = grid.map((value) => value - cells / 2);
    const factor = (1 + 0.1 * Math.sin(x) * Math.cos(y + z)) / Math.hypot(x, y, z);
    if (!indices.has(`${grid}`)) indices.set(`${grid}`, points.push([x * factor, y * factor, z * factor]) - 1);
    return indices.get(`${grid}`);
  };
  for (let side = 0; side < 6; side++) {
    for (let cell = 0; cell < cells * cells; cell++) {
      const u = cell % cells;
      const v = Math.floor(cell / cells);
      const getVertex = (du, dv) =>
        addVertex([0, 1, 2].map((axis) => [side < 3 ? cells : 0, u + du, v + dv][(axis + side) % 3]));
      const quad = [getVertex(0, 0), getVertex(1, 0), getVertex(1, 1), getVertex(0, 1)];
      const [a, b, c, d] = side < 3 ? quad : quad.reverse();
      faces.push(
        ...(scheme === 'loop'
          ? [
              [a, b, c],
              [a, c, d],
            ]
          : [[a, b, c, d]]),
      );
    }
  }
  return { points, faces, mesh: k.createMesh({ points, faces }) };
}

/** Compiles and starts the native peer, which needs Debian's g++ and libosd-dev. A command's round trip is about 0.1 ms. */
function startOpenSubdiv({ points, faces }) {
  const program = createTemporaryPath('opensubdiv');
  execFileSync('g++', ['-O3', join(ROOT, 'bench/peers/opensubdiv.cpp'), '-losdCPU', '-o', program], {
    stdio: 'inherit',
  });
  const { tell, ask, end } = startPeerProcess(program);
  tell([LEVELS, faces[0].length, points.length, faces.length, ...points.flat(), ...faces.flat()].join(' '));
  const check = async (mesh) => {
    const [faceCount, vertexCount, squares] = (await ask('sums')).split(' ').map(Number);
    end();
    assertClose(k.faceCountOf(mesh), faceCount, 0, 'faces');
    assertClose(k.vertexCountOf(mesh), vertexCount, 0, 'vertices');
    assertClose(mesh.positions.reduce((sum, value) => sum + value * value, 0) / squares, 1, 1e-6, 'positions');
    return `${faceCount} faces`;
  };
  return { ask, check };
}

const createNativeCase = (scheme) => ({
  name: scheme,
  peer: 'native OpenSubdiv',
  goal: 2,
  setUp() {
    const cage = createCage(scheme);
    const { ask, check } = startOpenSubdiv(cage);
    return {
      ours: () => subdivideMesh(cage.mesh, { scheme, levels: LEVELS }),
      theirs: () => ask('refine'),
      check,
      warmUps: 2,
    };
  },
});

const createNpmCase = (scheme, peer, setUpPeer) => ({
  name: `${scheme}-npm`,
  peer,
  goal: 100,
  async setUp() {
    const cage = createCage(scheme);
    const check = (mesh, count) => assertClose(k.faceCountOf(mesh), count, 0, 'faces');
    return {
      ours: () => subdivideMesh(cage.mesh, { scheme, levels: LEVELS }),
      theirs: await setUpPeer(cage),
      check,
      runs: 3,
      warmUps: 0,
    };
  },
});

export default [
  createNativeCase('catmull-clark'),
  createNpmCase('catmull-clark', 'gl-catmull-clark', async ({ points, faces }) => {
    const { default: catmullClark } = await import('gl-catmull-clark');
    return () => catmullClark(points, faces, LEVELS, false).cells.length;
  }),
  createNativeCase('loop'),
  createNpmCase('loop', 'three-subdivide', async ({ mesh }) => {
    const [{ LoopSubdivision }, { toBufferGeometry }] = await Promise.all([
      // The package's main file is CommonJS, and its require('three') fails while three is being imported.
      import('three-subdivide/build/index.module.js'),
      import('../../dist/player/three/index.js'),
    ]);
    const geometry = toBufferGeometry(mesh).deleteAttribute('normal');
    return () => LoopSubdivision.modify(geometry, LEVELS, { split: false }).attributes.position.count / 3;
  }),
  {
    name: 'resubdivide',
    peer: "OpenSubdiv's stencils",
    goal: 1,
    async setUp() {
      const cage = createCage('catmull-clark');
      const { ask, check } = startOpenSubdiv(cage);
      const refiner = refine(cage.mesh, { levels: LEVELS });
      const positions = new Float32Array(refiner.mesh.positions.length);
      await ask('refine');
      await ask('stencils');
      return {
        ours: () => refiner.apply(positions, cage.mesh.positions),
        theirs: () => ask('apply'),
        check: () => check({ ...refiner.mesh, positions }),
        runs: 15,
        warmUps: 3,
      };
    },
  },
  createCliCase('subdivide-command-small', 'subdivide'),
  createCliCase('subdivide-command-large', 'subdivide', '--levels', '6'),
  createCliCase('loft-command-small', 'loft'),
  createCliCase('loft-command-large', 'loft', '--segments', '384', '--rows', '48'),
];
