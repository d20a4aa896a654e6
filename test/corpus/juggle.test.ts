import { readFileSync } from 'node:fs';
import { compile } from 'kineform';
import juggle, { parseSiteswap, Routine } from 'kineform/juggle';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';
import { computeMaxDifference } from '../support/figures.ts';
import { findPhysicsViolations } from '../support/juggling.ts';

const { patterns, malformed } = JSON.parse(readFileSync(getCorpusPath('siteswap/patterns.json'), 'utf8'));

test.each(patterns.filter(({ valid }) => valid))(
  '$pattern is juggled in a loop with $objects props',
  async ({ pattern, objects, writtenBeats }) => {
    const juggleScene = await juggle({ pattern });
    const siteswap = parseSiteswap(pattern);
    const clip = compile(juggleScene);
    expect([juggleScene.reportAt(0).balls, siteswap.writtenBeats, juggleScene.loops]).toEqual([
      objects,
      writtenBeats,
      true,
    ]);
    expect(juggleScene.reportAt(0).collisions).toEqual([]);
    expect(clip.layout.names.filter((name) => /^prop-\d+$/.test(name))).toHaveLength(objects);
    expect(computeMaxDifference([...clip.seek(0).worlds], clip.seek(juggleScene.duration - 1e-7).worlds)).toBeLessThan(
      1e-4,
    );
    expect(findPhysicsViolations(new Routine(siteswap))).toEqual([]);
  },
);

test.each(patterns.filter(({ valid }) => !valid))('$pattern is rejected for its $reason', ({ pattern, reason }) =>
  expect(juggle({ pattern })).rejects.toThrow(reason === 'average' ? /average/ : /land together/),
);

test.each(malformed)('%j is rejected with a column number', (pattern) =>
  expect(juggle({ pattern })).rejects.toThrow(/, column \d+: expected/),
);
