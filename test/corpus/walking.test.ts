import { compile, createRandom } from 'kineform';
import { load } from 'kineform/node';
import { Walk } from 'kineform/world';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';
import { auditCulling, getRandomPoint } from '../support/walking.ts';

const params = { building: getCorpusPath('unigrafix/soda-hall-floor5.ug') };
const clip = compile(await load('walkthrough', { params, up: 'z', scale: 0.0254 }));
const FLOOR = { min: [14.4, 24.9, -61.5], max: [63.6, 27.6, -21.4] };

test('in Soda Hall nothing that a ray can hit is culled, from 1,000 viewpoints', () => {
  const { hits, missed, visibleFraction } = auditCulling(clip, (random) => getRandomPoint(FLOOR, random), {
    rays: 100,
  });
  expect(missed).toBe(0);
  expect(hits).toBeGreaterThan(80_000);
  expect(visibleFraction).toBeLessThan(0.2);
});

test('a walk in Soda Hall starts indoors, and stays on its floor', () => {
  const walk = new Walk(clip);
  const random = createRandom(1);
  const visited = new Set();
  expect(walk.indoors).toBe(true);
  for (let t = 0, turn = 0; t < 240; t += 0.2) {
    const [fromX, , fromZ] = walk.state.position;
    const [x, y, z] = walk.step(t, { seconds: 0.2, forward: 1, turn }).position;
    turn = Math.hypot(x - fromX, z - fromZ) < 0.2 ? 180 * (random() - 0.5) : 0;
    expect(y).toBeCloseTo(981 * 0.0254, 0);
    visited.add(`${Math.round(x / 2)} ${Math.round(z / 2)}`);
  }
  expect(visited.size).toBeGreaterThan(20);
});
