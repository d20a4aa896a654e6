import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { computeMaxDifference, DEFAULT_W, getWorldPosition, sampleTimes } from '../../../test/support/figures.ts';
import { loadInThree } from '../../../test/support/replay.ts';
import { toGlb } from '../../formats/gltf/write/bake.ts';
import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import { placed } from '../../geometry/mesh/transform.ts';
import { box } from '../../geometry/primitives/primitives.ts';
import { Ground } from '../../geometry/spatial/ground.ts';
import { createRandom } from '../../math/random.ts';
import * as vec3 from '../../math/vec3.ts';
import { scene } from '../../scene/graph/scene.ts';
import { compile } from '../../scene/runtime/clip.ts';
import { createCourseMesh } from './courses.ts';
import { crab, gait, STYLES, Stride } from './index.ts';

const createWFile = (text) => ({ name: 'a.w', text });
const CLOSED_PATH = [
  [0, 0, 0],
  [1.5, 0, 1.5],
  [0, 0, 3],
  [-1.5, 0, 1.5],
  [0, 0, 0],
];
const SUPPORTS = ['periodic', 'lowest-foot', 'inertia'];

test.each(['periodic', 'lowest-foot'])(
  'default.w reproduces the angles of the cubic Bézier formula with %s support',
  async (support) => {
    const clip = compile(await gait({ splines: createWFile(DEFAULT_W), support, stepTime: 1 }));
    const rows = DEFAULT_W.trim()
      .split('\n')
      .map((row) => row.split(' ').map(Number));
    const evaluateBezier = ([a, b, c, d], t) =>
      a * (1 - t) ** 3 + 3 * b * t * (1 - t) ** 2 + 3 * c * t * t * (1 - t) + d * t ** 3;
    for (const t of sampleTimes(0, 1.98, 66)) {
      const getBackwardDegrees = (from, to) => {
        const a = getWorldPosition(clip, from, t);
        const b = getWorldPosition(clip, to, t);
        return (Math.atan2(a[2] - b[2], a[1] - b[1]) * 180) / Math.PI;
      };
      const legs = (t < 1 ? ['Left', 'Right'] : ['Right', 'Left']).flatMap((side) => {
        const thighDegrees = getBackwardDegrees(`${side}UpperLeg`, `${side}LowerLeg`);
        return [thighDegrees, getBackwardDegrees(`${side}LowerLeg`, `${side}Foot`) - thighDegrees];
      });
      expect(
        computeMaxDifference(
          [...legs, getBackwardDegrees('Chest', 'Spine')],
          rows.map((row) => evaluateBezier(row, t % 1)),
        ),
      ).toBeLessThan(1e-3);
    }
  },
);

describe('the replayed GLB', () => {
  const cases = [0.5, 0.72, 1.1].flatMap((legLength) => ['flat', 'stairs'].map((course) => ({ legLength, course })));
  const styleCases = [
    { style: 'run', course: 'stairs' },
    { style: 'sneak', course: 'hills' },
    { style: 'silly', path: CLOSED_PATH },
  ];

  test.each([...cases, ...styleCases])(
    'planted soles neither slide nor penetrate the ground, and bone lengths are constant: %j',
    async (params) => {
      const gaitScene = await gait(params);
      const player = await loadInThree(await toGlb(gaitScene, { tolerance: 0 }));
      const ground =
        params.course && params.course !== 'flat' ? new Ground(createCourseMesh(params.course)) : undefined;
      const meshes = [];
      const bones = [];
      player.scene.traverse((object) => (object.isSkinnedMesh ? meshes : object.isBone ? bones : []).push(object));
      const skin = meshes.find(({ material }) => material.name === 'white');
      const { position } = skin.geometry.attributes;
      const soles = [1, -1].map((side) =>
        [...new Set(skin.geometry.index.array)].filter((i) => position.getY(i) < 1e-6 && side * position.getX(i) > 0),
      );
      const lengths = bones.map((bone) => bone.position.length());
      const contactPoints = [new Map(), new Map()];
      let maxDrift = 0;
      let minHeight = 0;
      let maxStretch = 0;
      let comparisonCount = 0;
      for (let frame = 0; frame / 30 <= gaitScene.duration; frame++) {
        player.seek(frame / 30);
        for (const [i, bone] of bones.entries())
          if (!['Root', 'Hips'].includes(bone.name))
            maxStretch = Math.max(maxStretch, Math.abs(bone.position.length() - lengths[i]));
        const { planted } = gaitScene.reportAt(frame / 30);
        soles.forEach((sole, foot) => {
          const points = sole.map((i) => skin.getVertexPosition(i, new Vector3()).applyMatrix4(skin.matrixWorld));
          const heights = points.map(({ x, y, z }) => y - (ground?.heightAt(x, z) ?? 0));
          minHeight = Math.min(minHeight, ...heights);
          if (planted[foot]) expect(Math.min(...heights)).toBeLessThan(0.005);
          else contactPoints[foot].clear();
          points.forEach((point, i) => {
            if (!planted[foot] || heights[i] > 5e-4) return;
            if (!contactPoints[foot].has(i)) contactPoints[foot].set(i, point);
            maxDrift = Math.max(maxDrift, point.distanceTo(contactPoints[foot].get(i)));
            comparisonCount++;
          });
        });
      }
      expect(comparisonCount).toBeGreaterThan(300);
      expect(maxDrift).toBeLessThan(0.002);
      expect(minHeight).toBeGreaterThan(-0.004);
      expect(maxStretch).toBe(0);
    },
  );
});

