import { formatValue, type Place } from '../../../base/errors.ts';
import type { InputFile, ReadContext } from '../../../base/files.ts';
import { suggestName } from '../../../base/suggest.ts';
import { readText, type SourceText } from '../../../base/text.ts';
import { readSideFile } from '../../../formats/side-files.ts';
import { COLOR_HINT, mixColors, parseColor, toLinear } from '../../../math/color.ts';
import { clamp } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { BARK_TEXTURES } from '../meshing/bark.ts';
import { createLeafOrgan, createSprigOrgan, LEAF_SHAPES } from '../meshing/leaves.ts';
import { ENVIRONMENT_NAMES, PALETTE_SIZE, type TurtleView } from '../turtle/view.ts';
import { readContour, readFunctions, readSurface } from './curves.ts';
import { evaluateNumber, splitLines, throwSyntaxError, trimSource } from './text.ts';

/** Settings of cpfg's camera, lights and window, which are ignored because the viewer controls those. */
const DISPLAY_SETTINGS =
  `viewpoint, view reference point, twist, projection, viewing angle, front distance, back distance, scale factor,
  box, z buffer, cue range, shade mode, render mode, light, light direction, diffuse reflection, ambient light, background color,
  shadow map, line style, antialiasing, concave polygons, backface culling, twist of cylinders, tapered lines, font, winfont,
  surface ambient, surface diffuse, rayshade objects, rayshade scale, min zoom, max zoom, stationary lights, wireframe line width`.split(
    /,\s+/,
  );

/** Parses the values on one line of a view. */
class SettingParser {
  readonly words: readonly string[];
  private readonly source: SourceText;
  private readonly context: ReadContext;

  constructor(source: SourceText, context: ReadContext) {
    this.source = source;
    this.context = context;
    this.words = source.text.split(/[\s,]+/);
  }

  throwError(problem: string, hint: string | undefined): never {
    return throwSyntaxError(this.source, 0, problem, hint);
  }

  readNumber(index = 0, fallback?: number): number {
    const text = this.words[index];
    if (text) return evaluateNumber({ text, getLocation: () => this.source.getLocation(0) });
    return fallback ?? this.throwError('expected a number', 'Add the missing value.');
  }

  readVector(first = 0): Vec3 {
    return [this.readNumber(first), this.readNumber(first + 1), this.readNumber(first + 2)];
  }

  readChoice<T extends string>(index: number, options: readonly T[]): T {
    const word = this.words[index] as T;
    return options.includes(word)
      ? word
      : this.throwError(`unknown value ${formatValue(word)}`, suggestName(word ?? '', options));
  }

  async readFile(index: number, extension: string): Promise<SourceText> {
    const location: Place = this.source.getLocation(0);
    return readText(
      await readSideFile(this.context, location.file ?? '', this.words[index] ?? '', [extension], location),
    );
  }
}

/** `tropism: T: x y z I: intensity E: elasticity S: step`. */
function readTropism(view: TurtleView, line: SettingParser): void {
  const findValueIndex = (label: string): number => line.words.indexOf(label) + 1;
  const readOptional = (label: string, fallback: number): number =>
    findValueIndex(label) ? line.readNumber(findValueIndex(label)) : fallback;
  if (view.isTropismBeforeMove || readOptional('A:', 0) !== 0 || !findValueIndex('T:'))
    line.throwError('only one tropism, with a vector T: and no angle, is supported', 'Remove the rest.');
  view.tropism = vec3.scale(vec3.normalize(line.readVector(findValueIndex('T:'))), readOptional('I:', 1));
  view.elasticity = readOptional('E:', 0);
  view.elasticityStep = readOptional('S:', 0);
  view.isTropismBeforeMove = true;
}

/** `color: index colour`, or `colors: first last colour colour …` for a ramp. */
function readColors(view: TurtleView, line: SettingParser, indexCount: number): void {
  const [first, last] = [line.readNumber(0), line.readNumber(indexCount - 1)].map((index) =>
    clamp(Math.round(index), 0, PALETTE_SIZE - 1),
  );
  const stops = line.words.slice(indexCount);
  const invalidStop = stops.length > 0 ? stops.find((stop) => !parseColor(stop)) : '';
  if (invalidStop !== undefined) line.throwError(`${formatValue(invalidStop)} is not a colour`, COLOR_HINT);
  for (let index = first; index <= last; index++) {
    const position = ((index - first) / (last - first || 1)) * (stops.length - 1);
    view.palette[index] = toLinear(mixColors(stops[Math.floor(position)], stops[Math.ceil(position)], position % 1));
  }
}

const createNumberSetter =
  (field: 'angle' | 'color' | 'colorStep' | 'widthStep' | 'elasticity' | 'elasticityStep' | 'sides') =>
  (view: TurtleView, line: SettingParser): void => {
    view[field] = line.readNumber();
  };

