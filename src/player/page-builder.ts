import { getBaseName, getStem, resolveRelativePath } from '../base/files.ts';
import { rewritePaths } from '../catalog/build.ts';
import type { Host } from '../catalog/host.ts';
import { listImports } from '../catalog/modules.ts';
import { encodeFileContent, type Job } from '../catalog/preset.ts';
import { getSourceName, isModule } from '../catalog/sources.ts';

/** The data that an exported page embeds to rebuild its scene when it is opened. */
export interface PageData {
  readonly job: Job;
  /** The user's modules as CommonJS, by path. */
  readonly modules: Readonly<Record<string, string>>;
}

/** Vite's manifest of the prebuilt chunks, keyed by source file or, for a shared chunk, by its own name. */
type Manifest = Readonly<
  Record<string, { readonly file: string; readonly imports?: string[]; readonly dynamicImports?: string[] }>
>;

/** Reads a prebuilt file by its name. */
export type ChunkReader = (name: string) => Promise<string>;

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src blob: data:; media-src blob:";

/** Runs the CommonJS chunks that the page embeds as JSON. */
const LOADER = `const { chunks, entry, data } = JSON.parse(document.getElementById('kineform').textContent);
const loaded = {};
function require(path) {
  const name = path.split('/').pop();
  if (!loaded[name]) new Function('exports', 'require', 'module', chunks[name])((loaded[name] = { exports: {} }).exports, require, loaded[name]);
  return loaded[name].exports;
}
globalThis.kineform = require(entry);
if (data) kineform.start(data);`;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * Assembles a page from an entry of `src/player/browser` and its static imports. A dynamic import is included only if
 * `isNeeded` accepts its source path and that of its importer. With `data`, the page starts itself.
 */
export async function assemblePage(
  entry: string,
  read: ChunkReader,
  isNeeded: (source: string, importer: string) => boolean,
  title: string,
  data?: PageData,
): Promise<string> {
  const manifest: Manifest = JSON.parse(await read('manifest.json'));
  const importers = new Set([`src/player/browser/${entry}.ts`]);
  const keys = new Set<string>();
  for (const importer of importers) {
    const staticImports = new Set([importer]);
    for (const key of staticImports) {
      const { imports = [], dynamicImports = [] } = manifest[key];
      keys.add(key);
      for (const next of imports) staticImports.add(next);
      for (const next of dynamicImports) if (isNeeded(next, importer)) importers.add(next);
    }
  }
  const chunks = await Promise.all(
    Array.from(keys, async (key) => [manifest[key].file, await read(manifest[key].file)]),
  );
  return renderPageHtml(title, { chunks: Object.fromEntries(chunks), entry: chunks[0][0], data });
}

/** The JSON that a page's loader reads. */
export interface PageContent {
  readonly chunks: Readonly<Record<string, string>>;
  readonly entry: string;
  readonly data?: PageData;
}

export function renderPageHtml(title: string, content: PageContent): string {
  // With every "<" escaped, nothing in the data can end the script element.
  const json = JSON.stringify(content).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeHtml(title)}</title>
<body>
<script type="application/json" id="kineform">${json}</script>
<script>${LOADER}</script>
`;
}

/** The common directory of the paths, with its trailing slash. */
function findCommonDirectory(paths: readonly string[]): string {
  const [first = '', ...rest] = paths;
  let directory = first.slice(0, first.length - getBaseName(first).length);
  while (!rest.every((path) => path.startsWith(directory))) directory = directory.replace(/[^/]*\/$/, '');
  return directory;
}

/** The inputs that a build read. */
export interface BuildInputs {
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** CommonJS by path. */
  readonly modules: ReadonlyMap<string, string>;
  /** The built-in generators that were loaded. */
  readonly generators: ReadonlySet<string>;
}

/** Embeds a job's files in it, with their common directory stripped from the paths. `shorten` strips it from a path. */
export async function embedFiles(
  job: Job,
  host: Host,
  files: BuildInputs['files'],
  otherPaths: Iterable<string> = [],
): Promise<{ job: Job; shorten(path: string): string }> {
  const directory = findCommonDirectory([...files.keys(), ...otherPaths].map((path) => resolveRelativePath('', path)));
  const shorten = (path: string): string => {
    const normalized = resolveRelativePath('', path);
    return normalized.startsWith(directory) ? normalized.slice(directory.length) : normalized;
  };
  const embedded = Object.fromEntries(Array.from(files, ([path, bytes]) => [shorten(path), encodeFileContent(bytes)]));
  return { job: { ...(await rewritePaths(job, host, shorten)), files: embedded }, shorten };
}

/** Creates one HTML file that plays a job offline. */
export async function createPlayerPage(
  inputJob: Job,
  host: Host,
  { files, modules, generators }: BuildInputs,
  read: ChunkReader,
): Promise<Uint8Array> {
  const data = new Map([...files].filter(([path]) => !modules.has(path)));
  const { job, shorten } = await embedFiles(inputJob, host, data, [...modules.keys()].filter(isModule));
  const code = [...modules.values()].join('\n');
  const entryPointKeys: Readonly<Record<string, string>> = JSON.parse(await read('entry-points.json'));
  const specifiers = [...listImports(code), ...Array.from(generators, (name) => `kineform/${name}`)];
  const isNeeded = (source: string, importer: string): boolean => {
    if (Object.values(entryPointKeys).includes(source))
      return specifiers.some((specifier) => entryPointKeys[specifier] === source);
    if (source === 'src/world/physics/engine.ts' && importer === entryPointKeys['kineform/world'])
      return code.includes('loadPhysics');
    if (source === 'src/formats/jpeg.ts')
      return /jpe?g/i.test(code) || [...files.keys()].some((path) => /\.(jpe?g|png|glb|gltf)$/i.test(path));
    return !source.includes('meshoptimizer') || [...files.keys()].some((path) => /\.gl(b|tf)$/i.test(path));
  };
  const page = { job, modules: Object.fromEntries(Array.from(modules, ([path, text]) => [shorten(path), text])) };
  return new TextEncoder().encode(
    await assemblePage('player-entry', read, isNeeded, getStem(getSourceName(job.source)), page),
  );
}
