import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { ChunkReader } from '../player/page-builder.ts';

/** The built studio, which is also a static site. The chunks of exported pages are in its `page` directory. */
export function getStudioDirectory(): string {
  return join(dirname(createRequire(import.meta.url).resolve('kineform/package.json')), 'dist', 'studio');
}

export const readChunk: ChunkReader = (name) => readFile(join(getStudioDirectory(), 'page', name), 'utf8');
