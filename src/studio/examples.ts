/** The virtual directory of the examples that are bundled with the studio. */
export const GALLERY_DIRECTORY = 'gallery/';

const sources = import.meta.glob<string>('../../examples/**/*.*', { query: '?raw', import: 'default', eager: true });

/** The text of every example and auxiliary file, by path. */
export const EXAMPLES: ReadonlyMap<string, string> = new Map(
  Object.entries(sources).map(([path, text]) => [path.replace('../../examples/', GALLERY_DIRECTORY), text]),
);
