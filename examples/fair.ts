import { cylinder, defineGenerator, fitted, group, type Scene, scene, shape, speed } from 'kineform';
import { building } from 'kineform/building';
import { hoberman } from 'kineform/hoberman';
import { juggle } from 'kineform/juggle';
import { plant } from 'kineform/plant';

const SECONDS = 6;

/** Retimes a loop slightly, so that it repeats a whole number of times. */
const fitLoop = (loop: Scene): Scene =>
  speed(loop, (loop.duration * Math.max(1, Math.round(SECONDS / loop.duration))) / SECONDS);

export default defineGenerator({
  summary: 'A juggler performs before a house, between trees in the wind and under a sphere that breathes.',
  async build(_, { seed }) {
    const house = await building({ garden: false }, { seed });
    const tree = await plant({ species: 'birch', grow: false, wind: 0.4, joints: 120 }, { seed, duration: SECONDS });
    const juggler = await juggle({ pattern: '531', props: 'clubs' });
    const sphere = await hoberman({ base: 'cuboctahedron', units: 2 });
    return scene({ duration: SECONDS, loops: true }, [
      shape(cylinder(5, 0.2, { segments: 96 }), { position: [0, -0.1, 0], color: '#8fb562', roughness: 1 }),
      fitted(house, { size: 6, on: [-0.3, 0, -1.3] }),
      fitted(tree, { size: 4.4, on: [-3.6, 0, 1.4] }),
      fitted(fitLoop(juggler), { size: 2.4, on: [0.4, 0, 3.2], turn: 20 }),
      group({ position: [4.8, 3.4, -0.6], rotation: (t) => [0, (360 * t) / SECONDS, 0], scale: 0.2 }, fitLoop(sphere)),
    ]);
  },
});
