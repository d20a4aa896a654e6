import { formatValue, InputError, type Place } from '../base/errors.ts';
import { type Files, getBaseName, readRelativeFile, resolveRelativePath } from '../base/files.ts';
import { checkLimit } from '../base/limits.ts';
import { readText, type SourceText, type TextLimit } from '../base/text.ts';

/** Loads included files, and rejects include cycles and exponential expansion. */
export class IncludeResolver {
  private readonly files: Files;
  private readonly limit: TextLimit;
  private readonly cache = new Map<string, SourceText>();
  /** Paths of the files being read, outermost first. */
  private readonly stack: string[];
  private includeCount = 0;
  private totalBytes = 0;

  constructor(files: Files, rootPath: string, limit: TextLimit = 'textBytes') {
    this.limit = limit;
    this.files = files;
    this.stack = [resolveRelativePath('', rootPath)];
  }

  /** Loads the file `name`, relative to the file of `location`, and passes its text to `read`. */
  async include<T>(name: string, location: Place, read: (source: SourceText) => Promise<T>): Promise<T> {
    const path = resolveRelativePath(location.file ?? '', name, location);
    if (this.stack.includes(path)) {
      const cycle = [...this.stack.slice(this.stack.indexOf(path)), path].map(getBaseName).join(' → ');
      throw new InputError(`${formatValue(name)} includes itself: ${cycle}`, {
        at: location,
        hint: 'Remove one of the includes.',
      });
    }
    const details = { at: location, hint: 'Include each file once, in a definition, and instance that.' };
    checkLimit('includes', ++this.includeCount, 'files are included # times', details);
    checkLimit('nesting', this.stack.length, 'includes are nested # deep', details);
    const source =
      this.cache.get(path) ??
      readText(await readRelativeFile(this.files, location.file ?? '', name, location), this.limit);
    this.cache.set(path, source);
    this.totalBytes += source.text.length;
    checkLimit(this.limit, this.totalBytes, 'the included text totals #', details);
    this.stack.push(path);
    const result = await read(source);
    this.stack.pop();
    return result;
  }
}
