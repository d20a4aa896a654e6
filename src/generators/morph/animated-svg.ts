import { createEmptyBounds, getDiagonal, includePoints } from '../../math/aabb.ts';
import { type Color, toHex } from '../../math/color.ts';
import { computePrecisionUnit, type Figure, formatPathData } from './flat.ts';

/** One morph of a sequence, as frames with the same structure that are evenly spaced in time. */
export type Transition = readonly Figure[];

/**
 * An SVG file that plays the transitions in a loop. Each has its own path, since SMIL interpolates only paths with the
 * same structure.
 */
export function writeAnimatedSvg(transitions: readonly Transition[], seconds: number, color: Color): string {
  const bounds = createEmptyBounds();
  for (const { regions, lines } of transitions.flat())
    includePoints(
      bounds,
      [...regions.flat(), ...lines].flat().flatMap(([x, y]) => [x, -y, 0]),
    );
  const unit = computePrecisionUnit(transitions.flat(), 5);
  const margin = 0.02 * getDiagonal(bounds);
  const { min, max } = bounds;
  const viewBox = [min[0] - margin, min[1] - margin, max[0] - min[0] + 2 * margin, max[1] - min[1] + 2 * margin];
  const timing = `dur="${seconds}s" repeatCount="indefinite"`;
  const layers: [(figure: Figure) => Figure, string][] = [
    [({ regions }) => ({ regions, lines: [] }), `fill="${toHex(color)}"`],
    [
      ({ lines }) => ({ regions: [], lines }),
      `fill="none" stroke="${toHex(color)}" stroke-width="${(margin / 2).toPrecision(3)}" stroke-linecap="round" stroke-linejoin="round"`,
    ],
  ];
  const paths = transitions.flatMap((frames, transitionIndex) =>
    layers.flatMap(([selectPart, attributes]) => {
      const data = frames.map((figure) => formatPathData(selectPart(figure), unit, -1));
      if (!data[0]) return [];
      const times = data.map((_, i) =>
        Number(((transitionIndex + i / (data.length - 1)) / transitions.length).toFixed(5)),
      );
      const visibility = transitions.map((_, other) => (other === transitionIndex ? 'visible' : 'hidden'));
      return [
        `<path ${attributes} visibility="${visibility[0]}" d="${data[0]}">`,
        `<animate attributeName="d" ${timing} keyTimes="0;${times.join(';')};1" values="${[data[0], ...data, data.at(-1)].join(';')}"/>`,
        `<animate attributeName="visibility" ${timing} calcMode="discrete" values="${visibility.join(';')}"/>`,
        '</path>',
      ];
    }),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${viewBox.map((value) => Math.round(value * unit) / unit).join(' ')}">\n${paths.join('\n')}\n</svg>\n`;
}
