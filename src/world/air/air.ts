import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys, suggestName } from '../../base/suggest.ts';
import { type Animated, sampler } from '../../math/keyframes.ts';
import * as vec3 from '../../math/vec3.ts';
import { type Listener, simulate } from '../../scene/animation/simulate.ts';
import { type Building, checkBuilding } from '../building.ts';

/** The state of the air in one cell. */
export interface Reading {
  /** Grams per cubic metre. */
  readonly smoke: number;
  /** Degrees Celsius. */
  readonly temperature: number;
}

/**
 * The interface of an air simulation. Smoke layers, heat views and gauges need only this, so any model can drive them.
 */
export interface Air {
  at(t: number, cell: string): Reading;
}

/** A source of smoke and heat in one cell. */
export interface Fire {
  readonly cell: string;
  /** A function may read a state. Default: true. */
  readonly burning?: Animated<boolean>;
  /** Kilowatts. Default: 400. */
  readonly heat?: number;
  /** Grams per second. Default: 8. */
  readonly smoke?: number;
}

/** Options of `simulateAir`. */
export interface AirOptions {
  readonly fires?: readonly Fire[];
  /** The speed at which air is exchanged through an open portal, in m/s. Default: 2. */
  readonly draught?: number;
  /** The fraction of smoke that settles per second, and of heat that the walls absorb. Default: 0.015 and 0.02. */
  readonly settling?: number;
  readonly cooling?: number;
}

/** The result of `simulateAir`. */
export interface SimulatedAir extends Air, Listener {}

export const ROOM_TEMPERATURE = 20;
/** Volumetric heat capacity of air, in kJ/(m³·K). */
const HEAT_CAPACITY = 1.2;
const STEPS_PER_SECOND = 20;
const AIR_KEYS = new Set(['fires', 'draught', 'settling', 'cooling']);
const FIRE_KEYS = new Set(['cell', 'burning', 'heat', 'smoke']);

function checkRates(rates: Readonly<Record<string, number>>): void {
  for (const [name, rate] of Object.entries(rates))
    if (!(Number.isFinite(rate) && rate >= 0))
      throw new InputError(`\`${name}\` is ${formatValue(rate)}`, { hint: 'Expected a number of 0 or more.' });
}

/**
 * Simulates smoke and heat exchange between a building's cells through open portals. Each cell is well mixed: this is
 * an illustration, not a fire model. List it in the scene's `listeners` if clicks operate its doors or fires.
 */
export function simulateAir(building: Building, options: AirOptions = {}): SimulatedAir {
  checkBuilding(building);
  checkKeys(options, AIR_KEYS, 'simulateAir');
  const { cells = [], portals = [] } = building;
  const { fires = [], draught = 2, settling = 0.015, cooling = 0.02 } = options;
  checkRates({ draught, settling, cooling });
  const cellIndices = new Map(cells.map(({ name }, i) => [name, i]));
  const getCellIndex = (name: string): number => {
    const index = cellIndices.get(name);
    if (index !== undefined) return index;
    throw new InputError(`unknown cell ${formatValue(name)}`, { hint: suggestName(String(name), cellIndices.keys()) });
  };
  const volumes = cells.map(({ name, min, max }) => {
    const volume = vec3.subtract(max, min).reduce((product, side) => product * side);
    if (volume > 0) return volume;
    throw new InputError('the cell has zero volume', {
      at: { item: `cell ${name}` },
      hint: 'Make `max` greater than `min` on every axis.',
    });
  });
  const sources = fires.map((fire) => {
    checkKeys(fire, FIRE_KEYS, 'a fire');
    const { burning = true, heat = 400, smoke = 8 } = fire;
    checkRates({ heat, smoke });
    const cell = getCellIndex(fire.cell);
    const gains = [smoke, heat / HEAT_CAPACITY].map((amount) => amount / STEPS_PER_SECOND / volumes[cell]);
    return { cell, gains, isBurning: sampler<boolean>(burning) };
  });
  // An isolated pair of rooms equalizes exponentially. Taking each pair's exact step never overshoots, however small a
  // room.
  const passages = portals.flatMap(({ from, to, min, max, open = true }) => {
    if (to === undefined) return [];
    const a = getCellIndex(from);
    const b = getCellIndex(to);
    const [, width, height] = vec3.subtract(max, min).toSorted((p, q) => p - q);
    const inverseVolumeSum = 1 / volumes[a] + 1 / volumes[b];
    const exchangedVolume =
      -Math.expm1((-draught * width * height * inverseVolumeSum) / STEPS_PER_SECOND) / inverseVolumeSum;
    return [{ a, b, swapped: exchangedVolume, isOpen: sampler<boolean>(open) }];
  });
  const retainedFractions = [settling, cooling].map((rate) => Math.exp(-rate / STEPS_PER_SECOND));
  const simulation = simulate({
    rate: STEPS_PER_SECOND,
    hears: [],
    // Per cell, its smoke concentration and its temperature rise.
    start: () => new Float64Array(2 * cells.length),
    save: (levels) => levels.slice(),
    restore: (saved) => saved.slice(),
    step(levels, { time }) {
      for (const { cell, gains, isBurning } of sources)
        if (isBurning(time)) for (let k = 0; k < 2; k++) levels[2 * cell + k] += gains[k];
      for (const { a, b, swapped: exchangedVolume, isOpen } of passages) {
        if (!isOpen(time)) continue;
        for (let k = 0; k < 2; k++) {
          const amount = exchangedVolume * (levels[2 * a + k] - levels[2 * b + k]);
          levels[2 * a + k] -= amount / volumes[a];
          levels[2 * b + k] += amount / volumes[b];
        }
      }
      for (let i = 0; i < levels.length; i++) levels[i] *= retainedFractions[i % 2];
    },
  });
  return {
    hears: simulation.hears,
    listen: simulation.listen,
    at(t: number, cell: string): Reading {
      const levels = simulation.at(t);
      const offset = 2 * getCellIndex(cell);
      return { smoke: levels[offset], temperature: ROOM_TEMPERATURE + levels[offset + 1] };
    },
  };
}
