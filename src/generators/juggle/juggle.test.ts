import { describe, expect, test } from 'vitest';
import { computeMaxDifference, getWorldPosition, sampleTimes } from '../../../test/support/figures.ts';
import { findPhysicsViolations } from '../../../test/support/juggling.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { getAffine } from '../../math/affine.ts';
import { rotateVector } from '../../math/quaternion.ts';
import { createRandom } from '../../math/random.ts';
import * as vec3 from '../../math/vec3.ts';
import { compile } from '../../scene/runtime/clip.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';
import { collisionsOf, juggle, juggler, parseSiteswap, Routine } from './index.ts';

const createRoutine = (pattern, options) => new Routine(parseSiteswap(pattern), options);
const buildReport = async (params, options) => (await juggle(params, options)).reportAt(0);

describe('a siteswap', () => {
  test('is valid exactly when its landing beats are a permutation', () => {
    const random = createRandom('siteswaps');
    let validCount = 0;
    for (let i = 0; i < 1500; i++) {
      const throws = Array.from({ length: 1 + random.below(5) }, () => random.below(13));
      const text = throws.map((beats) => beats.toString(36)).join('');
      const average = throws.reduce((a, b) => a + b) / throws.length;
      if (new Set(throws.map((beats, beat) => (beat + beats) % throws.length)).size < throws.length)
        expect(() => parseSiteswap(text)).toThrow(Number.isInteger(average) ? /lands? / : /average/);
      else validCount += Number(parseSiteswap(text).balls === average);
    }
    expect(validCount).toBeGreaterThan(400);
  });

  test.each([
    [' 5 3 1 ', 3],
    ['B1', 6],
    ['{11}1', 6],
    ['( 4X , 2 )*', 3],
    ['[43]23', 4],
    ['(4,4)!', 8],
    ['0', 0],
  ])('%j has %d props', (text, balls) => expect(parseSiteswap(text).balls).toBe(balls));

  test.each([
    [{ pattern: '443' }, 'average 11/3 = 3.667'],
    [{ pattern: '432' }, /the 4 at column 1.*the 3 at column 2.*land together/],
    [{ pattern: '(3,3)' }, 'on a beat when it throws nothing'],
    [{ pattern: '(4,4' }, 'column 5: expected ")" but found the end'],
    [{ pattern: '53?1' }, 'column 3'],
    [{ pattern: '(4,4)3' }, 'column 6'],
    [{ pattern: '3'.repeat(501) }, '501 beats'],
    [{ pattern: '1x' }, 'column 2'],
    [{ pattern: 'cascde' }, '"cascade"'],
    [{ balls: 4 }, /odd number.*fountain/s],
    [{ pattern: '531', balls: 5 }, 'is for 3 props'],
  ])('rejects %j with the reason', (params, message) => expect(juggle(params)).rejects.toThrow(message));

  test.each([
    ['cascade', 5, '5'],
    ['reverse', 3, '3'],
    ['shower', 4, '71'],
    ['shower', 18, '{35}1'],
    ['fountain', 6, '6'],
    ['fountain', 5, '64'],
  ])('for a %s of %d is %s', async (pattern, balls, siteswap) =>
    expect(await buildReport({ pattern, balls })).toMatchObject({ balls, siteswap }),
  );
});

