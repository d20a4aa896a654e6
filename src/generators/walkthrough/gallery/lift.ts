import { cylinder } from '../../../geometry/primitives/primitives.ts';
import { createCenteredInterval, SolidBuilder } from '../../../geometry/primitives/solid-builder.ts';
import { ramp } from '../../../math/easing.ts';
import { lerp } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import type { SceneNode } from '../../../scene/graph/node-types.ts';
import { group, shape } from '../../../scene/graph/nodes.ts';
import { state } from '../../../world/interaction/state.ts';
import { thing } from '../../../world/interaction/thing.ts';
import { createDoorFrame, createPortal, type Doorways } from './doors.ts';
import { createSign } from './lettering.ts';
import { BRASS, CHARCOAL, LAMPLIGHT, OAK, STEEL, WALNUT } from './materials.ts';
import { GATES, STOREY_HEIGHT } from './plan.ts';

/** One gate closes, the car travels, and the other gate opens. */
interface Trip {
  readonly from: number;
  readonly to: number;
  readonly start: number;
}

/** A gate stays open for `DWELL_SECONDS` before a call that was queued during a trip is served. */
const GATE_SECONDS = 1;
const TRAVEL_SECONDS = 3.5;
const DWELL_SECONDS = 3;
const TRIP_SECONDS = 2 * GATE_SECONDS + TRAVEL_SECONDS;

/** The car is modelled behind the lower gate, in that gate's space. */
function buildCar(): SolidBuilder {
  const builder = new SolidBuilder();
  const halfWidth = 1.02;
  const backZ = -2.2;
  builder
    .addBox(CHARCOAL, [-halfWidth, halfWidth], [-0.04, 0], [backZ, -0.01])
    .addBox(OAK, [-halfWidth, halfWidth], [2.4, 2.45], [backZ, -0.15]);
  builder.addBox(LAMPLIGHT, [-0.6, 0.6], [2.38, 2.4], [-1.7, -0.6]);
  for (let i = 0; i < 8; i++) {
    const wood = i % 2 ? WALNUT : OAK;
    const panelCenter = -halfWidth + (i + 0.5) * 0.255;
    builder.addBox(wood, createCenteredInterval(panelCenter, 0.255), [0, 2.4], [backZ, backZ + 0.03]);
    for (const x of [-halfWidth, halfWidth])
      builder.addBox(
        wood,
        createCenteredInterval(x, 0.03),
        [0, 2.4],
        createCenteredInterval(panelCenter - 1.18, 0.255),
      );
  }
  return builder.addBeam(BRASS, [-halfWidth, 0.95, backZ + 0.1], [halfWidth, 0.95, backZ + 0.1], 0.04);
}

/** Creates a lift car with a button per floor, and a call button and a sliding gate on each floor. */
export function createLift(): Doorways {
  const trips = state<readonly Trip[]>([{ from: 0, to: 0, start: -1e3 }]);
  const getTrip = (t: number): Trip => trips.at(t).findLast(({ start }) => start <= t) ?? trips.at(t)[0];
  const getCarHeight = (t: number): number => {
    const { from, to, start } = getTrip(t);
    return STOREY_HEIGHT * lerp(from, to, ramp(t - start, GATE_SECONDS, GATE_SECONDS + TRAVEL_SECONDS));
  };
  const getGateOpening = (level: number, t: number): number => {
    const { from, to, start } = getTrip(t);
    if (level === to) return ramp(t - start, GATE_SECONDS + TRAVEL_SECONDS, TRIP_SECONDS);
    return level === from ? 1 - ramp(t - start, 0, GATE_SECONDS) : 0;
  };
  const createButton = (name: string, level: number, position: Vec3, pointsUp: boolean): SceneNode => {
    const use = trips.set((previousTrips, { time }) => {
      const lastTrip = previousTrips[previousTrips.length - 1];
      const pending = previousTrips.filter(({ start }) => start + TRIP_SECONDS > time);
      if (lastTrip.to === level || pending.length > 1) return previousTrips;
      return [
        lastTrip,
        {
          from: lastTrip.to,
          to: level,
          start: pending.length > 0 ? lastTrip.start + TRIP_SECONDS + DWELL_SECONDS : time,
        },
      ];
    });
    const isLit = (t: number): boolean =>
      trips.at(t).some(({ to, start }) => to === level && t < start + TRIP_SECONDS - GATE_SECONDS);
    const facts = { 'To use': `Click it to bring the lift to the ${level ? 'balcony' : 'ground floor'}` };
    return thing({ name, title: 'Lift button', facts, position, use }, [
      new SolidBuilder()
        .addBox(CHARCOAL, createCenteredInterval(0, 0.18), createCenteredInterval(0, 0.22), [0, 0.015])
        .toMesh(),
      shape(cylinder(0.06, 0.06, { segments: 3 }), {
        ...{ rotation: [90, pointsUp ? 0 : 180, 0], color: '#555' },
        emissive: (t) => (isLit(t) ? '#ff8a1e' : '#cfcfc8'),
      }),
    ]);
  };
  const landings = GATES.map((gate, level) =>
    group({ name: gate.name, position: gate.position, rotation: [0, gate.yawDegrees, 0] }, [
      [-1, 1].map((side) =>
        shape(new SolidBuilder().addBox(STEEL, [0, 0.58 * side], [-0.002, gate.height], [-0.02, 0.02]).toMesh(), {
          position: (t) => [0.5 * side * getGateOpening(level, t), 0, 0],
        }),
      ),
      createButton('call', level, [0.9, 1.25, 0.1], level === 0),
      createSign('LIFT', 0.13, CHARCOAL, { position: [0, 2.6, 0.105] }),
    ]),
  );
  const [{ position, yawDegrees }] = GATES;
  const cabin = group(
    {
      name: 'lift',
      cell: 'shaft',
      position: (t) => [position[0], getCarHeight(t), position[2]],
      rotation: [0, yawDegrees, 0],
    },
    [
      buildCar().toMesh(),
      [0, 1].map((level) => createButton(level ? 'up' : 'down', level, [0, 1.25 + 0.26 * level, -2.17], level > 0)),
    ],
  );
  return {
    nodes: [...GATES.map(createDoorFrame), ...landings, cabin],
    portals: GATES.map((gate, level) => createPortal(gate, (t) => getGateOpening(level, t) > 0)),
  };
}
