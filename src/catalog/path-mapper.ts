import { toReference } from '../scene/params/inputs.ts';
import type { ParamInfo, SourceReference } from '../scene/params/params.ts';
import type { Job } from './preset.ts';
import { isBuiltIn, type Source } from './sources.ts';

type Values = Readonly<Record<string, unknown>>;

/**
 * Rewrites the paths in parameter values. Only a parameter's kind distinguishes a path from text, so generators are
 * loaded.
 */
export class PathMapper {
  private readonly rename: (path: string) => string;
  private readonly loadParams: (original: Source, renamed: Source) => Promise<Record<string, ParamInfo>>;

  /**
   * `loadParams` returns a source's parameter schema, and may reject the source. It is called for every source visited.
   */
  constructor(rename: (path: string) => string, loadParams: PathMapper['loadParams']) {
    this.rename = rename;
    this.loadParams = loadParams;
  }

  async mapJob(job: Job): Promise<Job> {
    const files =
      job.files && Object.fromEntries(Object.entries(job.files).map(([path, content]) => [this.rename(path), content]));
    return { ...(await this.mapReference(job)), files };
  }

  async mapValues(infos: Readonly<Record<string, ParamInfo>>, values: Values): Promise<Values> {
    const mapped: [string, unknown][] = [];
    for (const [name, value] of Object.entries(values))
      mapped.push([name, Object.hasOwn(infos, name) ? await this.mapValue(infos[name], value) : value]);
    return Object.fromEntries(mapped);
  }

  private mapFile(file: Source): Source {
    return typeof file === 'string' ? this.rename(file) : { ...file, name: this.rename(file.name) };
  }

  private async mapReference<T extends SourceReference>(reference: T): Promise<T> {
    const source = isBuiltIn(reference.source) ? reference.source : this.mapFile(reference.source);
    const infos = await this.loadParams(reference.source, source);
    return { ...reference, source, ...(reference.params && { params: await this.mapValues(infos, reference.params) }) };
  }

  /** A value of the wrong type is left for its parameter to reject. */
  private async mapValue({ kind, of, fields }: ParamInfo, value: unknown): Promise<unknown> {
    const isFile = (file: unknown): file is Source =>
      typeof file === 'string' || typeof (file as { name?: unknown } | null)?.name === 'string';
    if (of && Array.isArray(value)) {
      // Sequential, so that a preset that lists itself fails at its first item instead of multiplying.
      const items: unknown[] = [];
      for (const item of value) items.push(await this.mapValue(of, item));
      return items;
    }
    if (fields && value?.constructor === Object) return this.mapValues(fields, value as Values);
    if (kind === 'file' || kind === 'image') return isFile(value) ? this.mapFile(value) : value;
    if ((kind !== 'shape' && kind !== 'scene') || !isFile(toReference(value).source)) return value;
    const mapped = await this.mapReference(toReference(value));
    return isFile(value) ? mapped.source : mapped;
  }
}
