import type { Files } from '../base/files.ts';
import type { BuildOptions } from '../scene/params/generator.ts';
import { decodeInlineFile } from '../scene/params/inputs.ts';
import type { Job } from './preset.ts';

/** The exports of a module. */
export type ModuleExports = Record<string, unknown>;

/** The services that the catalog needs from its environment: Node, the studio or an exported page. */
export interface Host extends Pick<BuildOptions, 'notice' | 'progress' | 'signal' | 'isDraft'> {
  readonly files: Pick<Files, 'read'>;
  /**
   * Evaluates a `.ts` or `.js` module. `embeddedFiles` supplies it and its imports if they are embedded in a preset.
   */
  importModule(path: string, embeddedFiles?: Pick<Files, 'read'>): Promise<ModuleExports>;
  /** Whether presets and data files may name modules to run. */
  readonly allowScripts?: boolean;
  /** The modules that they may name regardless, because they ship with Kineform. */
  readonly bundledModules?: ReadonlySet<string>;
  readonly dependencies?: BuildDependencies;
}

/** Wraps a host so that embedded files take precedence over its own. */
export function withEmbeddedFiles(host: Host, embeddedFiles: Job['files']): Host {
  if (!embeddedFiles) return host;
  const has = (path: string): boolean => Object.hasOwn(embeddedFiles, path);
  const files = {
    async read(path: string): Promise<Uint8Array> {
      if (!has(path)) return host.files.read(path);
      const bytes = decodeInlineFile(embeddedFiles[path]);
      host.dependencies?.files.set(path, bytes);
      return bytes;
    },
  };
  return {
    ...host,
    files,
    importModule: (path, innerFiles) => host.importModule(path, innerFiles ?? (has(path) ? files : undefined)),
  };
}

/** The files and generators that a build has used. */
export class BuildDependencies {
  readonly files = new Map<string, Uint8Array>();
  /** The built-in generators. */
  readonly generators = new Set<string>();
}

/** Wraps a host so that everything read through it is listed in `dependencies`. */
export function withDependencyTracking(host: Host, dependencies: BuildDependencies): Host {
  const trackReads = (files: Host['files']): Host['files'] => ({
    async read(path: string): Promise<Uint8Array> {
      const bytes = await files.read(path);
      dependencies.files.set(path, bytes);
      return bytes;
    },
  });
  return {
    ...host,
    dependencies,
    files: trackReads(host.files),
    importModule: (path, embeddedFiles) => host.importModule(path, embeddedFiles && trackReads(embeddedFiles)),
  };
}
