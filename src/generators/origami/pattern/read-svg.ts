import { formatValue, InputError } from '../../../base/errors.ts';
import type { InputFile } from '../../../base/files.ts';
import { readSvg } from '../../../formats/svg/read.ts';
import { getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import { type Cubic, evaluateCubic } from '../../../math/bezier.ts';
import { parseColor } from '../../../math/color.ts';
import { clamp } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import { type Assignment, type CreasePattern, computeExtent, getDefaultDegrees } from './pattern.ts';
import { createPatternFromSegments, type Segment } from './planar-graph.ts';

/** Origami Simulator's colours. */
export const STROKE_COLORS = {
  B: '#000000',
  M: '#ff0000',
  V: '#0000ff',
  F: '#ffff00',
  C: '#00ff00',
  U: '#ff00ff',
} as const;

/** Endpoints are merged within a third of the shortest segment, clamped to these fractions of the sheet's size. */
const MIN_SNAP_FRACTION = 5e-4;
const MAX_SNAP_FRACTION = 4e-3;
const CURVE_STEPS = 8;

function classifyStroke(stroke: string): Assignment | undefined {
  const color = parseColor(stroke);
  if (!color) return undefined;
  // CMYK programs save red as #ed1c24 and black as #231f20.
  const brightest = Math.max(...color);
  const channelFlags = color.map((value) => brightest > 0.3 && value > 0.6 * brightest);
  const hex = `#${channelFlags.map((isSet) => (isSet ? 'ff' : '00')).join('')}`;
  return (Object.keys(STROKE_COLORS) as (keyof typeof STROKE_COLORS)[]).find((key) => STROKE_COLORS[key] === hex);
}

function flattenCubic(cubic: Cubic): [Vec2, Vec2][] {
  const [a, b, c, d] = cubic.map(([x, y]): Vec2 => [x, y]);
  if (vec2.distance(a, b) + vec2.distance(b, c) + vec2.distance(c, d) < 1.0001 * vec2.distance(a, d)) return [[a, d]];
  const points = Array.from({ length: CURVE_STEPS + 1 }, (_, i) => evaluateCubic(cubic, i / CURVE_STEPS));
  return getRingEdges(points.map(([x, y]): Vec2 => [x, y])).slice(0, -1);
}

/**
 * Reads an SVG crease pattern in Origami Simulator's colours. A line's opacity is its fold angle as a fraction of 180
 * degrees.
 */
export function readSvgPattern(file: InputFile): CreasePattern {
  const segments = readSvg(file, { ignoresFill: true }).flatMap(
    ({ subpaths, stroke, opacity, getLocation }): Segment[] => {
      const assignment = classifyStroke(stroke);
      if (!assignment)
        throw new InputError(`a line has the colour ${formatValue(stroke)}, which is not a crease colour`, {
          at: getLocation(),
          hint: 'Use red for mountain, blue for valley, black for boundary, yellow for flat, green for cut or magenta for free.',
        });
      const fullAngle = getDefaultDegrees(assignment);
      return subpaths
        .flatMap(({ cubics }) => cubics.flatMap(flattenCubic))
        .map((ends) => ({ ends, assignment, degrees: fullAngle && fullAngle * opacity }));
    },
  );
  if (segments.length === 0)
    throw new InputError('the drawing has no lines', {
      hint: 'Give each crease a stroke colour. For other drawings, use morph --from or stairs --plan.',
    });
  const size = computeExtent(segments.flatMap(({ ends }) => ends)).size || 1;
  const shortest = segments.reduce((min, { ends }) => Math.min(min, vec2.distance(...ends) || size), size);
  return createPatternFromSegments(segments, clamp(shortest / 3, MIN_SNAP_FRACTION * size, MAX_SNAP_FRACTION * size));
}
