import { InputError } from '../base/errors.ts';
import { listImports } from '../catalog/modules.ts';
import { isModule } from '../catalog/sources.ts';
import { transpile } from '../catalog/transpile.ts';
import { createPlayerPage } from '../player/page-builder.ts';
import { bundleForPage } from './bundle.ts';
import { getEntryPoints } from './entry-points.ts';
import type { Provenance } from './options.ts';
import { readChunk } from './prebuilt.ts';

/** Creates one HTML file that plays a job offline. A module from disk is bundled with the packages that it imports. */
export async function exportPage({ job, host, dependencies }: Provenance): Promise<Uint8Array> {
  const modules = new Map<string, string>();
  for (const [path, bytes] of dependencies.files) if (isModule(path)) modules.set(path, transpile({ path, bytes }));
  for (const path of host.modules.keys()) {
    const code = transpile({ path, bytes: new TextEncoder().encode((await bundleForPage(path)).code) });
    const hostOnly = listImports(code).find((specifier) => getEntryPoints().get(specifier)?.runsInPages === false);
    if (hostOnly)
      throw new InputError(`a page cannot import ${hostOnly}`, {
        at: { file: path },
        hint: 'Take files through a shapeInput, sceneInput or fileInput parameter.',
      });
    modules.set(path, code);
  }
  return createPlayerPage(job, host, { ...dependencies, modules }, readChunk);
}