describe('the gait cycle', () => {
  const cases = [
    ...Object.keys(STYLES).map((style) => ({ style, motion: 'in-place' })),
    { path: CLOSED_PATH },
    { path: CLOSED_PATH, style: 'run', legs: 4 },
  ];

  test.each(cases)('is periodic and passes the ground check: %j', async (params) => {
    const gaitScene = await gait(params);
    const clip = compile(gaitScene);
    expect(gaitScene.loops).toBe(true);
    expect(computeMaxDifference([...clip.seek(0).worlds], clip.seek(gaitScene.duration - 1e-7).worlds)).toBeLessThan(
      1e-4,
    );
    expect(gaitScene.reportAt(0).groundCheck).toEqual([]);
  });

  test.each(SUPPORTS)('is continuous and free of foot sliding for random splines with %s support', (support) => {
    for (let seed = 0; seed < 12; seed++) {
      const random = createRandom(seed);
      const getRandomThighAngle = () => random.between(-50, 40);
      const getRandomKneeAngle = () => random.between(0, 80);
      const a = getRandomThighAngle();
      const b = getRandomKneeAngle();
      const c = getRandomThighAngle();
      const d = getRandomKneeAngle();
      const rows = [
        [a, getRandomThighAngle(), getRandomThighAngle(), c],
        [b, getRandomKneeAngle(), getRandomKneeAngle(), d],
        [c, getRandomThighAngle(), getRandomThighAngle(), a],
        [d, getRandomKneeAngle(), getRandomKneeAngle(), b],
        [0, 0, 0, 0],
      ];
      const stride = new Stride({ kind: 'bezier', rows }, { support, stepSeconds: 0.3 });
      const poses = sampleTimes(-0.5, stride.period + 0.5, 1000 * (stride.period + 1)).map((steps) => stride.at(steps));
      let maxJump = 0;
      let maxSlide = 0;
      poses.slice(1).forEach(({ hip, soles, planted }, i) => {
        maxJump = Math.max(
          maxJump,
          computeMaxDifference([hip, ...soles].flat(), [poses[i].hip, ...poses[i].soles].flat()),
        );
        if (planted !== undefined && planted === poses[i].planted)
          maxSlide = Math.max(maxSlide, computeMaxDifference(soles[planted], [poses[i].soles[planted][0], 0]));
      });
      expect(maxJump).toBeLessThan(0.012);
      expect(maxSlide).toBeLessThan(1e-6);
    }
  });
});

describe('inertia', () => {
  test.each([{}, { course: 'stairs' }, { legLength: 1.2 }])('accelerates the airborne hip at g: %j', async (params) => {
    const gaitScene = await gait({ style: 'run', ...params });
    const clip = compile(gaitScene);
    const h = 0.004;
    const isAirborne = (t) => [t - h, t, t + h].every((time) => !gaitScene.reportAt(time).planted.includes(true));
    const airborneTimes = sampleTimes(h, gaitScene.duration - h, 200).filter(isAirborne);
    expect(airborneTimes.length).toBeGreaterThan(40);
    for (const t of airborneTimes) {
      const [a, b, c] = [t - h, t, t + h].map((time) => getWorldPosition(clip, 'Hips', time));
      expect(
        computeMaxDifference(
          a.map((_, k) => (a[k] - 2 * b[k] + c[k]) / h ** 2),
          [0, -9.81, 0],
        ),
      ).toBeLessThan(1e-3);
    }
  });

  test('keeps the hip velocity continuous at landing, and compresses further with a longer cushion', () => {
    const depths = [0.05, 0.15].map((cushionSeconds) => {
      const stride = new Stride(STYLES.run.splines, { support: 'inertia', stepSeconds: 0.27, cushionSeconds });
      const [, landing] = sampleTimes(0, 2, 40)
        .map((steps) => stride.at(steps).leap)
        .find(Boolean);
      const [a, b, c] = [-1e-5, 0, 1e-5].map((offset) => stride.at(landing + offset).hip[1]);
      expect((c - b) / (b - a)).toBeCloseTo(1, 1);
      return Math.max(
        ...sampleTimes(landing, landing + 0.2, 20).map((steps) => {
          const { hip, legs, planted } = stride.at(steps);
          return planted === undefined ? 0 : -legs[planted].sole[1] - hip[1];
        }),
      );
    });
    expect(depths[1]).toBeGreaterThan(1.5 * depths[0]);
  });
});

