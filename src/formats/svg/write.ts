import { InputError } from '../../base/errors.ts';
import { type Color, toHex } from '../../math/color.ts';

/** 2D points as interleaved x and y. +Y is up. */
export type FlatPoints = ArrayLike<number>;

/** Polylines and rings with one style. They become one `path` element. */
export interface SvgPath {
  readonly name?: string;
  /** Open polylines. */
  readonly lines?: readonly FlatPoints[];
  /** Closed rings, without their first point repeated. */
  readonly rings?: readonly FlatPoints[];
  /** Default: none. */
  readonly fill?: Color;
  /** Default: `evenodd`, so that a nested ring is a hole regardless of its winding. */
  readonly fillRule?: 'evenodd' | 'nonzero';
  /** Default: black if there is no fill, else none. */
  readonly stroke?: Color;
  /** In the figure's units. Default: 1/400 of its longer side. */
  readonly strokeWidth?: number;
  readonly opacity?: number;
}

/** Text centred on a point. */
export interface SvgLabel {
  readonly text: string;
  readonly position: readonly [x: number, y: number];
  /** The font size, in the figure's units. */
  readonly size: number;
}

export interface SvgOptions {
  readonly labels?: readonly SvgLabel[];
  readonly title?: string;
  /**
   * The visible region. Set it to keep the frames of an animation aligned. Default: the figure's bounds, with a margin.
   */
  readonly view?: { readonly min: ArrayLike<number>; readonly max: ArrayLike<number> };
  /** Pixels along the longer side. Default: 800. */
  readonly size?: number;
  /** The physical unit of the figure's coordinates, for a drawing to scale. Overrides `size`. */
  readonly unit?: 'mm';
  readonly background?: Color;
}

/** Escapes text for an element or an attribute. Characters that XML forbids are removed. */
function escapeXml(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff]/gu, '')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function computeViewBounds(paths: readonly SvgPath[]): { min: number[]; max: number[] } {
  const min = [Infinity, Infinity];
  const max = [-Infinity, -Infinity];
  let maxStrokeWidth = 0;
  for (const { lines = [], rings = [], strokeWidth = 0, name } of paths) {
    maxStrokeWidth = Math.max(maxStrokeWidth, strokeWidth);
    for (const points of lines.concat(rings)) {
      for (let i = 0; i < points.length; i++) {
        if (!Number.isFinite(points[i]))
          throw new InputError(`a point has the coordinate ${points[i]}`, {
            at: { item: name },
            hint: 'Use finite numbers.',
          });
        min[i & 1] = Math.min(min[i & 1], points[i]);
        max[i & 1] = Math.max(max[i & 1], points[i]);
      }
    }
  }
  if (min[0] > max[0]) return { min: [0, 0], max: [1, 1] };
  const margin = 0.02 * (Math.max(max[0] - min[0], max[1] - min[1]) || 1) + maxStrokeWidth / 2;
  return { min: min.map((value) => value - margin), max: max.map((value) => value + margin) };
}

/** Writes a 2D figure as SVG. Later paths are drawn over earlier ones, and a point (x, y) is written as (x, -y). */
export function writeSvg(paths: readonly SvgPath[], options: SvgOptions = {}): string {
  const { labels = [] } = options;
  const defaultView = computeViewBounds([
    ...paths,
    { lines: labels.map(({ position: [x, y], size }) => [x, y - size, x, y + size]) },
  ]);
  const { title, size = 800, background, view: { min, max } = defaultView } = options;
  const width = max[0] - min[0];
  const height = max[1] - min[1];
  const side = Math.max(width, height);
  const precisionScale = 10 ** Math.max(0, 6 - Math.floor(Math.log10(side)));
  const round = (value: number): number => Math.round(value * precisionScale) / precisionScale;
  const formatPoints = (points: FlatPoints): string => {
    let data = '';
    for (let i = 0; i < points.length; i += 2) data += `${i ? 'L' : 'M'}${round(points[i])} ${round(-points[i + 1])}`;
    return data;
  };
  const elements = paths.flatMap((path) => {
    const { name, lines = [], rings = [], fill, fillRule = 'evenodd', strokeWidth = side / 400, opacity = 1 } = path;
    const stroke = path.stroke ?? (fill ? undefined : 'black');
    const closed = rings.filter((ring) => ring.length > 0).map((ring) => `${formatPoints(ring)}Z`);
    const data = closed.join('') + lines.map(formatPoints).join('');
    const attributes = [
      fill ? `fill="${toHex(fill)}" fill-rule="${fillRule}"` : 'fill="none"',
      stroke && `stroke="${toHex(stroke)}" stroke-width="${round(strokeWidth)}"`,
      opacity < 1 && `opacity="${opacity}"`,
    ];
    const end = name ? `><title>${escapeXml(name)}</title></path>` : '/>';
    return data ? [`<path ${attributes.filter(Boolean).join(' ')} d="${data}"${end}`] : [];
  });
  const textElements = labels.map(
    ({ text, position: [x, y], size: fontSize }) =>
      `<text transform="translate(${round(x)} ${round(-y)}) scale(${fontSize / 16})" y="5.5" font-size="16" font-family="sans-serif" text-anchor="middle">${escapeXml(text)}</text>`,
  );
  const box = [min[0], -max[1], width, height].map(round);
  const formatLength = (length: number): number | string =>
    options.unit ? round(length) + options.unit : Math.max(1, Math.round((size * length) / side));
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${formatLength(width)}" height="${formatLength(height)}" viewBox="${box.join(' ')}" stroke-linecap="round" stroke-linejoin="round">`,
    title && `<title>${escapeXml(title)}</title>`,
    background &&
      `<rect x="${box[0]}" y="${box[1]}" width="${box[2]}" height="${box[3]}" fill="${toHex(background)}"/>`,
  ];
  return `${lines.filter(Boolean).concat(elements, textElements).join('\n')}\n</svg>\n`;
}
