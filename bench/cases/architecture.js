import { building } from '../../dist/generators/building/index.js';
import { maze } from '../../dist/generators/maze/index.js';
import { stairs } from '../../dist/generators/stairs/index.js';
import { compile } from '../../dist/index.js';
import { createCliCase } from '../harness.js';

/** A case that times a generator from its parameters to its first frame. */
function createLibraryCase(name, generator, params) {
  return { name, setUp: () => ({ ours: async () => compile(await generator(params)).seek(0), runs: 3 }) };
}

/** The largest grid, with about ten times the blocks of the default. */
const LARGE_STRUCTURE = { widths: Array(7).fill(5), depths: Array(5).fill(5), storeys: 4, upper: { storeys: 3 } };

export default [
  createLibraryCase('building-small', building, {}),
  createLibraryCase('building-large', building, { structure: LARGE_STRUCTURE }),
  createCliCase('building-command-small', 'building'),
  createCliCase('building-command-large', 'building', '--structure', JSON.stringify(LARGE_STRUCTURE)),
  createLibraryCase('stairs-small', stairs, {}),
  createLibraryCase('stairs-large', stairs, { steps: 500 }),
  createCliCase('stairs-command-small', 'stairs'),
  createCliCase('stairs-command-large', 'stairs', '--steps', '500'),
  createLibraryCase('maze-small', maze, {}),
  // The second has ten times the cells of the first.
  createLibraryCase('maze-medium', maze, { rows: 25, columns: 40, levels: 10, loops: 10 }),
  createLibraryCase('maze-large', maze, { rows: 100, columns: 100, levels: 10, loops: 100 }),
  createCliCase('maze-command-small', 'maze'),
  createCliCase('maze-command-large', 'maze', '--rows', '100', '--columns', '100', '--levels', '10'),
];
