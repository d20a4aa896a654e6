import { globSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { formatValue, InputError } from '../base/errors.ts';
import { lazy } from '../base/memo.ts';
import { suggestName } from '../base/suggest.ts';

/** A module that users can import from the package. */
export interface EntryPoint {
  /** The absolute path of the module in the tree that is running: `src/` or `dist/`. */
  readonly path: string;
  /** Whether scene code can import it in the studio and in exported pages. */
  readonly runsInPages: boolean;
}

/** These need Node, or the user's own copy of three.js. */
const HOST_ONLY_SPECIFIERS = new Set(['kineform/node', 'kineform/three']);

/**
 * Every entry point by import specifier, derived from the `exports` of package.json. Node's bundler, the studio,
 * exported pages, the test runner and the API reference all resolve `kineform` and its subpaths through this table.
 */
export const getEntryPoints: () => ReadonlyMap<string, EntryPoint> = lazy(() => {
  const root = join(import.meta.dirname, '..');
  const manifest: { exports: Record<string, string> } = createRequire(import.meta.url)('../../package.json');
  const entryPoints = new Map<string, EntryPoint>();
  for (const [subpath, target] of Object.entries(manifest.exports)) {
    const stem = /^\.\/dist\/(.*)\.js$/.exec(target)?.[1];
    if (stem === undefined) continue;
    const pattern = stem + extname(import.meta.filename);
    const [prefix, suffix = ''] = pattern.split('*');
    for (const path of globSync(pattern, { cwd: root }).sort()) {
      const wildcard = path.slice(prefix.length, -suffix.length).replaceAll(sep, '/');
      const specifier = `kineform${subpath.slice(1).replace('*', wildcard)}`;
      entryPoints.set(specifier, { path: join(root, path), runsInPages: !HOST_ONLY_SPECIFIERS.has(specifier) });
    }
  }
  return entryPoints;
});

export function isOwnSpecifier(specifier: string): boolean {
  return /^kineform(\/|$)/.test(specifier);
}

/** The file URL of `kineform` or one of its subpaths in the running copy. Throws if the package does not export it. */
export function resolveEntryPoint(specifier: string): string {
  const entryPoint = getEntryPoints().get(specifier);
  if (entryPoint) return pathToFileURL(entryPoint.path).href;
  throw new InputError(`cannot resolve module ${formatValue(specifier)}`, {
    hint: suggestName(specifier, getEntryPoints().keys()) ?? 'See the entry points in the API reference.',
  });
}
