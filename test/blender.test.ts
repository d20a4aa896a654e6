import { box, compile, group, scene, shape, toGlb } from 'kineform';
import { describe, expect, test } from 'vitest';
import { getDiagonal } from '../src/math/aabb.ts';
import { computeVisibleBounds } from '../src/scene/runtime/snapshot.ts';
import { ANIMATION_CASES } from './support/animation-cases.ts';
import { playInBlender } from './support/blender.ts';
import { isProgramMissing } from './support/programs.ts';
import { getClipPoints, getHausdorffDistance } from './support/replay.ts';

describe.skipIf(isProgramMissing('blender'))('Blender', () => {
  test('puts a moving node where the clip does', async () => {
    const clip = compile(
      scene(
        { duration: 2 },
        group({ rotation: (t) => [0, 360 * t, 0] }, shape(box(0.5), { name: 'moon', position: (t) => [3, t * t, 0] })),
      ),
    );
    const frames = Array.from({ length: 61 }, (_, n) => n);
    const [played] = playInBlender([{ glb: await toGlb(clip), frames }]);
    for (const n of frames) {
      const t = n / 30;
      const [x, y, z] = played[n].origins.moon;
      expect(Math.hypot(x - 3 * Math.cos(2 * Math.PI * t), y - t * t, z + 3 * Math.sin(2 * Math.PI * t))).toBeLessThan(
        0.001,
      );
    }
  });

  test('plays every route of the baker within the tolerance', async () => {
    const frames = Array.from({ length: 29 }, (_, n) => n);
    const clips = Object.values(ANIMATION_CASES).map((createScene) => compile(createScene()));
    const played = playInBlender(await Promise.all(clips.map(async (clip) => ({ glb: await toGlb(clip), frames }))));
    const errors = clips.map((clip, i) => {
      const diagonal = Math.max(
        ...[...frames, 30].map((n) => getDiagonal(computeVisibleBounds(clip.layout, clip.seek(n / 30)))),
      );
      return (
        Math.max(
          ...frames.map((n) =>
            getHausdorffDistance(getClipPoints(clip, n / 30), played[i][n].meshes, 0.003 * diagonal),
          ),
        ) / diagonal
      );
    });
    expect(
      Object.keys(ANIMATION_CASES)
        .map((name, i) => [name, errors[i]])
        .filter(([, error]) => error > 0.001),
    ).toEqual([]);
  });
});
