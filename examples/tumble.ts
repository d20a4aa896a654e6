import { defineGenerator, fitted, hsl, star, toMesh } from 'kineform';
import { loft } from 'kineform/loft';
import { morph } from 'kineform/morph';
import { settle } from 'kineform/settle';
import { stairs } from 'kineform/stairs';
import { subdivide } from 'kineform/subdivide';

export default defineGenerator({
  summary: 'Vases, stars and pebbles tumble down a stair.',
  async build(_, { random }) {
    const flight = await stairs({
      form: 'straight',
      steps: 7,
      width: 1.6,
      going: 0.2,
      rise: 0.22,
      style: 'basement',
      wallHeight: 0,
    });
    const toys = [
      await loft({ segments: 20, rows: 2 }),
      await morph({ to: [star()], depth: 0.3 }),
      await subdivide({ mesh: 'tetrahedron', levels: 2 }),
    ].map((toy) => toMesh(fitted(toy, { size: 0.4 })));
    const dropped = Array.from({ length: 12 }, (_, i) => ({
      shape: toys[i % toys.length],
      position: [0.45 * ((i % 3) - 1), 1.9 + 0.5 * Math.floor(i / 6), -0.5 + 0.5 * (Math.floor(i / 3) % 2)] as const,
      rotation: [360 * random(), 360 * random(), 0] as const,
      velocity: [0, 0, 0.8] as const,
      color: i % 3 ? hsl(47 * i, 0.75, 0.58) : undefined,
    }));
    const fixed = { shape: fitted(flight), position: [0, 0, 0] as const, fixed: true };
    return settle({ bodies: [fixed, ...dropped], friction: 0.35, bounce: 0.3 }, { duration: 4 });
  },
});
