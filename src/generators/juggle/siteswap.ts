import { formatValue, InputError } from '../../base/errors.ts';
import { HAND_NAMES, parseNotation, type SiteswapNotation, type ThrowToken } from './notation.ts';

/** A throw with its beat and hand in the period. */
export interface SiteswapThrow extends ThrowToken {
  readonly beat: number;
  readonly hand: number;
  /** Its index among the simultaneous throws of the hand. `slotCount` is their number. */
  readonly slot: number;
  readonly slotCount: number;
}

/** A valid siteswap. */
export interface Siteswap extends SiteswapNotation {
  readonly text: string;
  readonly balls: number;
  /** The cycles of the throw permutation. An orbit that lasts k periods carries k props. */
  readonly orbits: readonly (readonly SiteswapThrow[])[];
  /** The number of beats after which every prop is back in its initial state. */
  readonly loopBeats: number;
}

export const NAMED_PATTERNS = ['cascade', 'reverse', 'shower', 'fountain'] as const;
const MAX_PROPS = 100;
const MAX_BEATS = 500;

export function sumBeats(throws: readonly ThrowToken[]): number {
  return throws.reduce((sum, { beats }) => sum + beats, 0);
}

function computeGcd(a: number, b: number): number {
  return b === 0 ? a : computeGcd(b, a % b);
}

function throwLandingError(text: string, arrivals: readonly SiteswapThrow[], hand: number, throwCount: number): never {
  const names = arrivals.map(({ text: value, column }) => `the ${value} at column ${column}`);
  const subject =
    names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)} land together` : `${names[0]} lands`;
  throw new InputError(
    `${subject} in the ${HAND_NAMES[hand]} hand, on a beat when it throws ${throwCount || 'nothing'}${throwCount ? ` prop${throwCount > 1 ? 's' : ''}` : ''}`,
    {
      at: { item: `pattern ${formatValue(text)}` },
      hint: 'Reorder or change the throws so that, on each beat, a hand catches as many props as it throws.',
    },
  );
}

/** Parses and validates a siteswap. Throws an `InputError` with the reason if it is invalid. */
export function parseSiteswap(text: string): Siteswap {
  const notation = parseNotation(text);
  if (notation.writtenBeats > MAX_BEATS)
    throw new InputError(`the pattern has ${notation.writtenBeats} beats, and the limit is ${MAX_BEATS}`, {
      at: { item: `pattern ${formatValue(text)}` },
      hint: 'Write one period only: the pattern repeats automatically.',
    });
  const period = notation.beats.length;
  // `departures` and `arrivals` are indexed by 2 * beat + hand.
  const departures = notation.beats.flatMap((hands, beat) =>
    hands.map((tokens, hand) =>
      tokens.map((toss, slot): SiteswapThrow => ({ ...toss, beat, hand, slot, slotCount: tokens.length })),
    ),
  );
  const throws = departures.flat();
  const balls = sumBeats(throws) / period;
  const location = { item: `pattern ${formatValue(text)}` };
  if (!Number.isInteger(balls)) {
    const { writtenBeats } = notation;
    const sum = Math.round(balls * writtenBeats);
    throw new InputError(
      `the throws average ${sum}/${writtenBeats} = ${Number(balls.toFixed(3))} per beat, which is not an integer`,
      {
        at: location,
        hint: `The average is the number of props, so make the sum a multiple of ${writtenBeats}. Write 10 as a, 11 as b, and so on.`,
      },
    );
  }
  if (balls > MAX_PROPS)
    throw new InputError(`the pattern has ${balls} props, and the limit is ${MAX_PROPS}`, {
      at: location,
      hint: 'Use lower throws or smaller multiplexes.',
    });
  const arrivals = departures.map((): SiteswapThrow[] => []);
  for (const toss of throws)
    arrivals[2 * ((toss.beat + toss.beats) % period) + (toss.hand ^ Number(toss.crosses))].push(toss);
  const overfullIndices = [...arrivals.keys()].filter((i) => arrivals[i].length > departures[i].length);
  const reportedIndex = overfullIndices.find((i) => arrivals[i].length > 1) ?? overfullIndices[0];
  if (reportedIndex !== undefined)
    throwLandingError(text, arrivals[reportedIndex], reportedIndex % 2, departures[reportedIndex].length);

  const successors = new Map(
    arrivals.flatMap((landings, i) => landings.map((toss, slot) => [toss, departures[i][slot]])),
  );
  const orbits: SiteswapThrow[][] = [];
  for (const first of throws) {
    const orbit: SiteswapThrow[] = [];
    for (
      let toss = first, successor = successors.get(toss);
      successor;
      toss = successor, successor = successors.get(toss)
    ) {
      orbit.push(toss);
      successors.delete(toss);
    }
    if (orbit.length > 0) orbits.push(orbit);
  }
  const loopBeats = orbits
    .map(sumBeats)
    .reduce((multiple, orbitBeats) => (multiple / computeGcd(multiple, orbitBeats)) * orbitBeats, period);
  return { ...notation, text, balls, orbits, loopBeats };
}

/** Returns the siteswap of a named pattern. An odd fountain has one more prop in the right hand. */
export function namedSiteswap(name: (typeof NAMED_PATTERNS)[number], balls: number): string {
  const isOdd = balls % 2 === 1;
  if (!isOdd && (name === 'cascade' || name === 'reverse')) {
    throw new InputError(
      `a cascade needs an odd number of props: with ${balls}, both hands would throw simultaneously and the props would collide`,
      {
        at: { item: 'parameter balls' },
        hint: `Pass ${balls - 1} or ${balls + 1}, or juggle ${balls} with --pattern fountain or shower.`,
      },
    );
  }
  const throws =
    name === 'shower' ? [2 * balls - 1, 1] : name === 'fountain' && isOdd ? [balls + 1, balls - 1] : [balls];
  return throws.map((beats) => (beats < 33 ? beats.toString(36) : `{${beats}}`)).join('');
}
