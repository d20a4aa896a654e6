import { isInputError } from '../../base/errors.ts';
import { arrangeFlight, countRisersOverhead, type Flight } from '../../geometry/stairs/flight.ts';
import { FORMS, standardPlan } from '../../geometry/stairs/forms.ts';
import { stairParts } from '../../geometry/stairs/parts.ts';
import { computeMedianGoing } from '../../geometry/stairs/rails.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput } from '../../scene/params/inputs.ts';
import { choice, color, integer, number, optional, text, toggle } from '../../scene/params/params.ts';
import { PLAN_EXTENSIONS, readPlan, writePlan } from './plan-file.ts';

export { type AscentOptions, arrangeFlight, type Flight, type Step } from '../../geometry/stairs/flight.ts';
export { type Form, type FormSizes, standardPlan } from '../../geometry/stairs/forms.ts';
export type { JoinedFace } from '../../geometry/stairs/join.ts';
export { type StairOptions, type StairPart, stairParts } from '../../geometry/stairs/parts.ts';
export type { PlanFace } from '../../geometry/stairs/plan.ts';
export { type RailPoint, railLines } from '../../geometry/stairs/rails.ts';
export { readPlan, writePlan } from './plan-file.ts';

/** A larger going, in metres, suggests that the plan uses other units. */
const MAX_PLAUSIBLE_GOING = 4;

const createLengthParam = (defaultValue: number, min: number, max: number, doc: string): ReturnType<typeof number> =>
  number({ default: defaultValue, min, max, unit: 'm', doc });

/** A staircase from a floor plan, after R. Lewis's StairMaster in "Procedural Modeling" (1994). */
export const stairs = defineGenerator({
  summary: 'A staircase with runners and railings, from a floor plan.',
  params: {
    plan: optional(
      fileInput({
        default: '',
        accept: PLAN_EXTENSIONS,
        doc: 'Floor plan with faces named s… (steps) and w… (walls).',
      }),
    ),
    first: optional(text({ default: 's0', doc: 'Name of the lowest step. Default: the end whose name sorts first.' })),
    second: optional(text({ default: 's1', doc: 'Name of the second step.' })),
    form: choice(FORMS, { doc: 'Built-in stair shape, used without a plan.' }),
    steps: integer({ default: 16, min: 5, max: 500, doc: 'Step count of the built-in shape.' }),
    width: createLengthParam(1.1, 0.5, 5, 'Step width of the built-in shape.'),
    going: createLengthParam(0.28, 0.15, 0.6, 'Step depth of the built-in shape.'),
    height: optional(createLengthParam(3, 0.01, 10_000, 'Height of the top tread. Overrides the rise.')),
    rise: createLengthParam(0.175, 0.02, 1, 'Height between consecutive treads, used without a height.'),
    style: choice(['open', 'basement'], { doc: 'Whether steps are slabs or extend to the ground.' }),
    stepThickness: createLengthParam(0.045, 0.005, 1, 'Thickness of an open step.'),
    risers: toggle({ default: true, doc: 'Add risers between open steps.' }),
    wallHeight: optional(
      createLengthParam(4, 0, 10_000, 'Height of all walls. Default: slightly above the top of the railing.'),
    ),
    runners: toggle({ default: true, doc: 'Add runners (stringers) along the sides.' }),
    runnerHeight: createLengthParam(0.38, 0.02, 2, 'Height of the runners.'),
    runnerWidth: createLengthParam(0.06, 0.01, 0.3, 'Width of the runners.'),
    railings: toggle({ default: true, doc: 'Add railings along the sides.' }),
    railingHeight: createLengthParam(0.95, 0.1, 3, 'Height from the centre of a step to the centre of the rail.'),
    railingThickness: createLengthParam(0.065, 0.01, 0.3, 'Width and height of the rail.'),
    balusterSpacing: createLengthParam(0.13, 0, 1, 'Distance between balusters. 0 omits them.'),
    woodColor: color({ default: '#a9672f', doc: 'Colour of the treads and rails.' }),
    paintColor: color({ default: '#f5f1e8', doc: 'Colour of the risers, runners and balusters.' }),
    wallColor: color({ default: '#4f7b80', doc: 'Colour of the walls.' }),
  },
  async build({ plan, first, second, form, height, woodColor, paintColor, wallColor, ...sizes }, context) {
    const { scale = 1 } = context;
    const faces = plan
      ? (await readPlan(plan, context)).map(({ name, ring }) => ({
          name,
          ring: ring.map(([x, y]): Vec2 => [scale * x, scale * y]),
        }))
      : standardPlan(form, sizes);
    let flight: Flight;
    try {
      flight = arrangeFlight(faces, { first, second, inOrder: !plan && form === 'spiral' });
    } catch (error) {
      throw isInputError(error) && plan ? error.within({ file: plan.path }) : error;
    }
    const rise = height === undefined ? sizes.rise : height / flight.risers;
    const going = computeMedianGoing(flight);
    if (going > MAX_PLAUSIBLE_GOING && going > 8 * rise)
      context.notice(
        `The steps are ${roundToSignificant(going, 3)} m deep. If the plan is not in metres, pass --scale, such as 0.01 for centimetres.`,
      );
    const totalHeight = height ?? rise * flight.risers;
    const wood = { name: 'wood', color: woodColor, roughness: 0.4 };
    const paint = { name: 'paint', color: paintColor, roughness: 0.55 };
    const parts = stairParts(flight, {
      ...sizes,
      rise,
      wallHeight:
        sizes.wallHeight ?? totalHeight + (sizes.railings ? sizes.railingHeight + 3 * sizes.railingThickness : 0),
      materials: {
        tread: wood,
        rail: wood,
        frame: paint,
        baluster: paint,
        wall: { name: 'wall', color: wallColor, roughness: 0.9 },
      },
    });
    const report = {
      steps: flight.steps.length,
      height: totalHeight,
      rise,
      going,
      headroom: Math.max(0, countRisersOverhead(flight) * rise - sizes.stepThickness),
      first: flight.steps[0].name,
      second: flight.steps[1]?.name ?? null,
    };
    return scene(
      { report, outputs: { '.plan.ug': () => writePlan(faces) } },
      parts.map(({ name, mesh }) => shape(mesh, { name })),
    );
  },
});

export default stairs;