describe('the motion', () => {
  test.each([3, 5, 7])('of a cascade of %d has flight time sqrt(8 h / g) and hold time F / (N - 1)', (balls) => {
    const routine = createRoutine(String(balls), { height: 1.3 });
    const [first, second] = routine.flightsOf(0);
    const flight = first.to.time - first.from.time;
    expect((9.81 * flight ** 2) / 8).toBeCloseTo(1.3, 9);
    expect(second.from.time - first.to.time).toBeCloseTo(flight / (balls - 1), 9);
    expect(routine.propAt(0, first.from.time + flight / 2).place[1] - first.from.position[1]).toBeCloseTo(1.3, 9);
  });

  const patterns = ['3', '531', '441', '42', '55500', 'b1', '(4,2x)*', '[54]24', '([44x],2)*', '(4,3x)!(2,0)!(3x,0)!'];
  const optionSets = [
    {},
    { props: 'clubs', dwell: 1.8 },
    { props: 'rings', dwell: 0.2, handDistance: 0.8 },
    { sloppiness: 1, duration: 4 },
  ];
  test.each(patterns)('of %s is ballistic and C1, and never overfills a hand', (pattern) => {
    for (const options of optionSets) expect(findPhysicsViolations(createRoutine(pattern, options))).toEqual([]);
  });

  test('gives a 1 the minimum flight time at any dwell', () => {
    const routine = createRoutine('51', { dwell: 1.8 });
    const minFlightSeconds = Math.min(...routine.flightsOf(0).map(({ from, to }) => to.time - from.time));
    expect(minFlightSeconds / routine.beatSeconds).toBeCloseTo(0.55, 9);
  });

  test.each([
    [false, 1],
    [true, -1],
  ])('with overhand %s moves the hand down and sideways between catch and throw', (overhand, sign) => {
    const [left] = createRoutine('3', { overhand }).hands;
    const i = left.events.findIndex(({ isHolding }) => isHolding);
    const [catchEvent, throwEvent] = left.events.slice(i);
    expect(sign * (catchEvent.position[0] - throwEvent.position[0])).toBeGreaterThan(0.1);
    expect(catchEvent.position[1] - left.getPose((catchEvent.time + throwEvent.time) / 2).position[1]).toBeGreaterThan(
      0.08,
    );
  });

  test.each([{}, { pattern: '531', props: 'clubs' }, { pattern: '[54]24', props: 'rings' }, { pattern: '(6x,4)*' }])(
    'of %j returns every prop to its initial pose',
    async (params) => {
      const juggleScene = await juggle(params);
      const clip = compile(juggleScene);
      expect(juggleScene.loops).toBe(true);
      expect(
        computeMaxDifference([...clip.seek(0).worlds], clip.seek(juggleScene.duration - 1e-7).worlds),
      ).toBeLessThan(1e-4);
    },
  );

  test('spins a club once on a 3 and twice on a 5', () => {
    const revolutions = ['3', '5'].map((pattern) => {
      const [{ from, to, spin }] = createRoutine(pattern, { props: 'clubs' }).flightsOf(0);
      return (spin * (to.time - from.time)) / 360;
    });
    expect(revolutions).toEqual([expect.closeTo(1), expect.closeTo(2)]);
  });
});

describe('the juggler', () => {
  test.each([
    {},
    { handDistance: 0.8 },
    { handDistance: 0.3, sloppiness: 1 },
    { handDistance: 0.8, sloppiness: 1, dwell: 1.8 },
  ])('keeps each held ball on the palm: %j', async (params) => {
    for (const pattern of ['531', '7', '(4,2x)*', '(6x,6x)(2x,2x)', '95']) {
      const clip = compile(await juggle({ pattern, ...params }));
      const routine = createRoutine(pattern, params);
      const distances = sampleTimes(0, routine.duration, 150).flatMap((t) =>
        Array.from({ length: routine.siteswap.balls }, (_, prop) => [prop, routine.propAt(prop, t).hand])
          .filter(([, hand]) => hand !== undefined)
          .map(([prop, hand]) =>
            vec3.distance(
              getWorldPosition(clip, `prop-${prop + 1}`, t),
              getWorldPosition(clip, ['LeftHand', 'RightHand'][hand], t),
            ),
          ),
      );
      expect(Math.max(...distances) - Math.min(...distances)).toBeLessThan(0.002);
      expect(distances[0]).toBeLessThan(0.1);
    }
  });

  test('rotates the head up for high throws, and toward their side', async () => {
    const getHeadDirection = async (pattern) => {
      const clip = compile(await juggle({ pattern }));
      return vec3.fromArray(getAffine(clip.seek(0.3).worlds, clip.layout.names.indexOf('Head')), 2);
    };
    expect((await getHeadDirection('7'))[1]).toBeGreaterThan((await getHeadDirection('3'))[1] + 0.3);
    expect((await getHeadDirection('40'))[0]).toBeLessThan(-0.1);
    expect((await getHeadDirection('04'))[0]).toBeGreaterThan(0.1);
  });
});

