import { InputError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { createSourceText, sliceSource } from '../../base/text.ts';
import { writeSvg } from '../../formats/svg/write.ts';
import { measureSurface } from '../../geometry/mesh/measure.ts';
import { circle, computeSignedArea, type Ring, star } from '../../geometry/polygon/outline.ts';
import { boundsOfField } from '../../geometry/sdf/bounds.ts';
import { type Field, union } from '../../geometry/sdf/field.ts';
import { fromMesh } from '../../geometry/sdf/host-fields.ts';
import { getDraftResolution } from '../../geometry/sdf/polygonize.ts';
import { capsule, prism, sphere } from '../../geometry/sdf/primitives.ts';
import { type Bounds, computePointBounds, getMaxExtent, padBounds, unionBounds } from '../../math/aabb.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { remeshed } from '../../scene/graph/geometry.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { shapeInput } from '../../scene/params/inputs.ts';
import { animated, color, integer, number, optional, outlines, text, toggle } from '../../scene/params/params.ts';
import { compileExpression } from '../../script/script.ts';
import { DEFAULT_DURATION, movingFront } from './moving-front.ts';
import type { Flow } from './solver.ts';

export { type Front, type FrontOptions, movingFront } from './moving-front.ts';
export type { Flow } from './solver.ts';

const VARIABLES = ['x', 'y', 'z', 't'];

/** If no motion is given, the curvature weight is this times the squared size of the shape. */
const DEFAULT_CURVATURE_SCALE = 7e-4;

/** Three dumbbells through one sphere. The thinnest bar pinches off first. */
function createDefaultShape(): Field {
  const arms = [0.062, 0.07, 0.078].flatMap((thickness, axis) =>
    [-0.6, 0.6].flatMap((offset) => {
      const end: Vec3 = [axis === 0 ? offset : 0, axis === 1 ? offset : 0, axis === 2 ? offset : 0];
      return [capsule([0, 0, 0], end, thickness), sphere(0.19, end)];
    }),
  );
  return union([sphere(0.23), ...arms], { smooth: 0.04 });
}

function computeRingBounds(rings: readonly Ring[]): Bounds {
  return computePointBounds(rings.flat().flatMap(([x, y]) => [x, y, 0]));
}

/** A prism as deep as it is wide, so that its central slice depends only on the rings. */
function createOutlineField(rings: readonly Ring[]): Field {
  return prism(rings, getMaxExtent(computeRingBounds(rings)));
}

/** Parses two or three comma-separated expressions. */
function parseVelocity(formula: string): [Flow, Flow, Flow?] {
  const source = createSourceText(formula, '--velocity');
  const separators = [-1];
  for (let i = 0, depth = 0; i < formula.length; i++) {
    depth += Number(formula[i] === '(') - Number(formula[i] === ')');
    if (formula[i] === ',' && depth === 0) separators.push(i);
  }
  const openBracket = /^\s*\[/.exec(formula);
  const closeBracket = /\]\s*$/.exec(formula);
  if (openBracket && closeBracket) separators[0] = openBracket[0].length - 1;
  if (separators.length < 2 || separators.length > 3)
    throw new InputError(
      `velocity has ${separators.length} component${separators.length > 1 ? 's' : ''}, expected 2 or 3`,
      {
        at: { item: 'parameter velocity' },
        hint: 'Give one expression for each axis, such as "-y, x, 0".',
      },
    );
  const end = openBracket && closeBracket ? closeBracket.index : formula.length;
  const [x, y, z] = separators.map((separator, i) =>
    compileExpression(sliceSource(source, separator + 1, separators[i + 1] ?? end), VARIABLES),
  );
  return [x, y, z];
}

/** Generates a surface that grows, melts, flows or morphs, by the level set method. */
export const levelset = defineGenerator({
  summary: 'A level set surface that grows, melts, flows or morphs into another, changing its topology.',
  params: {
    shape: optional(shapeInput({ default: 'torus', doc: 'The initial shape. Default: three crossed dumbbells.' })),
    to: optional(shapeInput({ default: 'torus', doc: 'The target shape of a morph, of any genus.' })),
    speed: animated(number({ default: 0, step: 0.01, unit: 'units/s', doc: 'The speed along the outward normal.' })),
    curvature: optional(
      animated(
        number({
          default: 0.001,
          min: 0,
          step: 0.001,
          doc: 'The inward speed per unit of curvature. Default: 0, or a slow melt if there is no other motion.',
        }),
      ),
    ),
    speedFormula: optional(
      text({ default: '0.1 * sin(12 * y)', doc: 'An additional speed along the normal, in x, y, z and t.' }),
    ),
    velocity: optional(
      text({
        default: '-y * z, 0, y * x',
        doc: 'An advection velocity: an expression in x, y, z and t for each axis.',
      }),
    ),
    flat: toggle({
      default: false,
      doc: 'Work in 2D, on the central slice of the shape. Enables .svg output.',
    }),
    outline: optional(outlines({ default: [star()], doc: 'The initial rings in 2D, instead of a shape.' })),
    toOutline: optional(outlines({ default: [circle(0.4, { segments: 16 })], doc: 'The target rings in 2D.' })),
    resolution: optional(
      integer({
        default: 64,
        min: 8,
        max: LIMITS.gridCellsPerSide,
        doc: 'Cells along the longest side. Default: 64, or 200 in 2D.',
      }),
    ),
    color: color({ default: '#2f6bff', doc: 'The colour at low curvature, and everywhere in 2D.' }),
    curvedColor: color({ default: '#ff4d8d', doc: 'The colour at high curvature.' }),
  },
  build(params, context) {
    const { speed, speedFormula, velocity, outline, toOutline } = params;
    const { duration = DEFAULT_DURATION } = context;
    const flat = params.flat || outline !== undefined || toOutline !== undefined;
    const from = outline ? createOutlineField(outline) : params.shape ? fromMesh(params.shape) : createDefaultShape();
    const to = toOutline ? createOutlineField(toOutline) : params.to && fromMesh(params.to);
    const hasMotion = speed !== 0 || [to, speedFormula, velocity].some((motion) => motion !== undefined);
    const getDefaultCurvature = (): number => DEFAULT_CURVATURE_SCALE * getMaxExtent(boundsOfField(from)) ** 2;
    const { curvature = hasMotion ? 0 : getDefaultCurvature(), resolution = flat ? 200 : 64 } = params;
    const front = movingFront(from, {
      ...{ speed, curvature, to, duration, flat },
      speedFunction:
        speedFormula === undefined
          ? undefined
          : compileExpression(createSourceText(speedFormula, '--speed-formula'), VARIABLES),
      velocity: velocity === undefined ? undefined : parseVelocity(velocity),
      resolution: context.isDraft() ? getDraftResolution(resolution, flat ? 100 : undefined) : resolution,
      colors: [params.color, params.curvedColor],
    });
    const report = (t: number): JsonRecord => {
      const areas = flat ? front.ringsAt(t).map(computeSignedArea) : [];
      const measurements = flat
        ? {
            components: areas.filter((area) => area > 0).length,
            holes: areas.filter((area) => area < 0).length,
            area: areas.reduce((sum, area) => sum + area, 0),
          }
        : measureSurface(front.meshAt(t));
      return { ...measurements, cellSize: front.cellSizeAt(t) };
    };
    let viewBounds: Bounds | undefined;
    const renderSvg = (t: number): string => {
      // All frames use one view box, which encloses the front at all times.
      const sampledBounds = Array.from({ length: viewBounds ? 0 : 17 }, (_, i) =>
        computeRingBounds(front.ringsAt((duration * i) / 16)),
      );
      viewBounds ??= unionBounds(sampledBounds);
      const rings = front.ringsAt(t).map((ring) => ring.flat());
      return writeSvg([{ rings, fill: params.color }], { view: padBounds(viewBounds, getMaxExtent(viewBounds) / 16) });
    };
    return scene(
      { duration, report, outputs: flat ? { '.svg': renderSvg } : {} },
      shape(remeshed(front.meshAt), {
        name: 'front',
        color: flat ? params.color : 'white',
        roughness: 0.3,
      }),
    );
  },
});

export default levelset;
