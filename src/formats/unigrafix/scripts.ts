import { formatValue, InputError } from '../../base/errors.ts';
import { hasExtension, MODULE_EXTENSIONS, type ReadContext, resolveRelativePath } from '../../base/files.ts';
import type { SourceText } from '../../base/text.ts';
import { IncludeResolver } from '../../script/includes.ts';
import { MacroTable } from '../../script/macros.ts';
import { preprocess } from '../../script/preprocess.ts';
import type { Model } from './model.ts';

/** The files that a model's `cinclude` statements name. */
export interface ScriptSources {
  readonly units: SourceText[];
  readonly modules: Record<string, unknown>[];
  /** The macros that the C files define, which expressions may use too. */
  readonly macros: MacroTable;
}

export async function loadScriptSources({ scripts }: Model, { files }: ReadContext): Promise<ScriptSources> {
  const sources: ScriptSources = { units: [], modules: [], macros: new MacroTable() };
  const loadedPaths = new Set<string>();
  for (const { name, location } of scripts) {
    const path = resolveRelativePath(location.file ?? '', name, location);
    if (loadedPaths.has(path)) continue;
    loadedPaths.add(path);
    if (!hasExtension(name, ...MODULE_EXTENSIONS)) {
      const includes = new IncludeResolver(files, location.file ?? '');
      sources.units.push(
        await includes.include(name, location, (source) => preprocess(source, { includes, macros: sources.macros })),
      );
    } else if (files.importModule) sources.modules.push(await files.importModule(path));
    else
      throw new InputError(`${formatValue(name)} is a program, and a data file may not run one`, {
        at: location,
        hint: 'If you trust it, pass --allow-scripts.',
      });
  }
  return sources;
}
