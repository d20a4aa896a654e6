import { importers } from 'virtual:entry-points';
import type { ModuleExports } from '../../catalog/host.ts';

/** Imports `kineform` or one of its subpaths for scene code in a browser. Returns undefined for any other specifier. */
export async function importEntryPoint(specifier: string): Promise<ModuleExports | undefined> {
  return Object.hasOwn(importers, specifier) ? importers[specifier]() : undefined;
}
