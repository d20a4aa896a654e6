import { formatValue, InputError, isInputError } from '../../base/errors.ts';
import { suggestName } from '../../base/suggest.ts';
import { GRAVITY } from '../../math/scalar.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { choice, color, integer, number, optional, text, toggle } from '../../scene/params/params.ts';
import { collisionsOf } from './collisions.ts';
import { DEFAULT_SWEATER_COLOR, getPropName, juggler } from './juggler.ts';
import { HAND_NAMES } from './notation.ts';
import { PROP_NAMES } from './props.ts';
import { DEFAULT_HAND_DISTANCE, MAX_LOOP_BEATS, Routine } from './routine.ts';
import { NAMED_PATTERNS, namedSiteswap, parseSiteswap, type Siteswap } from './siteswap.ts';

export { type Collision, collisionsOf } from './collisions.ts';
export type { Flight } from './flight.ts';
export type { HandEvent, HandPose, HandTrajectory } from './hands.ts';
export { juggler } from './juggler.ts';
export type { SiteswapBeat as Beat, SiteswapNotation, ThrowToken } from './notation.ts';
export type { Drop, PropPose } from './plan.ts';
export type { PropKind, PropName } from './props.ts';
export { Routine, type RoutineOptions } from './routine.ts';
export { namedSiteswap, parseSiteswap, type Siteswap, type SiteswapThrow as Throw } from './siteswap.ts';
export type { Waypoint } from './waypoint.ts';

const MAX_REPORTED_COLLISIONS = 50;

function resolveSiteswap(pattern: string, balls: number | undefined): Siteswap {
  const name = NAMED_PATTERNS.find((patternName) => patternName === pattern.trim().toLowerCase());
  if (name) return parseSiteswap(namedSiteswap(name, balls ?? (name === 'fountain' ? 4 : 3)));
  try {
    const siteswap = parseSiteswap(pattern);
    if (balls === undefined || balls === siteswap.balls) return siteswap;
    throw new InputError(`the pattern ${formatValue(pattern)} is for ${siteswap.balls} props, not ${balls}`, {
      at: { item: 'parameter balls' },
      hint: 'Omit --balls: a siteswap determines the prop count.',
    });
  } catch (error) {
    // Letters are valid throws, but a word that is an invalid siteswap is more likely a misspelled pattern name.
    if (!isInputError(error) || !/^[a-z -]{4,}$/i.test(pattern)) throw error;
    throw new InputError(`unknown pattern name, and invalid as a siteswap: ${error.problem}`, {
      at: error.at,
      hint: suggestName(pattern, NAMED_PATTERNS),
    });
  }
}

/** A figure that juggles any siteswap, after K. Vetter's Juggler in "Procedural Modeling" (1994). */
export const juggle = defineGenerator({
  summary: 'A figure that juggles any siteswap with balls, rings or clubs.',
  params: {
    pattern: text({
      default: 'cascade',
      doc: 'cascade, reverse, shower, fountain, or a siteswap such as 531 or (4,2x)*.',
    }),
    balls: optional(
      integer({
        default: 3,
        min: 1,
        max: 35,
        doc: 'Prop count of a named pattern. Default: 3, or 4 for a fountain.',
      }),
    ),
    props: choice(PROP_NAMES, { doc: 'Type of prop.' }),
    height: optional(
      number({
        default: 0.6,
        min: 0.05,
        max: 30,
        unit: 'm',
        doc: 'Height of the highest throw above the hands. Default: derived from the pattern.',
      }),
    ),
    handDistance: number({
      default: DEFAULT_HAND_DISTANCE,
      min: 0.3,
      max: 0.8,
      unit: 'm',
      doc: 'Distance between the centres of the two hand trajectories.',
    }),
    dwell: number({
      default: 1,
      min: 0.2,
      max: 1.8,
      unit: 'beats',
      doc: 'Time for which a prop is held. A hand throws every 2 beats.',
    }),
    dodge: toggle({ default: true, doc: 'Whether catches and throws are adjusted to avoid collisions.' }),
    sloppiness: number({
      default: 0,
      min: 0,
      max: 1,
      doc: 'Amount of random error in the position and timing of throws.',
    }),
    handSpeed: optional(
      number({
        default: 1,
        min: 0.01,
        max: 10,
        unit: 'm/s',
        doc: 'Maximum mean speed of a hand that moves to a catch. Default: no limit.',
      }),
    ),
    color: color({ default: DEFAULT_SWEATER_COLOR, doc: 'Colour of the sweater.' }),
  },
  build(params, { random, duration, notice }) {
    const siteswap = resolveSiteswap(params.pattern, params.balls);
    const overhand = params.pattern.trim().toLowerCase() === 'reverse';
    const routine = new Routine(siteswap, { ...params, overhand, random, duration });
    const collisions = collisionsOf(routine);
    const { flightSeconds, beatSeconds, loops } = routine;
    if (siteswap.loopBeats > MAX_LOOP_BEATS)
      notice(
        `The props need more than ${MAX_LOOP_BEATS} beats to return to their initial positions, so the clip does not loop.`,
      );
    if (collisions.length > 0) {
      const [{ props, time }] = collisions;
      notice(
        `${[...props.map(getPropName), 'the juggler'].slice(0, 2).join(' and ')} would collide at ${time.toFixed(2)} s. The report counts ${collisions.length} in total.`,
      );
    }
    const report = {
      balls: siteswap.balls,
      siteswap: siteswap.text,
      height: (GRAVITY * flightSeconds ** 2) / 8,
      flightTime: flightSeconds,
      holdTime: params.dwell * beatSeconds,
      beatTime: beatSeconds,
      collisionCount: collisions.length,
      collisions: collisions
        .slice(0, MAX_REPORTED_COLLISIONS)
        .map(({ props, time }) => ({ props: props.map(getPropName), time: Number(time.toFixed(3)) })),
      drops: routine.drops.map(({ prop, hand, time }) => ({
        prop: getPropName(prop),
        hand: HAND_NAMES[hand],
        time: Number(time.toFixed(3)),
      })),
    };
    return scene({ duration: routine.duration, loops, report }, juggler(routine, params));
  },
});

export default juggle;
