import { CCDIKSolver } from 'three/addons/animation/CCDIKSolver.js';
import gait, { crab } from '../../dist/generators/gait/index.js';
import juggle from '../../dist/generators/juggle/index.js';
import * as k from '../../dist/index.js';
import { solveTwoBoneIk } from '../../dist/rig/two-bone-ik.js';
import { assertClose, createCliCase } from '../harness.js';

const limbsCase = {
  name: 'limbs',
  peer: "three's CCDIKSolver, 10 iterations",
  goal: 2,
  async setUp() {
    const { Bone, Skeleton, SkinnedMesh, Vector3 } = await import('three');
    const targets = Array.from({ length: 5000 }, (_, i) => [
      0.1 * Math.sin(i / 17),
      -0.5 + 0.1 * Math.sin(i / 5),
      0.25 * Math.cos(i / 10),
    ]);
    const mesh = new SkinnedMesh();
    const bones = [0, -0.36, -0.36, 0].map((y) => new Bone().translateY(y));
    mesh.add(bones[0].add(bones[1].add(bones[2])), bones[3]).bind(new Skeleton(bones));
    const solver = new CCDIKSolver(mesh, [
      { target: 3, effector: 2, links: [{ index: 1 }, { index: 0 }], iteration: 10 },
    ]);
    const ours = () =>
      targets.map((target) => solveTwoBoneIk({ root: [0, 0, 0], lengths: [0.36, 0.36], pole: [0, 0, 1] }, target).end);
    const theirs = () =>
      targets.map((target) => {
        bones[3].position.fromArray(target);
        mesh.updateMatrixWorld();
        solver.update();
        return bones[2].getWorldPosition(new Vector3()).toArray();
      });
    const sumHeights = (ends) => ends.reduce((sum, [, y]) => sum + y, 0);
    return {
      ours,
      theirs,
      check: (ourEnds, theirEnds) => assertClose(sumHeights(ourEnds) / sumHeights(theirEnds), 1, 0.01, 'ankles'),
    };
  },
};

/** A case that builds a scene and bakes it to a GLB. */
const createBakeCase = (name, build) => ({
  name,
  setUp: async () => ({ ours: async () => k.toGlb(await build()), runs: 3 }),
});

const crabsCase = {
  name: 'crabs-50-for-100-frames',
  async setUp() {
    const createPath = (x) => [0, 2].map((z) => [x, 0, z]);
    const ours = () => {
      const clip = k.compile(
        k.scene(Array.from({ length: 50 }, (_, i) => crab({ path: createPath(i), phase: i / 50 }))),
      );
      for (let frame = 0; frame < 100; frame++) clip.seek(frame / 30);
    };
    return { ours, runs: 3 };
  },
};

export default [
  limbsCase,
  crabsCase,
  createBakeCase('gait-small', () => gait()),
  createBakeCase('gait-large', () => gait({ course: 'stairs', steps: 200 })),
  createBakeCase('juggle-small', () => juggle()),
  createBakeCase('juggle-large', () =>
    juggle({ pattern: 'db97531', props: 'clubs', sloppiness: 0.3 }, { duration: 120 }),
  ),
  createCliCase('juggle-command-small', 'juggle'),
  createCliCase('juggle-command-large', 'juggle', '--pattern', 'db97531', '--sloppiness', '0.3', '--duration', '120'),
  createCliCase('gait-command-small', 'gait'),
  createCliCase('gait-command-large', 'gait', '--course', 'stairs', '--steps', '200'),
];
