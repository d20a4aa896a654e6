import { box, copies, defineGenerator, group, integer, scene } from 'kineform';

export default defineGenerator({
  summary: 'Blocks that ride a wave round a turning ring.',
  params: { count: integer({ default: 12, min: 3, max: 5000, doc: 'Blocks in the ring.' }) },
  build: ({ count }) =>
    scene({ duration: 4, loops: true }, [
      group({ name: 'ring', rotation: (t) => [0, 90 * t, 0] }, [
        copies(box(0.2), { count, color: 'tomato' }, (pose, i, t) => {
          const angle = (2 * Math.PI * i) / count;
          pose.position(Math.cos(angle), 0.2 * Math.sin(3 * angle + Math.PI * t), Math.sin(angle));
        }),
      ]),
    ]),
});
