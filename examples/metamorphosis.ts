import { defineGenerator, fitted, sequence } from 'kineform';
import { bricks } from 'kineform/bricks';
import { origami } from 'kineform/origami';
import { plant } from 'kineform/plant';

export default defineGenerator({
  summary: 'A tree grows, turns into bricks, and the bricks fly into a paper crane.',
  async build(_, { seed }) {
    const tree = fitted(await plant({ species: 'pine', joints: 150 }, { seed, duration: 3 }), { size: 2 });
    const crane = fitted(await origami({ model: 'crane', arrows: false, backColor: '#e0393e' }), { size: 2.8 });
    const flight = await bricks(
      { from: tree, to: crane, place: 'together', motion: 'jump', layers: 26, hold: 0.1 },
      { seed, duration: 5 },
    );
    return sequence(tree, flight);
  },
});
