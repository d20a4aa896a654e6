import { formatValue, InputError } from '../base/errors.ts';
import { findLongestExtension, getBaseName, hasExtension, MODULE_EXTENSIONS } from '../base/files.ts';
import { suggestName } from '../base/suggest.ts';
import { PRIMITIVES } from '../geometry/primitives/primitives.ts';
import { isGeometry } from '../scene/graph/geometry.ts';
import type { Child } from '../scene/graph/node-types.ts';
import { isNode } from '../scene/graph/nodes.ts';
import { type AnyGenerator, defineGenerator, isGenerator } from '../scene/params/generator.ts';
import { createPrimitiveScene } from '../scene/params/inputs.ts';
import type { SourceReference } from '../scene/params/params.ts';
import { CATALOG } from './generators.ts';
import { type Host, type ModuleExports, withEmbeddedFiles } from './host.ts';
import { PRESET_EXTENSION } from './preset.ts';

export type Source = SourceReference['source'];

export function getSourceName(source: Source): string {
  return typeof source === 'string' ? source : source.name;
}

/** Whether a source is a generator or primitive name instead of a file. */
export function isBuiltIn(source: Source): boolean {
  return typeof source === 'string' && (Object.hasOwn(CATALOG, source) || Object.hasOwn(PRIMITIVES, source));
}

export function isModule(source: Source): boolean {
  return hasExtension(getSourceName(source), ...MODULE_EXTENSIONS);
}

/** Any `.json` counts, so that a preset that a browser has saved as `a.kineform (1).json` still opens. */
export function isPreset(source: Source): boolean {
  return hasExtension(getSourceName(source), '.json');
}

export function listInputExtensions(): string[] {
  return [...new Set(Object.values(CATALOG).flatMap(({ fileType }) => fileType?.extensions ?? []))];
}

export function isSvgFile(path: string): boolean {
  return hasExtension(path, '.svg');
}

/** The generators that accept an SVG file. */
export function listSvgGenerators(): string[] {
  return Object.keys(CATALOG).filter((key) => CATALOG[key].svgFlags);
}

/** The name of the generator that opens a data file. */
function findGeneratorForFile(name: string): string {
  const extension = findLongestExtension(name, listInputExtensions());
  const generatorName = Object.keys(CATALOG).find(
    (key) => extension && CATALOG[key].fileType?.extensions.includes(extension),
  );
  if (generatorName) return generatorName;
  if (isSvgFile(name)) {
    const usages = listSvgGenerators().map((key) => `${key} ${CATALOG[key].svgFlags?.replaceAll('#', () => name)}`);
    throw new InputError('several generators open .svg files', {
      at: { file: name },
      hint: `Name one:\n    ${usages.join('\n    ')}`,
    });
  }
  if (!getBaseName(name).includes('.')) {
    throw new InputError(`unknown generator ${formatValue(getBaseName(name))}`, {
      hint:
        suggestName(getBaseName(name), [...Object.keys(CATALOG), ...Object.keys(PRIMITIVES)]) ?? 'See kineform list.',
    });
  }
  const supportedExtensions = [...listInputExtensions(), '.ts', '.js', PRESET_EXTENSION];
  throw new InputError('unsupported file type', {
    at: { file: name },
    hint: `Expected a file that ends in ${supportedExtensions.join(', ')}.`,
  });
}

function getDefaultGenerator(exports: ModuleExports, file: string): AnyGenerator {
  const value = exports.default;
  if (isGenerator(value)) return value;
  if (typeof value === 'function') return defineGenerator({ build: () => value() });
  if (isNode(value) || isGeometry(value) || Array.isArray(value) || value instanceof Promise)
    return defineGenerator({ build: () => value as Child });
  throw new InputError(
    value === undefined ? 'the module has no default export' : `the default export is ${formatValue(value)}`,
    {
      at: { file },
      hint: 'Write `export default defineGenerator({ … })`, or export a scene.',
    },
  );
}

export interface ResolvedSource {
  readonly generator: AnyGenerator;
  /** Its name in the catalog, if it is built in. */
  readonly name?: string;
  /** The parameter that receives the generator's data file. */
  readonly fileParam?: string;
  /** The parameter values implied by the source: a data file sets `fileParam`. */
  readonly params: Readonly<Record<string, unknown>>;
}

/** Resolves any source except a preset to its generator. A module is evaluated. */
export async function resolveSource(source: Source, host: Host): Promise<ResolvedSource> {
  const path = getSourceName(source);
  const primitive = createPrimitiveScene(source);
  if (primitive)
    return { generator: defineGenerator({ summary: `A plain ${path}.`, build: () => primitive }), params: {} };
  if (isModule(source)) {
    const moduleHost = typeof source === 'string' ? host : withEmbeddedFiles(host, { [path]: source });
    return { generator: getDefaultGenerator(await moduleHost.importModule(path), path), params: {} };
  }
  const name = isBuiltIn(source) ? path : findGeneratorForFile(path);
  host.dependencies?.generators.add(name);
  const fileParam = CATALOG[name].fileType?.param;
  return {
    generator: (await CATALOG[name].load()).default,
    name,
    fileParam,
    params: fileParam && !isBuiltIn(source) ? { [fileParam]: source } : {},
  };
}
