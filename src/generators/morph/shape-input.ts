import { z } from 'zod';
import { InputError, isInputError } from '../../base/errors.ts';
import { hasExtension, type InputFile } from '../../base/files.ts';
import { readJson } from '../../base/text.ts';
import { readSvg } from '../../formats/svg/read.ts';
import { getRingStarts } from '../../geometry/mesh/mesh.ts';
import type { Outline, Ring } from '../../geometry/polygon/outline.ts';
import * as vec3 from '../../math/vec3.ts';
import { type FileValue, fileInput } from '../../scene/params/inputs.ts';
import { checkValue, type Loader, type Param, type ParamOptions } from '../../scene/params/params.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';
import { createFigureFromFills, createFigureFromSubpaths, type Figure, toFigure } from './figure.ts';

const RING = z.array(z.tuple([z.number(), z.number()])).min(3);
const OUTLINE = z.union([RING, z.array(RING)], 'Give three or more [x, y] points, or a list of such rings');
const PATH_DATA = /^\s*[Mm]\s*[-+]?\.?\d[-+.,\s\dMmLlHhVvCcSsQqTtAaZzEe]*$/;

async function readUnigrafixFigure({ path, bytes }: InputFile, loader: Loader): Promise<Figure> {
  const { unigrafix } = await import('../unigrafix/index.ts');
  const mesh = toMesh(await unigrafix({ file: { path, bytes } }, { files: loader.files }));
  const points = Array.from(mesh.cornerVertices, (vertex) => vec3.fromArray(mesh.positions, vertex));
  if (points.some(([, , z]) => Math.abs(z - points[0][2]) > 1e-5 * (1 + Math.abs(z))))
    throw new InputError('the faces are not parallel to the xy plane', { hint: 'Give every vertex the same z.' });
  const starts = [...getRingStarts(mesh)];
  const rings = starts.slice(1).map((end, i): Ring => points.slice(starts[i], end).map(([x, y]) => [x, y]));
  return createFigureFromFills([{ rings, fillRule: 'nonzero' }]);
}

/** A parameter for a 2D shape: an .svg or .ug file, SVG path data, or rings of points with y up. */
export function figureInput(options: ParamOptions<Outline>): Param<FileValue | Outline, Figure> {
  const file = fileInput({ ...options, default: '', accept: ['.svg', '.ug'] });
  return {
    info: { ...file.info, default: options.default },
    async parse(input: FileValue | Outline | undefined, path: string, loader: Loader): Promise<Figure> {
      const isJson = typeof input === 'string' && /^\s*\[[\s[]*[-.\d]/.test(input);
      const value = isJson ? readJson({ path, bytes: new TextEncoder().encode(input) }) : (input ?? options.default);
      const isInline = Array.isArray(value) || (typeof value === 'string' && PATH_DATA.test(value));
      const loaded = isInline ? undefined : await file.parse(value as FileValue, path, loader);
      try {
        if (!loaded)
          return toFigure(typeof value === 'string' ? value : checkValue<Outline>(OUTLINE, value, path), 'scale(1 -1)');
        if (!hasExtension(loaded.path, '.svg', '.ug'))
          throw new InputError('the file is not a 2D shape', { hint: 'Give an .svg or a .ug file.' });
        return hasExtension(loaded.path, '.ug')
          ? await readUnigrafixFigure(loaded, loader)
          : createFigureFromSubpaths(readSvg(loaded));
      } catch (error) {
        throw isInputError(error) ? error.within(loaded ? { file: loaded.path } : { item: path }) : error;
      }
    },
  };
}
