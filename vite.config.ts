import { relative } from 'node:path';
import { build, defineConfig, normalizePath, type Plugin, type UserConfig } from 'vite';
import { getEntryPoints } from './src/node/entry-points.ts';

const ENTRY_POINTS_MODULE = 'virtual:entry-points';
const pageEntryPoints = [...getEntryPoints()].filter(([, { runsInPages }]) => runsInPages);

/** Generates the lazy imports through which scene code loads `kineform` and its subpaths in a browser. */
const entryPointImporters: Plugin = {
  name: 'entry-point-importers',
  resolveId: (id) => (id === ENTRY_POINTS_MODULE ? `\0${id}` : undefined),
  load(id) {
    if (id !== `\0${ENTRY_POINTS_MODULE}`) return undefined;
    const entries = pageEntryPoints.map(
      ([specifier, { path }]) => `'${specifier}': () => import(${JSON.stringify(path)})`,
    );
    return `export const importers = { ${entries.join(', ')} };`;
  },
};

/** Emits each entry point's key in the manifest, so that an exported page embeds only those that it uses. */
const entryPointIndex: Plugin = {
  name: 'entry-point-index',
  generateBundle(_, bundle) {
    const chunks = Object.values(bundle).filter((output) => output.type === 'chunk');
    const getManifestKey = (path: string): string =>
      chunks.some(({ facadeModuleId }) => facadeModuleId === path)
        ? normalizePath(relative(import.meta.dirname, path))
        : `_${chunks.find(({ moduleIds }) => moduleIds.includes(path))?.fileName}`;
    const entries = pageEntryPoints.map(([specifier, { path }]) => [specifier, getManifestKey(normalizePath(path))]);
    this.emitFile({
      type: 'asset',
      fileName: 'entry-points.json',
      source: JSON.stringify(Object.fromEntries(entries)),
    });
  },
};

/** Removes the global that pdf.js assigns on import, so that its JBIG2 and JPEG 2000 decoders are tree-shaken. */
const pdfjsTreeShaking: Plugin = {
  name: 'pdfjs-tree-shaking',
  transform: {
    filter: { id: /pdf\.image_decoders\.mjs$/ },
    handler: (code) => code.replace(/^globalThis\.pdfjsImageDecoders = \{[^}]*\};/m, ''),
  },
};

const rolldownOptions: NonNullable<UserConfig['build']>['rolldownOptions'] = {
  // glTF-Transform imports node:fs only inside its NodeIO, which is never used.
  onLog: (level, log, report) => (/externalized for browser/.test(log.message) ? undefined : report(level, log)),
};

const common = {
  target: 'es2025',
  emptyOutDir: true,
  chunkSizeWarningLimit: 4500,
  license: { fileName: 'THIRD-PARTY-LICENSES.md' },
};

/** Replaces tsc's dist/formats/jpeg.js with one that includes its decoder, because pdfjs-dist installs 38 MB. */
const libraryJpegDecoder: Plugin = {
  name: 'library-jpeg-decoder',
  async writeBundle() {
    await build({
      configFile: false,
      logLevel: 'warn',
      publicDir: false,
      plugins: [pdfjsTreeShaking],
      build: {
        ...common,
        outDir: 'dist/formats',
        emptyOutDir: false,
        lib: { entry: 'dist/formats/jpeg.js', formats: ['es'], fileName: 'jpeg' },
        rolldownOptions: { external: /^\.\.?\//, makeAbsoluteExternalsRelative: false },
      },
    });
  },
};

/** The studio: a static site that works from any directory of any file host. */
const studio: UserConfig = {
  root: 'src/studio',
  base: './',
  plugins: [entryPointImporters, pdfjsTreeShaking],
  worker: { format: 'es', plugins: () => [entryPointImporters, pdfjsTreeShaking], rolldownOptions },
  build: { ...common, outDir: '../../dist/studio', rolldownOptions },
};

/** The chunks of exported pages and of the headless renderer. They are CommonJS, so that one HTML file can hold them as text. */
const page: UserConfig = {
  plugins: [entryPointImporters, entryPointIndex, pdfjsTreeShaking, libraryJpegDecoder],
  build: {
    ...common,
    outDir: 'dist/studio/page',
    manifest: 'manifest.json',
    modulePreload: false,
    rolldownOptions: {
      ...rolldownOptions,
      input: ['src/player/browser/player-entry.ts', 'src/player/browser/headless-entry.ts'],
      preserveEntrySignatures: 'exports-only',
      transform: { define: { 'import.meta': '{}' } },
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
        comments: { legal: true },
      },
    },
  },
};

export default defineConfig(({ mode }) => ({
  logLevel: 'warn',
  publicDir: false,
  ...(mode === 'page' ? page : studio),
}));
