import svgpath from 'svgpath';
import { InputError, type Place } from '../../base/errors.ts';
import { type Cubic, createLinearCubic } from '../../math/bezier.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** One subpath, as cubic Béziers with z = 0. */
export interface Subpath {
  readonly cubics: readonly Cubic[];
  /** Whether it is filled or ends at its start. A final line segment then closes it. */
  readonly isClosed: boolean;
}

/** Parses SVG path data. `getLocation` is called only for an error. */
export function parseSubpaths(
  data: string,
  transform: string,
  isFilled: boolean,
  getLocation?: () => Place,
): Subpath[] {
  const parsed = svgpath(data);
  const { err } = parsed as unknown as { err: string };
  if (err)
    throw new InputError(err.replace('SvgPath: ', 'in the path, '), {
      at: getLocation?.(),
      hint: 'Fix the path, or export the file again.',
    });
  const subpaths: { cubics: Cubic[]; isClosed: boolean }[] = [];
  let start: Vec3 = [0, 0, 0];
  const normalized = parsed.abs().unshort().unarc().transform(transform).abs();
  normalized.iterate(([command, ...numbers], _, x, y) => {
    const current: Vec3 = [x, y, 0];
    const getPoint = (i: number): Vec3 => [numbers[2 * i] as number, numbers[2 * i + 1] as number, 0];
    if (!numbers.every((value) => Number.isFinite(Math.fround(value as number))))
      throw new InputError('the path has a number that is too large', {
        at: getLocation?.(),
        hint: 'Fix the path, or export the file again.',
      });
    if (command === 'M') start = getPoint(0);
    if (command === 'M' || subpaths.at(-1)?.isClosed) subpaths.push({ cubics: [], isClosed: false });
    const subpath = subpaths[subpaths.length - 1];
    if (command === 'C') subpath.cubics.push([current, getPoint(0), getPoint(1), getPoint(2)]);
    else if (command === 'Q')
      subpath.cubics.push([
        current,
        vec3.lerp(current, getPoint(0), 2 / 3),
        vec3.lerp(getPoint(1), getPoint(0), 2 / 3),
        getPoint(1),
      ]);
    else if (command === 'L') subpath.cubics.push(createLinearCubic(current, getPoint(0)));
    else if (command === 'H') subpath.cubics.push(createLinearCubic(current, [numbers[0] as number, y, 0]));
    else if (command === 'V') subpath.cubics.push(createLinearCubic(current, [x, numbers[0] as number, 0]));
    else if (command !== 'M') subpath.isClosed = subpath.cubics.push(createLinearCubic(current, start)) > 0;
  });
  return subpaths.flatMap(({ cubics, isClosed }) => {
    if (cubics.length === 0) return [];
    const getControlLength = ([a, b, c, d]: Cubic): number =>
      vec3.distance(a, b) + vec3.distance(b, c) + vec3.distance(c, d);
    // Editors round coordinates, so a closed path may end slightly off its start.
    const tolerance =
      (1e-4 * cubics.reduce((sum, cubic) => sum + getControlLength(cubic), 0)) / Math.sqrt(cubics.length);
    const closing = createLinearCubic(cubics[cubics.length - 1][3], cubics[0][0]);
    const shouldClose = isClosed || isFilled || getControlLength(closing) <= tolerance;
    const nonDegenerate = [...cubics, ...(shouldClose ? [closing] : [])].filter(
      (cubic) => getControlLength(cubic) > tolerance,
    );
    const joined = nonDegenerate.map(
      ([a, b, c, d], i): Cubic => [a, b, c, nonDegenerate[i + 1]?.[0] ?? (shouldClose ? nonDegenerate[0][0] : d)],
    );
    return joined.length > 0 ? [{ cubics: joined, isClosed: shouldClose }] : [];
  });
}
