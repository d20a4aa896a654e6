import { InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import type { FloatMap } from '../geometry/heightfield/heightfield.ts';

/** Writes a portable float map: a text header, then rows from the bottom. The negative scale means little-endian. */
export function writePfm({ width, height, values }: FloatMap): Uint8Array {
  const header = new TextEncoder().encode(`Pf\n${width} ${height}\n-1.0\n`);
  const bytes = new Uint8Array(header.length + 4 * values.length);
  const view = new DataView(bytes.buffer, header.length);
  bytes.set(header);
  values.forEach((value, i) => {
    view.setFloat32(4 * ((height - 1 - Math.floor(i / width)) * width + (i % width)), value, true);
  });
  return bytes;
}

/** Reads a portable float map. For a colour map, it reads the first channel. */
export function readPfm({ path, bytes }: InputFile): FloatMap {
  const [header, kind, ...numbers] =
    /^P([Ff])\s+(\d+)\s+(\d+)\s+([-+.\deE]+)\r?\n/.exec(String.fromCharCode(...bytes.subarray(0, 100))) ?? [];
  const [width, height, scale] = numbers.map(Number);
  const stride = kind === 'F' ? 12 : 4;
  if (!header || bytes.length < header.length + stride * width * height) {
    throw new InputError(header ? 'the PFM file is truncated' : 'the file is not PFM', {
      at: { file: path },
      hint: 'Export it again.',
    });
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset + header.length);
  const readValue = (i: number): number =>
    view.getFloat32(stride * ((height - 1 - Math.floor(i / width)) * width + (i % width)), scale < 0);
  return { width, height, values: new Float32Array(width * height).map((_, i) => readValue(i)) };
}