test('the ground check reports the part and the interval, and lowest-foot support passes it', async () => {
  const splines = createWFile('20 0 0 -20\n0 0 0 0\n-20 -20 20 20\n0 80 80 0\n0 0 0 0');
  const getGroundCheck = async (params) => (await gait({ splines, stepTime: 1, ...params })).reportAt(0).groundCheck;
  const [left, right] = await getGroundCheck({});
  expect([left.part, right.part]).toEqual(['left foot', 'right foot']);
  expect(left.from < 0.5 && left.to > 0.5 && left.depth > 0.05).toBe(true);
  expect(right.from - left.from).toBeCloseTo(1, 3);
  expect(await getGroundCheck({ support: 'lowest-foot' })).toEqual([]);
  const kneeling = createWFile('0 0 0 -80\n100 100 100 160\n-80 -80 -80 0\n160 160 160 100\n0 0 0 0');
  expect((await getGroundCheck({ splines: kneeling })).map(({ part }) => part)).toContain('left knee');
});

describe('creatures', () => {
  test.each([
    [4, 2, 'flat'],
    [4, 2, 'stairs'],
    [6, 3, 'flat'],
    [6, 3, 'hills'],
  ])('%d legs keep %d feet planted on the %s course', async (legs, plantedCount, course) => {
    const gaitScene = await gait({ legs, course });
    const clip = compile(gaitScene);
    const feet = clip.layout.names.filter((name) => name.endsWith('Foot'));
    expect(feet).toHaveLength(legs);
    let previous;
    for (const t of sampleTimes(0.001, gaitScene.duration, 150)) {
      const { planted, ankles } = gaitScene.reportAt(t);
      const positions = feet.map((name) => getWorldPosition(clip, name, t));
      expect(planted.filter(Boolean)).toHaveLength(plantedCount);
      planted.forEach((isPlanted, i) => {
        if (isPlanted)
          expect(Math.min(...positions.map((position) => vec3.distance(position, ankles[i])))).toBeLessThan(2e-4);
        if (isPlanted && previous?.planted[i]) expect(vec3.distance(ankles[i], previous.ankles[i])).toBeLessThan(2e-4);
      });
      previous = { planted, ankles };
    }
  });

  test('a crab traverses its path and returns, with three stationary feet at all times', () => {
    const path = [
      [1, 2, 0],
      [2, 2, 0.5],
      [3, 2, 0],
    ];
    const clip = compile(scene({ duration: 8 }, [crab({ path, size: 0.6, period: 8 })]));
    for (const [t, end] of [
      [0, 0],
      [4, 2],
      [8, 0],
    ])
      expect(vec3.distance(getWorldPosition(clip, 'Root', t), path[end])).toBeLessThan(0.05);
    const feet = clip.layout.names.filter((name) => name.endsWith('Foot'));
    for (const t of sampleTimes(0.5, 3.5, 37)) {
      const stationaryFeet = feet.filter(
        (name) => vec3.distance(getWorldPosition(clip, name, t), getWorldPosition(clip, name, t + 1e-5)) < 1e-10,
      );
      expect(stationaryFeet).toHaveLength(3);
      for (const name of stationaryFeet) expect(getWorldPosition(clip, name, t)[1]).toBeCloseTo(2, 1);
    }
  });
});

test('the height of a path selects the storey, and ceilings are ignored', async () => {
  const ground = mergeMeshes([0, 3, 6].map((y) => placed(box([4, 0.2, 4]), [0, y - 0.1, 0])));
  const clip = compile(
    await gait({
      ground,
      path: [
        [-1, 3, 0],
        [1, 3, 0],
      ],
    }),
  );
  expect(getWorldPosition(clip, 'Root', 1)[1]).toBeCloseTo(3, 5);
});

test.each([
  [{ legs: 3 }, 'Pass 2, 4 or 6'],
  [{ motion: 'in-place', course: 'stairs' }, 'Use --motion root'],
  [
    {
      path: [
        [0, 0, 0],
        [0, 1, 0],
      ],
    },
    'zero horizontal length',
  ],
  [{ splines: createWFile('0 0 0 0\n'.repeat(5)), course: 'slope' }, 'cannot follow a path'],
])('rejects %j', (params, message) => expect(gait(params)).rejects.toThrow(message));
