import { formatValue, getErrorMessage, InputError, isInputError, type Place } from '../base/errors.ts';
import { hasExtension, MODULE_EXTENSIONS, resolveRelativePath } from '../base/files.ts';
import type { ModuleExports } from './host.ts';

/** Supplies module code, for hosts that cannot use a native module loader. */
export interface ModuleLoader {
  /** Returns the file as CommonJS. Rejects with an `InputError` if it does not exist. */
  loadCode(path: string): Promise<string>;
  /** Resolves a bare import specifier. `importer` is the importing file. */
  importPackage(name: string, importer: string): Promise<ModuleExports>;
}

/** Engines insert this many lines before the body of a function created from text. */
const HEADER_LINES = 2;
const SCHEME = 'kineform-module:';
const AsyncFunction = (async (): Promise<void> => {}).constructor as new (
  ...args: string[]
) => (...args: unknown[]) => Promise<void>;

/** The innermost stack frame of an error that lies in a user's module. */
export function findModuleLocation(error: unknown): Place | undefined {
  const match = error instanceof Error ? new RegExp(`${SCHEME}([^:\\s]+):(\\d+):(\\d+)`).exec(error.stack ?? '') : null;
  return match
    ? { file: decodeURIComponent(match[1]), line: Number(match[2]) - HEADER_LINES, column: Number(match[3]) }
    : undefined;
}

/** Converts an error that passed through the user's code at `location` to an input error there. */
export function toModuleError(error: unknown, location: Place | undefined): unknown {
  if (!location) return error;
  return isInputError(error)
    ? error.within(location)
    : new InputError(getErrorMessage(error), {
        at: location,
        hint: 'The scene’s code threw this error.',
        cause: error,
      });
}

/** The files that an import may resolve to. TypeScript allows omitting the extension, or writing `.js` for `.ts`. */
function listCandidatePaths(path: string): string[] {
  if (hasExtension(path, ...MODULE_EXTENSIONS)) return [path, path.replace(/js$/, 'ts')];
  return ['.ts', '.js', '/index.ts', '/index.js'].map((extension) => path + extension);
}

/** The import specifiers of a module that has been transpiled to CommonJS. */
export function listImports(code: string): string[] {
  return Array.from(code.matchAll(/\brequire\(['"]([^'"]+)['"]\)/g), ([, specifier]) => specifier);
}

/** Evaluates a module and its imports. */
export async function runModule(
  path: string,
  loader: ModuleLoader,
  moduleCache = new Map<string, ModuleExports>(),
): Promise<ModuleExports> {
  const cached = moduleCache.get(path);
  if (cached) return cached;
  const code = await loader.loadCode(path);
  const exports: ModuleExports = {};
  moduleCache.set(path, exports);
  const imported = new Map<string, ModuleExports>();
  for (const name of listImports(code)) {
    if (!name.startsWith('.')) {
      imported.set(name, { __esModule: true, ...(await loader.importPackage(name, path)) });
      continue;
    }
    for (const candidate of listCandidatePaths(resolveRelativePath(path, name))) {
      if (!imported.has(name) && (await loader.loadCode(candidate).catch(ignoreMissingFile)) !== undefined)
        imported.set(name, await runModule(candidate, loader, moduleCache));
    }
    if (!imported.has(name))
      throw new InputError(`cannot resolve module ${formatValue(name)}`, {
        at: { file: path },
        hint: 'Check the path of the import.',
      });
  }
  try {
    await new AsyncFunction('exports', 'require', `${code}\n//# sourceURL=${SCHEME}${encodeURIComponent(path)}`)(
      exports,
      (name: string) => imported.get(name),
    );
  } catch (error) {
    throw toModuleError(error, findModuleLocation(error) ?? { file: path });
  }
  return exports;
}

/** Ignores a missing file, but rethrows a syntax error. */
function ignoreMissingFile(error: unknown): undefined {
  if (isInputError(error) && error.at?.line === undefined) return undefined;
  throw error;
}
