import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, type BuildOptions, build, type Plugin } from 'esbuild';
import { InputError, isInputError } from '../base/errors.ts';
import { isOwnSpecifier, resolveEntryPoint } from './entry-points.ts';

/**
 * Leaves packages to Node, as absolute URLs, and resolves `kineform` to the running copy so that it needs no install.
 */
const externalPackages: Plugin = {
  name: 'external-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData || kind === 'entry-point') return undefined;
      if (isOwnSpecifier(path)) return { path: resolveEntryPoint(path), external: true };
      const resolved = await bundler.resolve(path, { kind, resolveDir, pluginData: true });
      return /node_modules.*\.[cm]?js$/.test(resolved.path)
        ? { path: pathToFileURL(resolved.path).href, external: true }
        : undefined;
    });
  },
};

export interface Bundle {
  /** One ES module. */
  readonly code: string;
  /** The files that were bundled. */
  readonly inputs: readonly string[];
}

async function bundle(options: BuildOptions, path: string): Promise<Bundle> {
  try {
    const { outputFiles, metafile } = await build({
      ...options,
      bundle: true,
      format: 'esm',
      write: false,
      metafile: true,
      logLevel: 'silent',
      tsconfigRaw: {},
      absWorkingDir: process.cwd(),
    });
    return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    if (!first) throw error;
    const { file = path, line, column = 0 } = first.location ?? {};
    const location = { file: relative('.', file), line, column: column + 1 };
    if (isInputError(first.detail)) throw first.detail.within(location);
    const isUnresolved = /^Could not resolve|^Cannot find module/.test(first.text);
    throw new InputError(first.text.split('\n')[0], {
      at: location,
      hint: isUnresolved
        ? 'Check the name, and that the package is installed. A page cannot use Node’s own modules.'
        : 'Fix the code at this location.',
    });
  }
}

/** Bundles a user's module for Node, with a source map. It must be stored as `outfile`. */
export function bundleForNode(path: string, outfile: string): Promise<Bundle> {
  const define = { 'import.meta.url': JSON.stringify(pathToFileURL(path).href) };
  const loader = { '.TS': 'ts', '.JS': 'js', '.MTS': 'ts', '.MJS': 'js' } as const;
  return bundle(
    {
      entryPoints: [resolve(path)],
      platform: 'node',
      target: 'node26',
      sourcemap: 'inline',
      outfile,
      define,
      loader,
      plugins: [externalPackages],
    },
    path,
  );
}

/** Bundles a user's module for a page, with every import except `kineform`. It contains no comments and no paths. */
export function bundleForPage(path: string): Promise<Bundle> {
  return bundle(
    {
      entryPoints: [resolve(path)],
      platform: 'browser',
      external: ['kineform', 'kineform/*'],
      minifyWhitespace: true,
      minifyIdentifiers: true,
    },
    path,
  );
}

/** Bundles an installed package for a page, as resolved from the file `importer`. */
export function bundlePackage(name: string, importer: string): Promise<Bundle> {
  return bundle(
    {
      entryPoints: [name],
      nodePaths: createRequire(resolve(importer)).resolve.paths(name) ?? [dirname(importer)],
      platform: 'browser',
      external: ['kineform', 'kineform/*'],
    },
    importer,
  );
}
