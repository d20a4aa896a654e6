import { formatValue, InputError } from '../../base/errors.ts';
import type { Host, ModuleExports } from '../../catalog/host.ts';
import { runModule } from '../../catalog/modules.ts';
import { isModule } from '../../catalog/sources.ts';
import { transpile } from '../../catalog/transpile.ts';
import { importEntryPoint } from '../../player/browser/entry-points.ts';
import { EXAMPLES } from '../examples.ts';
import { fetchBytes } from '../fetch-bytes.ts';
import type { Permissions } from './protocol.ts';

/** The host of one build: it reads files from the gallery and the local server, and runs modules in this worker. */
export class StudioHost implements Host {
  readonly allowScripts: boolean;
  readonly bundledModules: ReadonlySet<string> = new Set([...EXAMPLES.keys()].filter(isModule));
  readonly notices = new Set<string>();
  /** The CommonJS code of each module that was run, by path, and of each installed package, by name. */
  readonly code = new Map<string, string>();
  /** The text of each module that was read. */
  readonly moduleFiles = new Map<string, Uint8Array>();
  readonly progress: Host['progress'];
  readonly files = { read: (path: string): Promise<Uint8Array> => this.read(path) };
  private readonly server: string | undefined;
  private readonly modules = new Map<string, Promise<ModuleExports>>();
  private readonly readEmbeddedFile: (path: string) => Uint8Array | undefined;

  /** `readEmbeddedFile` returns the job's embedded files, which any module may import. */
  constructor(
    { allowScripts, server }: Permissions,
    readEmbeddedFile: (path: string) => Uint8Array | undefined,
    progress?: Host['progress'],
  ) {
    this.allowScripts = allowScripts;
    this.server = server;
    this.readEmbeddedFile = readEmbeddedFile;
    this.progress = progress;
  }

  readonly notice = (message: string): void => {
    this.notices.add(message);
  };

  readonly importModule = (path: string, files: Host['files'] = this.files): Promise<ModuleExports> =>
    this.modules.getOrInsertComputed(path, () =>
      runModule(path, {
        loadCode: async (file) => {
          const bytes = await files.read(file);
          this.moduleFiles.set(file, bytes);
          return this.code.getOrInsertComputed(file, () => transpile({ path: file, bytes }));
        },
        importPackage: (name, from) => this.importPackage(name, from),
      }),
    );

  private async read(path: string): Promise<Uint8Array> {
    const embeddedBytes = this.readEmbeddedFile(path);
    const example = EXAMPLES.get(path);
    if (embeddedBytes || example !== undefined) return embeddedBytes ?? new TextEncoder().encode(example);
    if (this.server) return fetchBytes(this.server, 'file', { path });
    throw new InputError(`file ${formatValue(path)} was not found`, {
      hint: 'Drop it here together with the file that refers to it, or drop their directory.',
    });
  }

  private async importPackage(name: string, from: string): Promise<ModuleExports> {
    const { server } = this;
    const builtInPackage = await importEntryPoint(name);
    if (builtInPackage) return builtInPackage;
    if (!server || /^(node:|kineform)/.test(name)) {
      throw new InputError(`the studio cannot import ${formatValue(name)}`, {
        at: { file: from },
        hint: 'The studio can import kineform, its generators and, under kineform studio, the packages installed beside the source.',
      });
    }
    const code = transpile({ path: name, bytes: await fetchBytes(server, 'package', { name, path: from }) });
    this.code.set(name, code);
    return runModule(name, {
      loadCode: async () => code,
      importPackage: (dependencyName) => this.importPackage(dependencyName, from),
    });
  }
}
