import { MODEL_EXTENSIONS } from '../formats/models.ts';
import type { AnyGenerator } from '../scene/params/generator.ts';

export interface CatalogEntry {
  /** The module `kineform/<name>`. Its default export is the generator. */
  load(): Promise<{ readonly default: AnyGenerator }>;
  /** The file extensions that select this generator, and the parameter that receives the file. */
  readonly fileType?: { readonly extensions: readonly string[]; readonly param: string };
  /**
   * The flags that pass it an SVG file, with `#` for the path. Several generators accept one, so a bare .svg is
   * ambiguous.
   */
  readonly svgFlags?: string;
}

/** Every built-in generator, by name. Each is loaded on first use. */
export const CATALOG: Readonly<Record<string, CatalogEntry>> = {
  blobs: { load: () => import('../generators/blobs/index.ts') },
  bricks: { load: () => import('../generators/bricks/index.ts') },
  building: { load: () => import('../generators/building/index.ts') },
  contact: { load: () => import('../generators/contact/index.ts') },
  cord: { load: () => import('../generators/cord/index.ts') },
  gait: { load: () => import('../generators/gait/index.ts'), fileType: { extensions: ['.w'], param: 'splines' } },
  hoberman: { load: () => import('../generators/hoberman/index.ts') },
  juggle: { load: () => import('../generators/juggle/index.ts') },
  levelset: { load: () => import('../generators/levelset/index.ts') },
  loft: {
    load: () => import('../generators/loft/index.ts'),
    svgFlags: `--contours '[{"svg":"#"},{"svg":"#","height":1}]'`,
  },
  maze: { load: () => import('../generators/maze/index.ts') },
  model: {
    load: () => import('../generators/model/index.ts'),
    fileType: { extensions: MODEL_EXTENSIONS, param: 'file' },
  },
  morph: { load: () => import('../generators/morph/index.ts'), svgFlags: '--from #' },
  origami: {
    load: () => import('../generators/origami/index.ts'),
    fileType: { extensions: ['.fold', '.origami'], param: 'file' },
    svgFlags: '--file #',
  },
  plant: { load: () => import('../generators/plant/index.ts'), fileType: { extensions: ['.l'], param: 'grammar' } },
  settle: { load: () => import('../generators/settle/index.ts') },
  stairs: { load: () => import('../generators/stairs/index.ts'), svgFlags: '--plan #' },
  shading: { load: () => import('../generators/shading/index.ts') },
  stereo: { load: () => import('../generators/stereo/index.ts') },
  subdivide: { load: () => import('../generators/subdivide/index.ts') },
  terrain: { load: () => import('../generators/terrain/index.ts') },
  unigrafix: {
    load: () => import('../generators/unigrafix/index.ts'),
    fileType: { extensions: ['.ug'], param: 'file' },
  },
  walkthrough: { load: () => import('../generators/walkthrough/index.ts') },
};
