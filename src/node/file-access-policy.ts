import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { decodeText } from '../base/text.ts';

/** Only this much of a file is searched for references to other files. */
const MAX_SEARCHED_BYTES = 1 << 22;

function toPosixPath(path: string): string {
  return path.split(sep).join('/');
}

/**
 * Decides which files the studio's server may serve: those in the source's directory, and those that a source
 * references.
 */
export class FileAccessPolicy {
  /** The text of each file that has been served, by absolute path. */
  readonly served = new Map<string, string>();
  private readonly directory: string | undefined;
  private readonly namedPaths: ReadonlySet<string>;

  /** `namedPaths` are the files on the command line. */
  constructor(directory: string | undefined, namedPaths: readonly string[]) {
    this.directory = directory;
    this.namedPaths = new Set(namedPaths.map((path) => resolve(path)));
  }

  async allows(path: string): Promise<boolean> {
    const absolutePath = resolve(path);
    return (
      this.namedPaths.has(absolutePath) || (await this.isInDirectory(absolutePath)) || this.isReferenced(absolutePath)
    );
  }

  recordServed(path: string, bytes: Uint8Array): void {
    this.served.set(resolve(path), decodeText(bytes.subarray(0, MAX_SEARCHED_BYTES)).replaceAll('\\', '/'));
  }

  /** Symbolic links are resolved first, and hidden files such as `.env` are excluded. */
  private async isInDirectory(absolutePath: string): Promise<boolean> {
    if (this.directory === undefined) return false;
    const realPath = await realpath(absolutePath).catch(() => undefined);
    const relativePath = realPath
      ? relative(await realpath(this.directory), realPath)
      : relative(this.directory, absolutePath);
    return (
      !isAbsolute(relativePath) &&
      relativePath.split(sep).every((segment) => segment !== '' && !segment.startsWith('.'))
    );
  }

  /** Whether a served file contains this file's whole path, as an include, a texture or an import would. */
  private isReferenced(absolutePath: string): boolean {
    const containsPath = (text: string, name: string): boolean =>
      new RegExp(
        `(^|[\\s"'])(\\./)?${name.replace(/[^\p{L}\d_/]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}($|[\\s"';])`,
        'u',
      ).test(text);
    return [...this.served].some(([referrer, text]) => {
      const relativePath = toPosixPath(relative(dirname(referrer), absolutePath));
      const importSpecifiers = relativePath.startsWith('../')
        ? [relativePath.replace(/(\/index)?\.[tj]s$/, ''), relativePath.replace(/\.ts$/, '.js')]
        : [];
      return [toPosixPath(absolutePath), relativePath, encodeURI(relativePath), ...importSpecifiers].some((name) =>
        containsPath(text, name),
      );
    });
  }
}