describe.each(['balls', 'rings', 'clubs'])('collision avoidance for %s', (props) => {
  const random = createRandom(props);
  const patterns = ['97531', '[54]24', '(4x,4x)', '[43]23', '913131'];
  while (patterns.length < 25) {
    const throws = Array.from({ length: 2 + random.below(4) }, () => random.below(10));
    if (new Set(throws.map((beats, beat) => (beat + beats) % throws.length)).size === throws.length)
      patterns.push(throws.join(''));
  }
  const mesh = createRoutine('3', { props }).kind.createMesh();
  const distanceField = new MeshDistance(mesh);
  const vertexCount = mesh.positions.length / 3;
  // Points slightly inside the surface, so that coincident props are detected too.
  const points = Array.from({ length: 1000 }, () =>
    vec3.fromArray(mesh.positions, random.below(vertexCount)).map((x) => x + random.between(-0.003, 0.003)),
  )
    .filter((point) => distanceField.computeSignedDistance(...point) < -0.0012)
    .slice(0, 80);
  const transformPoints = ({ place: position, rotation }) =>
    points.map((point) => vec3.add(position, rotateVector(rotation, point)));
  const getPoses = (routine, t) => Array.from({ length: routine.siteswap.balls }, (_, prop) => routine.propAt(prop, t));

  /** The maximum penetration of one prop's mesh into an airborne prop's during the first period. */
  const computeMaxPenetration = (routine) => {
    let maxPenetration = 0;
    for (const t of sampleTimes(0, routine.siteswap.beats.length * routine.beatSeconds, 500)) {
      const poses = getPoses(routine, t);
      for (const a of poses) {
        for (const {
          place: position,
          rotation: [x, y, z, w],
          flight,
        } of poses) {
          const offset = vec3.subtract(a.place, position);
          if (position === a.place || !flight || Math.abs(offset[0]) > 0.08 || Math.hypot(...offset) > 0.5) continue;
          for (const point of transformPoints(a))
            maxPenetration = Math.max(
              maxPenetration,
              -distanceField.computeSignedDistance(
                ...rotateVector([-x, -y, -z, w], vec3.subtract(point, position)),
                0.05,
              ),
            );
        }
      }
    }
    return maxPenetration;
  };

  test('keeps the meshes disjoint in random patterns', () => {
    expect(computeMaxPenetration(createRoutine('(4x,4x)', { props, dodge: false }))).toBeGreaterThan(0.001);
    for (const pattern of patterns) {
      const routine = createRoutine(pattern, { props });
      expect([pattern, collisionsOf(routine), findPhysicsViolations(routine)]).toEqual([pattern, [], []]);
      expect(computeMaxPenetration(routine), pattern).toBeLessThan(0.001);
    }
  });

  test.each(patterns.slice(0, 3))(
    'keeps the props of %s outside the head and torso, and held props in the hands',
    async (pattern) => {
      const routine = createRoutine(pattern, { props });
      const clip = compile(juggler(routine).children[0]);
      for (const t of sampleTimes(0, routine.siteswap.beats.length * routine.beatSeconds, 40)) {
        const { positions } = toMesh(clip, t);
        const hands = ['LeftHand', 'RightHand'].map((name) => getWorldPosition(clip, name, t));
        const poses = getPoses(routine, t);
        let maxPenetration = 0;
        for (let vertex = 0; vertex < positions.length / 3; vertex++) {
          const point = vec3.fromArray(positions, vertex);
          const isBody = Math.abs(point[0]) < 0.2 && point[2] > 0.08 && point[2] < 0.21 && point[1] > 0.8;
          if (!isBody || hands.some((hand) => vec3.distance(hand, point) < 0.16)) continue;
          for (const {
            place: position,
            rotation: [x, y, z, w],
          } of poses)
            if (Math.abs(position[0] - point[0]) < 0.04)
              maxPenetration = Math.max(
                maxPenetration,
                -distanceField.computeSignedDistance(
                  ...rotateVector([-x, -y, -z, w], vec3.subtract(point, position)),
                  0.05,
                ),
              );
        }
        expect(maxPenetration).toBe(0);
        for (const { place: position, rotation, hand } of poses.filter(({ flight }) => !flight))
          expect(
            vec3.distance(vec3.add(position, rotateVector(rotation, routine.kind.grip)), hands[hand]),
          ).toBeLessThan(0.16);
      }
    },
  );
});

