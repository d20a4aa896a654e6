import { box, copies, defineGenerator, hsl, integer, scene, shape, simulate, sphere } from 'kineform';

const RADIUS = 0.11;
const WALL = 1 - RADIUS;

export default defineGenerator({
  summary: 'Bouncing balls, stepped by a simulation. Click anything to toss them up again.',
  params: { count: integer({ default: 40, min: 1, max: 2000, doc: 'Balls in the tray.' }) },
  build({ count }, { random }) {
    const world = simulate({
      rate: 120,
      start: () =>
        Array.from({ length: count }, (_, i) => {
          const ballRandom = random.for(i);
          return {
            position: [ballRandom.between(-WALL, WALL), ballRandom.between(0.5, 1.7), ballRandom.between(-WALL, WALL)],
            velocity: [ballRandom.normal(0, 0.5), 0, ballRandom.normal(0, 0.5)],
          };
        }),
      step(balls, { dt, events }) {
        balls.forEach(({ position, velocity }, i) => {
          velocity[1] = events.some(({ type }) => type === 'click')
            ? random.for(i, 'toss').between(3, 5.5)
            : velocity[1] - 9.81 * dt;
          for (let axis = 0; axis < 3; axis++) {
            const [min, max] = axis === 1 ? [RADIUS, Infinity] : [-WALL, WALL];
            position[axis] += velocity[axis] * dt;
            if (position[axis] < min || position[axis] > max) velocity[axis] *= -0.82;
            position[axis] = Math.min(max, Math.max(min, position[axis]));
          }
        });
      },
    });

    return scene({ duration: 5, listeners: [world] }, [
      shape(box([2.1, 0.08, 2.1], { radius: 0.03 }), { name: 'tray', position: [0, -0.04, 0], color: '#2b3240' }),
      copies(sphere(RADIUS, { segments: 24 }), { name: 'ball', count, roughness: 0.25 }, (pose, i, t) => {
        const [x, y, z] = world.at(t)[i].position;
        pose.position(x, y, z).color(hsl(170 + (200 * i) / count, 0.8, 0.58));
      }),
    ]);
  },
});
