import {
  box,
  cylinder,
  defineGenerator,
  group,
  hsl,
  integer,
  number,
  scene,
  shape,
  sphere,
  spline,
  sweep,
} from 'kineform';

const DURATION = 24;
const TOP = 1.75;

export default defineGenerator({
  summary: 'A pendulum wave: each bob swings a little faster than the last, and all come back in line.',
  params: {
    count: integer({ default: 18, min: 2, max: 40, doc: 'Pendulums in the row.' }),
    swing: number({ default: 26, min: 0, max: 60, unit: 'degrees', doc: 'How far they are pulled back.' }),
  },
  build({ count, swing }) {
    const width = 0.17 * count;
    const brass = { color: '#d9b36c', metalness: 1, roughness: 0.3 };
    const bob = sphere(0.075);
    const thread = cylinder(0.003, 1, { segments: 6 });

    const pendulums = Array.from({ length: count }, (_, i) => {
      const fraction = i / (count - 1);
      const swings = 11 + i;
      const length = 1.5 - 0.75 * Math.sqrt(fraction);
      const getAngle = (t: number) => swing * Math.cos((2 * Math.PI * swings * t) / DURATION);
      return group(
        {
          name: `pendulum-${i + 1}`,
          position: [(fraction - 0.5) * width, TOP, 0],
          rotation: (t) => [getAngle(t), 0, 0],
        },
        [
          shape(thread, { position: [0, -length / 2, 0], scale: [1, length, 1], color: '#555b66' }),
          shape(bob, { position: [0, -length, 0], color: hsl(350 + 230 * fraction, 0.78, 0.55), roughness: 0.2 }),
        ],
      );
    });

    const arch = sweep(
      0.022,
      spline([
        [0, 0.05, -0.62],
        [0, 1.05, -0.42],
        [0, TOP, 0],
        [0, 1.05, 0.42],
        [0, 0.05, 0.62],
      ]),
      { segments: 64 },
    );
    return scene({ duration: DURATION, loops: true }, [
      shape(box([width + 0.7, 0.08, 1.5], { radius: 0.03 }), {
        name: 'base',
        position: [0, 0.04, 0],
        color: '#2b3240',
      }),
      group({ name: 'frame', material: brass }, [
        shape(cylinder(0.018, width + 0.4), { position: [0, TOP, 0], rotation: [0, 0, 90] }),
        [-1, 1].map((side) => shape(arch, { position: [side * (width / 2 + 0.2), 0, 0] })),
      ]),
      pendulums,
    ]);
  },
});
