import * as rapier from '@dimforge/rapier3d-compat';
import { settle } from '../../dist/generators/settle/index.js';
import { box, compile, createRandom } from '../../dist/index.js';
import { quatFromAxisAngle } from '../../dist/math/quaternion.js';
import { assertClose, createCliCase } from '../harness.js';

const STEPS = 600;

/** Half-metre boxes in layers of `side` by `side`, with jittered positions and yaw. */
function createHeap(count, side = 5) {
  const random = createRandom(1);
  return Array.from({ length: count }, (_, i) => ({
    position: [
      0.8 * (i % side) + 0.2 * random(),
      0.5 + 0.6 * Math.floor(i / side ** 2),
      0.8 * (Math.floor(i / side) % side) + 0.2 * random(),
    ],
    rotation: [0, 90 * random(), 0],
  }));
}

/** Evaluates every pose at every step, and returns the final mean height. */
async function simulateHeap(heap) {
  const shape = box(0.5);
  const clip = compile(await settle({ bodies: heap.map((body) => ({ ...body, shape })) }, { duration: STEPS / 60 }));
  for (let step = 1; step < STEPS; step++) clip.seek(step / 60);
  const { worlds } = clip.seek(STEPS / 60);
  return heap.reduce((sum, _, i) => sum + worlds[12 * i + 10], 0) / heap.length;
}

export default [
  {
    name: 'settle',
    peer: 'bare Rapier',
    goal: 0.77,
    async setUp() {
      await rapier.init();
      const heap = createHeap(200);
      const theirs = () => {
        const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
        const attach = (collider, body) => world.createCollider(collider.setFriction(0.6).setRestitution(0.1), body);
        attach(new rapier.ColliderDesc(new rapier.HalfSpace({ x: 0, y: 1, z: 0 })));
        const bodies = heap.map(({ position, rotation }) => {
          const [x, y, z, w] = quatFromAxisAngle([0, 1, 0], rotation[1]);
          const body = world.createRigidBody(
            rapier.RigidBodyDesc.dynamic()
              .setTranslation(...position)
              .setRotation({ x, y, z, w }),
          );
          attach(rapier.ColliderDesc.cuboid(0.25, 0.25, 0.25), body);
          return body;
        });
        const poses = new Float32Array(7 * heap.length);
        const scratch = { x: 0, y: 0, z: 0, w: 0 };
        for (let step = 0; step < STEPS; step++) {
          world.step();
          bodies.forEach((body, i) => {
            if (body.isSleeping()) return;
            body.translation(scratch);
            poses[7 * i] = scratch.x;
            poses[7 * i + 1] = scratch.y;
            poses[7 * i + 2] = scratch.z;
            body.rotation(scratch);
            poses[7 * i + 3] = scratch.x;
            poses[7 * i + 4] = scratch.y;
            poses[7 * i + 5] = scratch.z;
            poses[7 * i + 6] = scratch.w;
          });
        }
        world.free();
        return heap.reduce((sum, _, i) => sum + poses[7 * i + 1], 0) / heap.length;
      };
      return {
        ours: () => simulateHeap(heap),
        theirs,
        check: (a, b) => assertClose(a, b, 0.15 * b, 'the mean heights'),
      };
    },
  },
  { name: 'settle-large', setUp: () => ({ ours: () => simulateHeap(createHeap(2000, 16)), runs: 3 }) },
  createCliCase('settle-command-small', 'settle'),
  createCliCase(
    'settle-command-large',
    'settle',
    '--bodies',
    JSON.stringify(createHeap(1000, 16).map((body) => ({ ...body, scale: 0.5 }))),
  ),
];
