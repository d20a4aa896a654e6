import { describe, expect, test } from 'vitest';
import { createRandom } from '../../math/random.ts';
import { simulateAir } from './air.ts';

/** A row of rooms of random widths, with a door between neighbours and one from the last to the first. */
function createRoomRow(seed, getOpenState = (_) => true) {
  const random = createRandom(seed);
  let x = 0;
  const cells = Array.from({ length: 6 }, (_, i) => {
    const min = [x, 0, 0];
    x += 10 ** (3 * random() - 2);
    return { name: `${i}`, min, max: [x, 3, 4] };
  });
  const portals = cells.map(({ name, max }, i) => ({
    ...{ from: name, to: `${(i + 1) % 6}`, min: [max[0], 0, 1], max: [max[0], 2, 2] },
    open: getOpenState(i),
  }));
  return { cells, portals };
}

const getCellVolume = ({ min, max }) => 12 * (max[0] - min[0]);
const LOSSLESS = { settling: 0, cooling: 0 };

describe.each([1, 2, 3, 4])('air, seed %d', (seed) => {
  test('nothing passes a closed door or a window, until the door opens', () => {
    const building = createRoomRow(seed, (i) => (i === 2 ? (t) => t > 30 : i !== 5));
    building.portals.push({ from: '0', min: [0, 1, 0], max: [0, 2, 4] });
    const air = simulateAir(building, { fires: [{ cell: '0' }] });
    expect(air.at(30, '2').smoke).toBeGreaterThan(0);
    for (const cell of '345') {
      expect(air.at(30, cell)).toEqual({ smoke: 0, temperature: 20 });
      expect(air.at(35, cell).smoke).toBeGreaterThan(0);
      expect(air.at(35, cell).temperature).toBeGreaterThan(20);
    }
  });

  test('smoke and heat are conserved as doors open and close, and obey the maximum principle', () => {
    const building = createRoomRow(seed, (i) => (t) => Math.sin(t + i * seed) > 0);
    const air = simulateAir(building, {
      ...LOSSLESS,
      fires: [{ cell: '1', burning: (t) => t <= 4, heat: 60, smoke: 3 }],
    });
    let minSmoke = 0;
    let maxSmoke = Infinity;
    for (const t of [4, 4.05, 5, 9, 30, 2000]) {
      const readings = building.cells.map(({ name }) => air.at(t, name));
      const integrate = (getValue) =>
        readings.reduce((sum, reading, i) => sum + getValue(reading) * getCellVolume(building.cells[i]), 0);
      expect(integrate(({ smoke }) => smoke)).toBeCloseTo(12, 8);
      expect(integrate(({ temperature }) => 1.2 * (temperature - 20))).toBeCloseTo(240, 7);
      const smokes = readings.map(({ smoke }) => smoke);
      expect([Math.min(...smokes) >= minSmoke, Math.max(...smokes) <= maxSmoke]).toEqual([true, true]);
      minSmoke = Math.min(...smokes);
      maxSmoke = Math.max(...smokes);
    }
    expect(maxSmoke - minSmoke).toBeLessThan(1e-6);
  });

  test('results are independent of seek order', () => {
    const createAir = () =>
      simulateAir(
        createRoomRow(seed, (i) => (t) => Math.sin(t + i) > 0),
        { fires: [{ cell: '3' }] },
      );
    const air = createAir();
    const random = createRandom(seed);
    for (let i = 0; i < 8; i++) {
      const t = 40 * random();
      expect(air.at(t, '1')).toEqual(createAir().at(t, '1'));
    }
  });
});

test('two rooms equalize, and a closed one decays, at their analytic exponential rates', () => {
  const cells = [
    { name: 'a', min: [-2, 0, 0], max: [0, 3, 4] },
    { name: 'b', min: [0, 0, 0], max: [4, 3, 4] },
  ];
  const portals = [{ from: 'a', to: 'b', min: [0, 0, 1], max: [0, 2, 2], open: (t) => t > 5 }];
  const fires = [{ cell: 'a', burning: (t) => t <= 1 }];
  const air = simulateAir({ cells, portals }, { ...LOSSLESS, fires, draught: 1.5 });
  const getDifference = (t) => air.at(t, 'a').smoke - air.at(t, 'b').smoke;
  expect(getDifference(9) / getDifference(5)).toBeCloseTo(Math.exp(-4 * 1.5 * 2 * (1 / 24 + 1 / 48)), 10);
  const closed = simulateAir({ cells }, { fires, settling: 0.1, cooling: 0.3 });
  expect(closed.at(5, 'a').smoke / closed.at(1, 'a').smoke).toBeCloseTo(Math.exp(-0.4), 10);
  expect((closed.at(5, 'a').temperature - 20) / (closed.at(1, 'a').temperature - 20)).toBeCloseTo(Math.exp(-1.2), 10);
});

test.each([
  [{ fires: [{ cell: 'hal' }] }, /unknown cell "hal".*hall/s],
  [{ fires: [{ cell: 'hall', heat: -1 }] }, /`heat` is -1/],
  [{ draft: 1 }, /draught/],
  [{ cooling: NaN }, /`cooling` is NaN/],
])('rejects %j', (options, message) => {
  expect(() => simulateAir({ cells: [{ name: 'hall', min: [0, 0, 0], max: [1, 1, 1] }] }, options)).toThrow(message);
});
