import { createRandom, spline, toMesh } from 'kineform';
import { growCord, Obstacles } from 'kineform/cord';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';
import { computeMinClearance, createRandomGuide } from '../support/cords.ts';

test('no cord enters the Spot mesh, whether its guide goes around or through it', async () => {
  const spotMesh = toMesh(await load(getCorpusPath('meshes/spot/spot_triangulated.obj')));
  const obstacles = new Obstacles(spotMesh);
  for (let seed = 0; seed < 90; seed++) {
    const guide = spline(createRandomGuide(createRandom(seed), seed % 2 ? 0.7 : 1.5));
    const line = growCord(guide, { obstacles, radius: 0.02, stiffness: [0, 0.3, 1][seed % 3] });
    expect([seed, computeMinClearance(line, spotMesh, 0.01) > 0.018]).toEqual([seed, true]);
  }
});