describe('errors and collisions', () => {
  test('throw times have normal errors proportional to the sloppiness', () => {
    const [small, large] = [0.1, 0.2].map((sloppiness) => {
      const routine = createRoutine('3', { sloppiness, duration: 300 });
      const errors = [0, 1, 2]
        .flatMap((prop) => routine.flightsOf(prop))
        .map(({ from }) => from.time / routine.beatSeconds)
        .map((beat) => beat - Math.round(beat));
      const deviation = Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
      expect(errors.filter((error) => Math.abs(error) < deviation).length / errors.length).toBeCloseTo(0.68, 1);
      return deviation;
    });
    expect(large / small).toBeCloseTo(2, 5);
  });

  test.each(['balls', 'clubs', 'rings'])('a slow hand drops %s, which bounce and come to rest', (props) => {
    const options = { props, sloppiness: 0.8, duration: 10 };
    expect(createRoutine('3', options).drops).toEqual([]);
    const routine = createRoutine('3', { ...options, handSpeed: 0.55 });
    const [{ prop, time }] = routine.drops;
    const heights = sampleTimes(time, time + 4, 2000).map((t) => routine.propAt(prop, t).place[1]);
    const peaks = heights.filter((height, i) => height > heights[i - 1] && height >= heights[i + 1]);
    expect(peaks.length).toBeGreaterThan(1);
    expect(peaks).toEqual(peaks.toSorted((a, b) => b - a));
    expect([Math.min(...heights), heights.at(-1)]).toEqual([
      expect.closeTo(routine.kind.restHeight, 9),
      routine.kind.restHeight,
    ]);
    expect(findPhysicsViolations(routine)).toEqual([]);
  });

  test.each(['3', '(4x,4x)', '633', '97531', '(6x,6x)(2x,2x)'])(
    'the collisions of %s match a brute-force search',
    (pattern) => {
      const routine = createRoutine(pattern, { dodge: false });
      const collidingPairs = new Set();
      for (const t of sampleTimes(0, routine.duration, 4000)) {
        const positions = Array.from({ length: routine.siteswap.balls }, (_, prop) => routine.propAt(prop, t).place);
        for (const [i, a] of positions.entries())
          for (let k = i + 1; k < positions.length; k++)
            if (vec3.distance(a, positions[k]) < 0.08) collidingPairs.add(`${i},${k}`);
      }
      expect(new Set(collisionsOf(routine).map(({ props }) => props.join()))).toEqual(collidingPairs);
    },
  );

  test.each(['423', '53', '633', '(4x,4x)'])('dodging removes the collisions of %s', (pattern) => {
    expect(collisionsOf(createRoutine(pattern, { dodge: false }))).not.toEqual([]);
    expect(collisionsOf(createRoutine(pattern))).toEqual([]);
  });

  test('reports collisions of synchronous crossing throws, and none in a cascade', async () => {
    expect((await buildReport({ pattern: '(4x,4x)', dodge: false })).collisions[0]).toEqual({
      props: [expect.stringMatching(/^prop-\d$/), expect.any(String)],
      time: expect.any(Number),
    });
    for (const props of ['balls', 'rings', 'clubs']) expect((await buildReport({ props })).collisions).toEqual([]);
  });
});
