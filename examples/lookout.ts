import { curveOf, cylinder, defineGenerator, fitted, Ground, group, keys, scene, shape, toMesh } from 'kineform';
import { cord } from 'kineform/cord';
import { gait } from 'kineform/gait';
import { stairs } from 'kineform/stairs';
import { terrain } from 'kineform/terrain';

export default defineGenerator({
  summary: 'A walker crosses a hill and climbs a stair, while a ribbon winds up a pole.',
  async build(_, { seed }) {
    const land = await terrain({ length: 6.5, levels: 6, relief: 0.06, dimension: 2, sea: 0, snow: 0 }, { seed });
    const ground = new Ground(toMesh(land));
    const getHeight = (x: number, z: number): number => ground.heightAt(x, z) ?? 0;

    // The preset rises toward -z. Turned, it rises along +x, from x = 0.2.
    const flight = await stairs({ form: 'straight', steps: 8, going: 0.32, style: 'basement', wallHeight: 0 });
    const steps = fitted(flight, { on: [1.5, getHeight(0.2, 0) - 0.05, 0], turn: -90 });
    const walker = await gait({
      ground: toMesh([land, steps]),
      path: [
        [-2.4, 0, 1.6],
        [-1.3, 0, 0.3],
        [0, 0, 0],
        [2.4, 0, 0],
      ],
    });

    const pole = shape(cylinder(0.09, 3.4, { segments: 16 }), { position: [0, 1.5, 0], color: 'ivory' });
    const helix = curveOf((s) => [0.2 * Math.cos(25 * s), 0.2 + 2.9 * s, 0.2 * Math.sin(25 * s)]);
    const length = keys({ 0: 0.3, [walker.duration]: 3.9 });
    const ribbon = await cord({
      guide: () => helix,
      obstacles: pole,
      length,
      width: 0.14,
      thickness: 0.02,
      color: 'crimson',
      segments: 64,
    });

    return scene({ duration: walker.duration }, [
      land,
      steps,
      walker,
      group({ position: [-2, getHeight(-2, -1.2), -1.2] }, ribbon),
    ]);
  },
});