const SHAPE_NAMES = Object.keys(LEAF_SHAPES) as (keyof typeof LEAF_SHAPES)[];

const SETTINGS: Readonly<Record<string, (view: TurtleView, line: SettingParser) => unknown>> = {
  'angle increment': createNumberSetter('angle'),
  'angle factor': (view, line) =>
    Object.assign(view, {
      angle:
        360 /
        (line.readNumber() ||
          line.throwError('the angle factor is 0', 'Specify the number of turns in a full circle.')),
    }),
  'initial color': createNumberSetter('color'),
  'color increment': createNumberSetter('colorStep'),
  'initial line width': (view, line) =>
    Object.assign(view, { width: line.readNumber(), isWidthInPixels: /^p/i.test(line.words[1] ?? '') }),
  'line width increment': createNumberSetter('widthStep'),
  'tropism direction': (view, line) => Object.assign(view, { tropism: vec3.normalize(line.readVector(), [0, 0, 0]) }),
  'initial elasticity': createNumberSetter('elasticity'),
  'elasticity increment': createNumberSetter('elasticityStep'),
  'initial scale': (view, line) => Object.assign(view, { scale: line.readNumber() }),
  'scale multiplier': (view, line) => Object.assign(view, { scaleStep: line.readNumber() }),
  'contour sides': createNumberSetter('sides'),
  tropism: readTropism,
  function: async (view, line) => view.functions.push(...readFunctions(await line.readFile(0, '.func'))),
  'function set': async (view, line) => view.functions.push(...readFunctions(await line.readFile(0, '.fset'))),
  contour: async (view, line) => view.contours.set(line.readNumber(), readContour(await line.readFile(1, '.con'))),
  async surface(view, line) {
    if (line.words.length > 5 || line.words.length === 4)
      line.throwError('textures on surfaces are not supported', "Remove the texture's number.");
    const [columns, rows] = [3, 4].map((index) => clamp(Math.round(line.readNumber(index, 4)), 1, 64));
    view.organs.set(
      `~${line.words[0]}`,
      readSurface(await line.readFile(1, '.s'), line.readNumber(2, 1), columns, rows),
    );
  },
  color: (view, line) => readColors(view, line, 1),
  colors: (view, line) => readColors(view, line, 2),
  leaf: (view, line) =>
    view.organs.set(`~${line.words[0]}`, createLeafOrgan(line.readChoice(1, SHAPE_NAMES), line.readNumber(2, 25))),
  sprig: (view, line) =>
    view.organs.set(
      `~${line.words[0]}`,
      createSprigOrgan(line.readChoice(1, SHAPE_NAMES), clamp(Math.round(line.readNumber(2, 7)), 1, 200)),
    ),
  bark: (view, line) => Object.assign(view, { bark: line.readChoice(0, Object.keys(BARK_TEXTURES)) }),
  environment: (view, line) =>
    Object.assign(view, {
      environment: {
        name: line.readChoice(0, ENVIRONMENT_NAMES),
        size: line.readNumber(1, 0),
        height: line.readNumber(2, 0),
      },
    }),
};

/** Applies the lines of a .v file or of a `view` block. */
export async function readView(source: SourceText, view: TurtleView, context: ReadContext): Promise<void> {
  const skipped = new Set<string>();
  for (const { start, end, text } of splitLines(source)) {
    const name = text.split(':')[0].trim().toLowerCase().replace(/\s+/g, ' ');
    if (DISPLAY_SETTINGS.includes(name)) {
      skipped.add(name);
      continue;
    }
    if (!Object.hasOwn(SETTINGS, name) || !text.includes(':')) {
      const hint =
        suggestName(name, [...Object.keys(SETTINGS), ...DISPLAY_SETTINGS]) ??
        'Remove the line, or check that the file is UTF-8. docs/l-systems.md lists the settings.';
      throwSyntaxError(source, start, `the view setting ${formatValue(name)} is not supported`, hint);
    }
    await SETTINGS[name](view, new SettingParser(trimSource(source, start + text.indexOf(':') + 1, end), context));
  }
  if (skipped.size === 0) return;
  context.notice(
    `${source.getLocation(0).file}: the viewer has its own camera, lights and shading, so these have no effect: ${[...skipped].join(', ')}`,
  );
}

/** A .map file is RGB bytes. A .mat file has 15-byte records: an index, and the diffuse colour at offset 5. */
export function readPalette({ bytes }: InputFile, isMaterials: boolean, view: TurtleView): void {
  const stride = isMaterials ? 15 : 3;
  for (let offset = 0; offset + stride <= Math.min(bytes.length, stride * PALETTE_SIZE); offset += stride) {
    const color = vec3.fromArray(bytes.subarray(isMaterials ? offset + 5 : offset), 0);
    view.palette[isMaterials ? bytes[offset] : offset / 3] = toLinear(vec3.scale(color, 1 / 255));
  }
}
