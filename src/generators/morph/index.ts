import { z } from 'zod';
import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { computeSignedArea } from '../../geometry/polygon/outline.ts';
import { extrudeRegions } from '../../geometry/primitives/extrude.ts';
import { EASES, type EaseName, resolveEase } from '../../math/easing.ts';
import { clamp } from '../../math/scalar.ts';
import { remeshed } from '../../scene/graph/geometry.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { choice, color, list, number, optional, structured, toggle } from '../../scene/params/params.ts';
import { writeAnimatedSvg } from './animated-svg.ts';
import { INTERPOLATION_PATHS } from './blend.ts';
import { MATCH_METHODS } from './correspondence.ts';
import { FISH, STAR } from './default-shapes.ts';
import { type Figure, morphShapes, type Pin } from './flat.ts';
import { figureInput } from './shape-input.ts';

export {
  type Figure,
  type InterpolationPath,
  type MatchMethod,
  type Morph,
  type MorphOptions,
  morphShapes,
  type Pin,
  type Shape,
} from './flat.ts';

const SECONDS_PER_TRANSITION = 2;
const SVG_FRAMES = 30;
/** The default thickness, as a fraction of the size of the first shape. */
const DEFAULT_DEPTH_RATIO = 0.2;

const POINT = z.tuple([z.number(), z.number()]);
const PINS = z.array(z.strictObject({ from: POINT, to: POINT, match: z.enum(MATCH_METHODS).optional() }));

function createFigureMesh({ regions, lines }: Figure, depth: number): Mesh {
  const solid = regions
    .map((rings) =>
      rings.map((ring) => ring.filter(([x, y], i) => x !== ring.at(i - 1)?.[0] || y !== ring.at(i - 1)?.[1])),
    )
    .filter(([outer]) => outer.length > 2)
    .map((rings) => rings.filter((ring) => ring.length > 2));
  let count = 0;
  const lineMesh = createMesh({
    points: lines.flat().map(([x, y]) => [x, y, 0]),
    lines: lines.map((line) => line.map(() => count++)),
  });
  return mergeMeshes([...(solid.length > 0 ? [extrudeRegions(solid, depth)] : []), ...(count > 0 ? [lineMesh] : [])]);
}

/** Generates a morph between 2D shapes. */
export const morph = defineGenerator({
  summary: 'A 2D shape that morphs into another without collapsing.',
  params: {
    from: figureInput({ default: STAR, doc: 'The first shape: a file, SVG path data, or points.' }),
    to: figureInput({ default: FISH, doc: 'The last shape.' }),
    via: list(figureInput({ default: STAR }), { default: [], doc: 'Intermediate shapes.' }),
    match: choice(MATCH_METHODS, { doc: 'The correspondence method.' }),
    path: choice(INTERPOLATION_PATHS, { doc: 'Whether lengths and angles are interpolated, or positions.' }),
    pins: structured<readonly Pin[]>(PINS, {
      default: [],
      doc: 'Pairs of corresponding points on the first two shapes.',
    }),
    ease: choice(Object.keys(EASES) as EaseName[], { default: 'smooth', doc: 'The easing of each transition.' }),
    back: toggle({ default: false, doc: 'End by morphing back into the first shape.' }),
    depth: optional(
      number({
        default: 0.2,
        min: 0,
        step: 0.01,
        doc: "The mesh's thickness. 0 is a sheet. Default: by the shape's size.",
      }),
    ),
    color: color({ default: '#f0703c', doc: 'The fill colour.' }),
  },
  build({ from, to, via, match, path, pins, ease, back, depth, color: fill }, { duration: requestedDuration }) {
    const figures = [from, ...via, to, ...(back ? [from] : [])];
    const transitions = figures
      .slice(1)
      .map((next, i) => morphShapes(figures[i], next, { match, path, pins: i === 0 ? pins : [] }));
    const duration = requestedDuration ?? SECONDS_PER_TRANSITION * transitions.length;
    const easeFunction = resolveEase(ease);
    const thickness =
      depth ??
      DEFAULT_DEPTH_RATIO * Math.sqrt(from.regions.reduce((sum, [outer]) => sum + computeSignedArea(outer), 0));
    const getMesh = (t: number): Mesh => {
      const progress = transitions.length * (duration > 0 ? clamp(t / duration) : 1);
      const index = Math.min(Math.floor(progress), transitions.length - 1);
      return createFigureMesh(transitions[index].figureAt(easeFunction(progress - index)), thickness);
    };
    const sampleFrames = (): Figure[][] =>
      transitions.map((transition) =>
        Array.from({ length: SVG_FRAMES + 1 }, (_, i) => transition.figureAt(easeFunction(i / SVG_FRAMES))),
      );
    const outputs = {
      '.svg': (): string => writeAnimatedSvg(sampleFrames(), duration || SECONDS_PER_TRANSITION, fill),
    };
    return scene({ duration, loops: back, outputs, report: { shapes: figures.length } }, [
      shape(remeshed(getMesh), { name: 'morph', color: fill, roughness: 0.45, doubleSided: thickness === 0 }),
    ]);
  },
});

export default morph;
