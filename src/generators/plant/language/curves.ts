import { type SourceText, sliceSource } from '../../../base/text.ts';
import { mergeMeshes } from '../../../geometry/mesh/merge.ts';
import { surface } from '../../../geometry/primitives/parametric-surface.ts';
import { clamp, findFloorIndex, lerp } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import type { OrganMesh, StemContour, ViewFunction } from '../turtle/view.ts';
import { splitLines, throwSyntaxError } from './text.ts';

// Readers for the files of vlab's editors: functions and contours (cubic B-splines), and surfaces (bicubic Bézier
// patches).

const FUNCTION_SAMPLES = 400;

/** Parses the lines that contain only numbers. */
function parseNumericRows(source: SourceText): number[][] {
  const rows = splitLines(source).map(({ text }) =>
    text
      .trim()
      .split(/[\s,]+/)
      .map(Number),
  );
  return rows.filter((row) => row.every(Number.isFinite));
}

/** De Boor's algorithm, for `u` from 0 to 1. A clamped spline passes through its first and last points. */
function evaluateBSpline(points: readonly (readonly number[])[], isClamped: boolean, u: number): Vec2 {
  const spanCount = points.length - 3;
  const getKnot = (i: number): number => (isClamped ? clamp(i - 3, 0, spanCount) : i - 3);
  const span = Math.min(Math.floor(u * spanCount), spanCount - 1);
  const controls = points.slice(span, span + 4).map(([x, y]): Vec2 => [x, y]);
  for (let level = 1; level <= 3; level++) {
    for (let i = 3; i >= level; i--) {
      const fraction = (u * spanCount - getKnot(span + i)) / (getKnot(span + i + 4 - level) - getKnot(span + i));
      controls[i] = [
        lerp(controls[i - 1][0], controls[i][0], fraction),
        lerp(controls[i - 1][1], controls[i][1], fraction),
      ];
    }
  }
  return controls[3];
}

/** Reads the function in a .func file, or all those in an .fset file. */
export function readFunctions(source: SourceText): ViewFunction[] {
  const starts = Array.from(source.text.matchAll(/^\s*fver\b/gm), ({ index }) => index);
  return (starts.length > 0 ? starts : [0]).map((start, i) => {
    const section = sliceSource(source, start, starts[i + 1] ?? source.text.length);
    const points = parseNumericRows(section).filter((row) => row.length >= 2);
    if (points.length < 4)
      throwSyntaxError(
        section,
        0,
        `the function has ${points.length} control points, expected at least 4`,
        'Add control points.',
      );
    const samples = Array.from({ length: FUNCTION_SAMPLES + 1 }, (_, n) =>
      evaluateBSpline(points, true, n / FUNCTION_SAMPLES),
    );
    const xs = Float64Array.from(samples, ([x]) => x);
    return {
      name: /name:\s*(\S+)/.exec(section.text)?.[1] ?? '',
      evaluate(x: number): number {
        const n = clamp(findFloorIndex(xs, x), 0, FUNCTION_SAMPLES - 1);
        return lerp(samples[n][1], samples[n + 1][1], clamp((x - xs[n]) / (xs[n + 1] - xs[n] || 1)));
      },
    };
  });
}

export function readContour(source: SourceText): StemContour {
  const type = /type:\s*(\w+)/.exec(source.text)?.[1] ?? (/\bopen\b/.test(source.text) ? 'o' : 'c');
  const rows = parseNumericRows(source).filter((row) => row.length >= 2);
  const points = rows.flatMap((row) => Array.from({ length: clamp(row[3] ?? 1, 1, 4) }, () => row));
  if (points.length < 4)
    throwSyntaxError(
      source,
      0,
      `the contour has ${points.length} control points, expected at least 4`,
      'Add control points.',
    );
  const isClosed = type[0] === 'c';
  const controls = isClosed ? [...points, ...points.slice(0, 3)] : points;
  return { isClosed, evaluate: (u) => evaluateBSpline(controls, /^oe/.test(type), u) };
}

const evaluateBernstein = (t: number): number[] => [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];

/**
 * Reads a .s file, scaled so that its SIZE becomes `size`, with its contact point at the origin and its heading along
 * +Y.
 */
export function readSurface(source: SourceText, size: number, columns: number, rows: number): OrganMesh {
  const parseField = (label: string, pattern = '\\s+X:\\s*(\\S+)\\s+Y:\\s*(\\S+)\\s+Z:\\s*(\\S+)'): Vec3 => {
    const numbers = new RegExp(`^\\s*${label}${pattern}`, 'm').exec(source.text)?.slice(1).map(Number);
    if (!numbers?.every(Number.isFinite))
      throwSyntaxError(source, 0, `the surface has no ${label}`, 'Save it again from the surface editor.');
    return numbers as unknown as Vec3;
  };
  const contact = parseField('CONTACT POINT');
  const heading = vec3.normalize(parseField('HEADING'));
  const left = vec3.normalize(vec3.cross(heading, parseField('UP')));
  const scale = size / parseField('SIZE', ':\\s*(\\S+)')[0];
  const toOrganSpace = (point: Vec3): Vec3 => {
    const offset = vec3.scale(vec3.subtract(point, contact), scale);
    return [vec3.dot(offset, left), vec3.dot(offset, heading), vec3.dot(offset, vec3.cross(left, heading))];
  };
  const numbers = parseNumericRows(sliceSource(source, source.text.indexOf('SIZE'), source.text.length)).flat();
  if (numbers.length === 0 || numbers.length % 48 !== 0)
    throwSyntaxError(source, 0, `the surface has ${numbers.length} coordinates`, 'Each patch needs 16 control points.');
  const patches = Array.from({ length: numbers.length / 48 }, (_, patch) => {
    const controls = Array.from({ length: 16 }, (_, i) => toOrganSpace(vec3.fromArray(numbers, 16 * patch + i)));
    const evaluatePatch = (u: number, v: number): Vec3 => {
      const basisU = evaluateBernstein(u);
      const basisV = evaluateBernstein(v);
      const sumAxis = (axis: number): number =>
        controls.reduce((total, point, i) => total + point[axis] * basisU[i >> 2] * basisV[i & 3], 0);
      return [sumAxis(0), sumAxis(1), sumAxis(2)];
    };
    return surface(evaluatePatch, { columns, rows });
  });
  return {
    mesh: { ...mergeMeshes(patches), uvs: undefined, smoothAngle: 180 },
    end: toOrganSpace(parseField('END POINT')),
  };
}
