import { wrap } from '../../math/scalar.ts';
import type { Siteswap, SiteswapThrow } from './siteswap.ts';

/** The minimum flight time of a throw. It shortens the dwell after a 1. */
const MIN_FLIGHT_BEATS = 0.55;

/** The dwell times of a pattern, in beats. */
export class Rhythm {
  /** The longest flight time, or 0 if nothing is thrown. */
  readonly maxFlightBeats: number;
  private readonly siteswap: Siteswap;
  /** Indexed by 2 * beat + hand. */
  private readonly dwellBeats: number[];

  /**
   * A dwell of one beat is the hold time F / (N - 1) of K. Vetter's Juggler (1994): a hand is full for half of the
   * time.
   */
  constructor(siteswap: Siteswap, dwell: number) {
    this.siteswap = siteswap;
    this.dwellBeats = siteswap.beats.flatMap((_, beat) =>
      [0, 1].map((hand) => (this.hasThrow(beat - 1, hand) ? Math.min(dwell / 2, 1 - MIN_FLIGHT_BEATS) : dwell)),
    );
    const airborneThrows = siteswap.orbits.flat().filter((toss) => !this.isHeld(toss));
    for (const toss of airborneThrows) {
      const cycleIndex = this.getCycleIndex(toss.beat + toss.beats, toss.hand ^ Number(toss.crosses));
      this.dwellBeats[cycleIndex] = Math.min(this.dwellBeats[cycleIndex], toss.beats - MIN_FLIGHT_BEATS);
    }
    this.maxFlightBeats = airborneThrows.reduce(
      (max, { beat, beats, hand, crosses }) =>
        Math.max(max, beats - this.getDwellBeats(beat + beats, hand ^ Number(crosses))),
      0,
    );
  }

  private getCycleIndex(beat: number, hand: number): number {
    return 2 * wrap(beat, this.siteswap.beats.length) + hand;
  }

  private hasThrow(beat: number, hand: number): boolean {
    return this.siteswap.beats[wrap(beat, this.siteswap.beats.length)][hand].length > 0;
  }

  /** A 2 to the same hand stays in the hand, unless that hand throws on the next beat. */
  isHeld({ beats, crosses, beat, hand }: SiteswapThrow): boolean {
    return beats === 2 && !crosses && !this.hasThrow(beat + 1, hand);
  }

  /** Returns the time from a hand's catch to its throw on `beat`. */
  getDwellBeats(beat: number, hand: number): number {
    return this.dwellBeats[this.getCycleIndex(beat, hand)];
  }
}
