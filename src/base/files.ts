import { formatValue, InputError, isInputError, type Place } from './errors.ts';

/** File access for a build. The host backs it with a disk, a dropped directory or data embedded in a page. */
export interface Files {
  /** Rejects with an `InputError` if the file cannot be read. */
  read(path: string): Promise<Uint8Array>;
  /** Evaluates a `.ts` or `.js` module and returns its exports. Absent unless the user has allowed scripts. */
  importModule?(path: string): Promise<Record<string, unknown>>;
}

/** A loaded file. The files that it references are resolved relative to `path`. */
export interface InputFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** The services that a file reader needs. */
export interface ReadContext {
  readonly files: Files;
  /** Reports a warning that does not stop the job. */
  notice(message: string): void;
}

/** Creates an in-memory file system from contents keyed by path. */
export function memoryFiles(contents: Readonly<Record<string, string | Uint8Array>> = {}): Files {
  return {
    async read(path: string): Promise<Uint8Array> {
      if (!Object.hasOwn(contents, path)) throw new InputError(`file ${formatValue(path)} not found`);
      const content = contents[path];
      return typeof content === 'string' ? new TextEncoder().encode(content) : content;
    },
  };
}

export function getBaseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** The base name without its last extension. */
export function getStem(path: string): string {
  return getBaseName(path).replace(/(?<=.)\.[^.]*$/, '');
}

export function hasExtension(path: string, ...extensions: readonly string[]): boolean {
  const lowerCasePath = path.toLowerCase();
  return extensions.some((extension) => lowerCasePath.endsWith(extension));
}

/** The longest of `extensions` that `path` ends with, ignoring case. */
export function findLongestExtension(path: string, extensions: Iterable<string>): string | undefined {
  return [...extensions].filter((extension) => hasExtension(path, extension)).sort((a, b) => b.length - a.length)[0];
}

export const MODULE_EXTENSIONS: readonly string[] = ['.ts', '.mts', '.js', '.mjs'];

/** Resolves `name` relative to the file `referrer`. Both `/` and `\` separate directories. */
export function resolveRelativePath(referrer: string, name: string, location?: Place): string {
  const posixName = name.replaceAll('\\', '/');
  if (/^([a-z][a-z0-9+.-]+:)?\/\//i.test(posixName)) {
    throw new InputError(`${formatValue(name)} is a URL, and URLs are never fetched`, {
      at: location,
      hint: 'Download the file and pass its path.',
    });
  }
  const isAbsolute = /^([a-z]:)?\//i.test(posixName);
  const directory = isAbsolute
    ? ''
    : referrer.slice(0, referrer.length - getBaseName(referrer).length).replaceAll('\\', '/');
  const segments: string[] = [];
  for (const [index, segment] of (directory + posixName).split('/').entries()) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..' && segments.at(-1) !== '') segments.pop();
    else if (segment !== '.' && (segment !== '' || index === 0)) segments.push(segment);
  }
  return segments.join('/');
}

/** Reads `name` relative to the file `referrer`. A read error is reported at `location`. */
export async function readRelativeFile(
  files: Files,
  referrer: string,
  name: string,
  location: Place,
): Promise<InputFile> {
  const path = resolveRelativePath(referrer, name, location);
  try {
    return { path, bytes: await files.read(path) };
  } catch (error) {
    throw isInputError(error) ? error.within(location) : error;
  }
}
