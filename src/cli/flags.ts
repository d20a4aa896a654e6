import { InvalidArgumentError, Option } from 'commander';

// The common flags. This file imports nothing heavy, so that --help is fast.

function createNumberParser(expected: string, isAllowed: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() === '' || !Number.isFinite(Number(text)) || !isAllowed(Number(text)))
      throw new InvalidArgumentError(`Expected ${expected}.`);
    return Number(text);
  };
}

function createPairParser(pattern: RegExp, example: string): (text: string) => [number, number] {
  return (text) => {
    const match = pattern.exec(text.trim());
    if (!match) throw new InvalidArgumentError(`Expected a value such as ${example}.`);
    return [Number(match[1]), Number(match[2] ?? match[1])];
  };
}

function collectValues(text: string, previous: readonly string[] = []): string[] {
  return [...previous, text];
}

const parseSeconds = createNumberParser('a number of seconds, 0 or more', (value) => value >= 0);
const parsePositive = createNumberParser('a number greater than 0', (value) => value > 0);

export interface Flags {
  readonly output?: readonly string[];
  readonly set?: readonly string[];
  readonly seed?: number;
  readonly duration?: number;
  readonly up?: 'y' | 'z';
  readonly scale?: number;
  readonly allowScripts?: boolean;
  readonly time?: number;
  readonly fps?: number;
  readonly tolerance?: number;
  readonly compress?: boolean;
  readonly frames?: [number, number];
  readonly size?: [number, number];
  readonly transparent?: boolean;
  readonly camera?: string;
  readonly turntable?: boolean;
  readonly orthographic?: boolean;
  readonly shading?: 'shaded' | 'flat' | 'wireframe';
  readonly stereo?: 'parallel' | 'cross' | 'anaglyph';
  readonly renderer?: 'webgl' | 'raytrace';
  readonly samples?: number;
  readonly background?: string;
  readonly floor?: boolean;
  readonly json?: boolean;
  readonly port?: number;
  readonly open?: boolean;
}

function groupOptions(heading: string, options: readonly Option[]): Option[] {
  return options.map((option) => option.helpGroup(`${heading}:`));
}

export function createSceneFlags(): Option[] {
  return groupOptions('Scene', [
    new Option('--seed <integer>', 'the seed of all randomness (default 1)').argParser(
      createNumberParser('an integer', Number.isSafeInteger),
    ),
    new Option('--duration <seconds>', 'how long the animation takes').argParser(parseSeconds),
    new Option('--up <axis>', 'the axis that points up in input files (default y)').choices(['y', 'z']),
    new Option('--scale <number>', 'metres per unit of input files (default 1)').argParser(parsePositive),
    new Option('--set <name=value>', 'set any parameter or variable').argParser(collectValues),
    new Option('--allow-scripts', 'let presets and cinclude run .ts and .js files'),
  ]);
}

export function createTimeFlag(): Option {
  return new Option('--time <seconds>', 'the time of a still image or mesh (default: the end)').argParser(parseSeconds);
}

export function createOutputFlags(): Option[] {
  return groupOptions('Output', [
    new Option(
      '-o, --output <file>',
      'a file to write; its extension selects the format, and %04d in it numbers the frames',
    ).argParser(collectValues),
    createTimeFlag(),
    new Option('--fps <number>', 'frames per second (default 30)').argParser(parsePositive),
    new Option('--frames <a-b>', 'only these frames, 0-based').argParser(
      createPairParser(/^(\d+)(?:-(\d+))?$/, '0-47'),
    ),
    new Option(
      '--tolerance <fraction>',
      "the maximum glTF error as a fraction of the scene's diagonal; 0 keeps every key (default 0.001)",
    ).argParser(createNumberParser('a number from 0 to 1', (value) => value >= 0 && value <= 1)),
    new Option('--compress', 'compress glTF with meshopt, for the web'),
    new Option('--size <WxH>', 'the size of images and video in pixels').argParser(
      createPairParser(/^(\d+)(?:[x×](\d+))?$/i, '1280x720'),
    ),
    new Option('--transparent', 'make the background of a PNG transparent'),
  ]);
}

export function createViewFlags(): Option[] {
  return groupOptions('View', [
    new Option(
      '--camera <view>',
      "auto, front, back, left, right, top, bottom, a scene camera's name, azimuth,elevation, x,y,z,tx,ty,tz, or x,y,z,heading,pitch on foot indoors",
    ),
    new Option('--turntable', 'orbit the scene once'),
    new Option('--orthographic', 'use an orthographic projection'),
    new Option('--shading <mode>', 'how surfaces are drawn').choices(['shaded', 'flat', 'wireframe']),
    new Option('--stereo <mode>', 'render a stereo pair').choices(['parallel', 'cross', 'anaglyph']),
    new Option('--renderer <name>', 'the image renderer (default: webgl, or raytrace without a browser)').choices([
      'webgl',
      'raytrace',
    ]),
    new Option('--samples <count>', 'samples per pixel, when ray tracing (default: 24 for a still, else 8)').argParser(
      createNumberParser(
        'an integer from 1 to 4096',
        (value) => Number.isInteger(value) && value >= 1 && value <= 4096,
      ),
    ),
    new Option('--background <color>', 'a CSS colour'),
    new Option('--no-floor', 'omit the floor and its shadow'),
  ]);
}

export function createStudioFlags(): Option[] {
  return [
    new Option('--port <number>', 'the port to listen on (default: 5710, or any that is free)').argParser(
      createNumberParser('a port from 0 to 65535', (value) => Number.isInteger(value) && value >= 0 && value < 65536),
    ),
    new Option('--no-open', 'do not open a browser'),
  ];
}
