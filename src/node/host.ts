import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { formatValue, InputError, type Place } from '../base/errors.ts';
import type { Host, ModuleExports } from '../catalog/host.ts';
import { findModuleLocation, runModule, toModuleError } from '../catalog/modules.ts';
import { createDiskError, readInput } from './disk.ts';
import { isOwnSpecifier, resolveEntryPoint } from './entry-points.ts';

/** Options for loading sources in Node. */
export type HostOptions = Pick<Host, 'allowScripts' | 'notice' | 'progress' | 'signal'>;

/** A host with files on disk and modules evaluated by Node. It tracks what it has read. */
export class NodeHost implements Host {
  readonly allowScripts?: boolean;
  readonly notice?: Host['notice'];
  readonly progress?: Host['progress'];
  readonly signal?: AbortSignal;
  /** Every file that was read or bundled into a module. */
  readonly inputs = new Set<string>();
  /** The modules that were loaded from disk. */
  readonly modules = new Map<string, Promise<ModuleExports>>();
  readonly files = {
    read: (path: string): Promise<Uint8Array> => {
      this.inputs.add(path);
      return readInput(path);
    },
  };
  private readonly moduleFiles = new Set<string>();

  constructor(options: HostOptions = {}) {
    Object.assign(this, options);
  }

  readonly importModule = (path: string, embeddedFiles?: Host['files']): Promise<ModuleExports> =>
    embeddedFiles
      ? runEmbeddedModule(path, embeddedFiles)
      : this.modules.getOrInsertComputed(path, () => this.importFromDisk(path));

  /**
   * Converts an error that passed through a user's module to an input error at that line. Others are returned
   * unchanged.
   */
  attributeError(error: unknown): unknown {
    return toModuleError(error, findModuleLocation(error) ?? this.findStackLocation(error));
  }

  private findStackLocation(error: unknown): Place | undefined {
    const stack = error instanceof Error ? (error.stack ?? '') : '';
    for (const [, frameFile, line, column] of stack.matchAll(/^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm)) {
      const file = frameFile.startsWith('file:') ? fileURLToPath(frameFile) : frameFile;
      if (this.moduleFiles.has(file)) return { file: relative('.', file), line: Number(line), column: Number(column) };
    }
    return undefined;
  }

  private async importFromDisk(path: string): Promise<ModuleExports> {
    await this.files.read(path);
    const { bundleForNode } = await import('./bundle.ts');
    const rejectDiskError = (error: unknown): Promise<never> =>
      Promise.reject(createDiskError(error, 'write in', tmpdir()));
    await using directory = await mkdtempDisposable(join(tmpdir(), 'kineform-')).catch(rejectDiskError);
    const outfile = join(directory.path, 'scene.mjs');
    const { code, inputs } = await bundleForNode(path, outfile);
    for (const input of inputs) {
      this.inputs.add(input);
      this.moduleFiles.add(resolve(input));
    }
    await writeFile(outfile, code).catch(rejectDiskError);
    process.setSourceMapsEnabled(true);
    return await import(pathToFileURL(outfile).href).catch((error) =>
      Promise.reject(toModuleError(error, this.findStackLocation(error) ?? { file: path })),
    );
  }
}

/** Evaluates a module that is embedded in a preset. */
async function runEmbeddedModule(path: string, files: Host['files']): Promise<ModuleExports> {
  const { transpile } = await import('../catalog/transpile.ts');
  return runModule(path, {
    loadCode: async (file) => transpile({ path: file, bytes: await files.read(file) }),
    async importPackage(name: string, importer: string): Promise<ModuleExports> {
      if (isOwnSpecifier(name)) return import(resolveEntryPoint(name));
      throw new InputError(`a module inside a preset cannot import ${formatValue(name)}`, {
        at: { file: importer },
        hint: 'Save the module as a file next to the preset.',
      });
    },
  });
}
