import * as vec3 from '../../src/math/vec3.ts';
import { sampleTimes } from './figures.ts';

const TIME_STEP = 1e-8;

/** Describes each way in which a routine is physically impossible. */
export function findPhysicsViolations(routine) {
  const violations = new Set();
  const { balls, beats } = routine.siteswap;
  const maxHeldCounts = [0, 1].map((hand) => Math.max(...beats.map((beat) => beat[hand].length)));
  const estimateVelocity = (getPosition, t) =>
    vec3.scale(vec3.subtract(getPosition(t + TIME_STEP), getPosition(t)), 1 / TIME_STEP);
  for (let prop = 0; prop < balls; prop++) {
    const getPosition = (t) => routine.propAt(prop, t).place;
    for (const { from, to } of routine
      .flightsOf(prop)
      .filter(({ from }) => from.time >= 0 && from.time < routine.duration)) {
      for (const { time } of [from, to]) {
        if (vec3.distance(getPosition(time - TIME_STEP), getPosition(time + TIME_STEP)) > 1e-5)
          violations.add('a prop position is discontinuous');
        if (
          vec3.distance(
            estimateVelocity(getPosition, time - 2 * TIME_STEP),
            estimateVelocity(getPosition, time + TIME_STEP),
          ) > 0.01
        )
          violations.add('a prop velocity is discontinuous');
      }
      const { hand } = routine.propAt(prop, from.time - TIME_STEP);
      const handVelocity = estimateVelocity((t) => routine.hands[hand].getPose(t).position, from.time + TIME_STEP);
      if (maxHeldCounts[hand] === 1 && vec3.distance(handVelocity, from.velocity) > 0.01)
        violations.add('a hand velocity differs from its throw velocity');
      const step = (to.time - from.time) / 4;
      const [a, b, c] = [1, 2, 3].map((k) => getPosition(from.time + k * step));
      if (
        vec3.distance(
          a.map((_, k) => (a[k] - 2 * b[k] + c[k]) / step ** 2),
          [0, -9.81, 0],
        ) > 1e-6
      )
        violations.add('a flight is not ballistic');
    }
  }
  for (const t of sampleTimes(0.001, routine.duration, Math.ceil((8 * routine.duration) / routine.beatSeconds))) {
    const holders = Array.from({ length: balls }, (_, prop) => routine.propAt(prop, t).hand);
    for (const hand of [0, 1])
      if (holders.filter((holder) => holder === hand).length > maxHeldCounts[hand])
        violations.add('a hand holds too many props');
  }
  return [...violations];
}
