import { type SvgPath, writeSvg } from '../../formats/svg/write.ts';
import { toSrgb } from '../../math/color.ts';
import { getUnitCirclePoint, lerp, roundToSignificant } from '../../math/scalar.ts';
import type { GrowthHistory } from './growth/history.ts';
import { RELATIVE_EPSILON } from './growth/rig.ts';
import type { MeshingInput } from './meshing/builder.ts';
import { groupVisibleParts } from './meshing/organs.ts';
import { COLOR, METADATA_SIZE, ORGAN, PART_SIZE, type Parts, SEGMENT, SIZE, SUBTYPE, VERTEX } from './turtle/parts.ts';
import { getPaletteColor } from './turtle/view.ts';

/** Whether the final plant lies in the xy plane and has no organs other than discs and spheres. */
export function isPlanar({ final, size }: GrowthHistory, names: readonly string[]): boolean {
  const { min, max } = final.computeBounds();
  for (let part = 0; part < final.count; part++)
    if (final.getType(part) === ORGAN && names[final.metadata[METADATA_SIZE * part + SUBTYPE]][0] !== '@') return false;
  return !(max[2] - min[2] > 1e-4 * size);
}

/** Writes a planar plant as SVG, interpolated by `fraction` from `before` to `after`. */
export function renderSvg(
  before: Parts,
  after: Parts,
  fraction: number,
  { view, size }: Pick<MeshingInput, 'view' | 'size'>,
  title: string,
): string {
  const epsilon = RELATIVE_EPSILON * size;
  const visibility = Uint8Array.from({ length: after.count }, (_, part) =>
    Number(before.isVisible(part, epsilon) || after.isVisible(part, epsilon)),
  );
  const interpolate = (part: number, n: number): number =>
    lerp(before.numbers[PART_SIZE * part + n], after.numbers[PART_SIZE * part + n], fraction);
  const getColor = (part: number): SvgPath['fill'] =>
    toSrgb(getPaletteColor(view, after.numbers[PART_SIZE * part + COLOR]));
  const fills = Array.from(
    groupVisibleParts({ parts: after, visibility }, VERTEX).values(),
    (outline): SvgPath => ({
      rings: [outline.flatMap((part) => [interpolate(part, 0), interpolate(part, 1)])],
      fill: getColor(outline[0]),
    }),
  );
  const strokes = new Map<string, Omit<SvgPath, 'lines'> & { lines: number[][] }>();
  for (let part = 0; part < after.count; part++) {
    if (!visibility[part] || after.getType(part) !== SEGMENT) continue;
    const stroke = getColor(part);
    const strokeWidth = roundToSignificant(interpolate(part, SIZE), 3);
    const { lines } = strokes.getOrInsertComputed(`${stroke} ${strokeWidth}`, () => ({
      stroke,
      strokeWidth,
      lines: [],
    }));
    const x = interpolate(part, 0);
    const y = interpolate(part, 1);
    const line = lines.at(-1) ?? [];
    const end = [0, 1].map((axis) =>
      lerp(before.getEndCoordinate(part, axis), after.getEndCoordinate(part, axis), fraction),
    );
    if (Math.hypot(x - line[line.length - 2], y - line[line.length - 1]) <= epsilon) line.push(...end);
    else lines.push([x, y, ...end]);
  }
  const discs = [...groupVisibleParts({ parts: after, visibility }, ORGAN).values()].flat().map((part): SvgPath => {
    const circle = Array.from({ length: 24 }, (_, n) => getUnitCirclePoint(15 * n));
    return {
      rings: [
        circle.flatMap((point) => point.map((x, axis) => interpolate(part, axis) + (x * interpolate(part, SIZE)) / 2)),
      ],
      fill: getColor(part),
    };
  });
  return writeSvg([...fills, ...strokes.values(), ...discs], { title });
}
