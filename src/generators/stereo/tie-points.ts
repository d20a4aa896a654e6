import { z } from 'zod';
import { formatValue, InputError } from '../../base/errors.ts';
import { hasExtension, type InputFile } from '../../base/files.ts';
import { readJson, readText } from '../../base/text.ts';
import { type FileValue, fileInput } from '../../scene/params/inputs.ts';
import { checkValue, type Loader, type Param } from '../../scene/params/params.ts';
import type { TiePoint } from './cameras.ts';

const HINT = 'Give four numbers for each point: left x, left y, right x, right y.';
const SCHEMA = z.array(z.tuple([z.number(), z.number(), z.number(), z.number()], HINT), HINT);

/** `#` begins a comment, but not a spreadsheet's error such as #VALUE! or #N/A. */
const COMMENT = /#(?![^\s,;]{1,12}[!?](?:[,;\t"]|$)|N\/?[AVD]\b).*|^sep=.$/;
const SIDE = '(left|right|[lrab012])';
const COLUMN_NAME = new RegExp(`^(?:${SIDE}([xyuv])|([xyuv])${SIDE})$`);

/**
 * Splits a line into cells. If the delimiter is a semicolon or a tab, a comma is a decimal mark. Trailing empty cells
 * are dropped.
 */
function splitCells(text: string): string[] {
  const unquoted = text.replace(/"([^"]*)"/g, (match, inner) =>
    match === text ? inner : inner.replace(/[,;\t]/g, ' '),
  );
  const line = unquoted.replaceAll('−', '-');
  const rawCells = /[;\t]/.test(line.trim())
    ? line.replaceAll(',', '.').split(/[;\t]/)
    : line.trim().split(line.includes(',') ? ',' : /\s+/);
  const cells = rawCells.map((cell) => cell.trim());
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** The columns of left x, left y, right x and right y, if a header names them, as in "Left X (px)", "xr" or "y2". */
function findColumns(header: readonly string[]): number[] | undefined {
  const named = header.flatMap((cell, column) => {
    const match = COLUMN_NAME.exec(cell.toLowerCase().replace(/\([^()]*\)|\[[^[\]]*\]|[\W_]/g, ''));
    return match ? [{ column, key: (match[1] ?? match[4])[0] + (match[2] ?? match[3]) }] : [];
  });
  if (named.length !== 4 || new Set(named.map(({ key }) => key[0])).size !== 2) return undefined;
  return named.sort((a, b) => a.key.localeCompare(b.key)).map(({ column }) => column);
}

const isNumber = (cell: string): boolean => cell !== '' && Number.isFinite(Number(cell));

/** Reads JSON, or a table with one point per line. A header may put the columns in any order, among other columns. */
export function readTiePoints(file: InputFile): TiePoint[] {
  if (hasExtension(file.path, '.json')) return checkValue(SCHEMA, readJson(file), file.path);
  const points: TiePoint[] = [];
  let columns: number[] | undefined;
  for (const [i, line] of readText(file)
    .text.split(/\r\n|\r|\n/)
    .entries()) {
    const cells = splitCells(line.replace(COMMENT, ''));
    const nonEmptyCells = cells.filter(Boolean);
    if (points.length === 0 && !isNumber(nonEmptyCells[0] ?? '') && nonEmptyCells.filter(isNumber).length < 3) {
      columns = findColumns(splitCells(line.replace(/^#/, ''))) ?? columns;
      continue;
    }
    if (cells.length === 0) continue;
    const values = columns?.map((column) => cells[column] ?? '') ?? cells.slice(cells.findIndex(Boolean));
    const invalidCell = values.find((cell) => !isNumber(cell));
    if (values.length !== 4 || invalidCell !== undefined) {
      throw new InputError(
        invalidCell === undefined
          ? `the line has ${values.length} numbers, expected 4`
          : `${formatValue(invalidCell)} is not a number`,
        {
          at: { file: file.path, line: i + 1 },
          hint: `${HINT} If there are other columns, name these four in a header.`,
        },
      );
    }
    points.push([Number(values[0]), Number(values[1]), Number(values[2]), Number(values[3])]);
  }
  if (points.length === 0)
    throw new InputError('the file has no tie points', {
      at: { file: file.path },
      hint: `${HINT} The file must be UTF-8.`,
    });
  return points;
}

/** A parameter for tie points, as a list or a file. The default is an empty list. */
export function tiePointsInput({ doc }: { readonly doc: string }): Param<FileValue | readonly TiePoint[], TiePoint[]> {
  const file = fileInput({ default: '', accept: ['.csv', '.tsv', '.txt', '.json'], doc });
  return {
    info: { ...file.info, optional: true },
    parse: async (input, path: string, loader: Loader) =>
      Array.isArray(input ?? [])
        ? checkValue(SCHEMA, input ?? [], path)
        : readTiePoints(await file.parse(input as FileValue, path, loader)),
  };
}
