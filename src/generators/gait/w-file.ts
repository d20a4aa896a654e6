import { formatValue, InputError, type Place } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { readText } from '../../base/text.ts';
import { MIRROR_ROWS, SPLINE_NAMES, type Splines, withValue } from './splines.ts';

export const MAX_SEGMENTS = 64;
const MAX_DEGREES = 3600;
const NUMBER_PATTERN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const ROWS_HINT = `Write five rows: ${SPLINE_NAMES.join(', ')}.`;

interface Token {
  readonly text: string;
  readonly location: Place;
}

/**
 * Splits each non-empty line into tokens. A comma is a separator, except between two digits in a space-separated line,
 * where it is a decimal comma.
 */
function tokenizeLines(file: InputFile): Token[][] {
  const lines = readText(file).text.split(/\r\n?|\n/);
  return lines.flatMap((rawLine, i) => {
    const line = rawLine.replace(/#.*/, '').replaceAll('−', '-');
    const isSpaceSeparated = /[^\s,][\s;]+[^\s,]/.test(line);
    const tokens = [...line.matchAll(isSpaceSeparated ? /(?:[^\s,;"]|(?<=\d),(?=\d))+/g : /[^\s,;"]+/g)].map(
      (match) => ({
        text: match[0],
        location: { file: file.path, line: i + 1, column: match.index + 1 },
      }),
    );
    return tokens.length > 0 ? [tokens] : [];
  });
}

function parseSegmentCount([, countToken, extraToken]: readonly Token[], location: Place): number {
  const segments = Number(countToken?.text);
  if (!extraToken && Number.isInteger(segments) && segments >= 1 && segments <= MAX_SEGMENTS) return segments;
  throw new InputError('"segments" takes exactly one count', {
    at: location,
    hint: `Write an integer from 1 to ${MAX_SEGMENTS}, as in "segments 6".`,
  });
}

function parseRow(tokens: readonly Token[], row: number, segments: number | undefined): number[] {
  const item = `row ${row + 1} (${SPLINE_NAMES[row]})`;
  const values = tokens.map(({ text, location }) => {
    const digits = text.replace(',', '.');
    if (NUMBER_PATTERN.test(digits) && Math.abs(Number(digits)) <= MAX_DEGREES) return Number(digits);
    throw new InputError(`${formatValue(text)} is not an angle`, {
      at: { ...location, item },
      hint: `Write degrees from -${MAX_DEGREES} to ${MAX_DEGREES}, in a UTF-8 file. A comment starts with #.`,
    });
  });
  const expectedCount = (segments ?? 3) + 1;
  if (values.length === expectedCount) return values;
  throw new InputError(`found ${values.length} number${values.length === 1 ? '' : 's'}, expected ${expectedCount}`, {
    at: { ...tokens[0].location, item },
    hint: segments
      ? `With "segments ${segments}", each row needs ${expectedCount} angles.`
      : 'Write four Bézier control values, or start the file with "segments N" and write N + 1 angles per row to interpolate.',
  });
}

/**
 * Parses a .w file. If a row's last value differs from the first value of the row that continues it, the latter is used
 * and `notice` is called.
 */
export function readSplines(file: InputFile, notice?: (message: string) => void): Splines {
  const lines = tokenizeLines(file);
  const segments =
    lines[0]?.[0].text.toLowerCase() === 'segments' ? parseSegmentCount(lines[0], lines[0][0].location) : undefined;
  const rowLines = lines.slice(segments ? 1 : 0);
  const rows = rowLines.slice(0, SPLINE_NAMES.length).map((tokens, row) => parseRow(tokens, row, segments));
  if (rowLines.length > rows.length)
    throw new InputError('the file has more than 5 rows', {
      at: { ...rowLines[5][0].location, item: 'row 6' },
      hint: ROWS_HINT,
    });
  if (rows.length < SPLINE_NAMES.length) {
    const item = `row ${rows.length + 1} (${SPLINE_NAMES[rows.length]})`;
    throw new InputError('the row is missing', { at: { file: file.path, item }, hint: ROWS_HINT });
  }
  let splines: Splines = { kind: segments ? 'through' : 'bezier', rows };
  rows.forEach((values, row) => {
    const end = values.at(-1);
    const start = rows[MIRROR_ROWS[row]][0];
    if (end === start) return;
    notice?.(
      `${file.path}: row ${row + 1} (${SPLINE_NAMES[row]}) ends at ${end}, but row ${MIRROR_ROWS[row] + 1} continues it from ${start} in the next step. Using ${start} for both.`,
    );
    splines = withValue(splines, row, values.length - 1, start);
  });
  return splines;
}

/** Serialises splines as a .w file. Bézier splines use the plain 5 × 4 format of D. Garcia's SPAM (1994). */
export function writeSplines({ kind, rows }: Splines): string {
  const header = kind === 'through' ? [`segments ${rows[0].length - 1}`] : [];
  return `${[...header, ...rows.map((row) => row.join(' '))].join('\n')}\n`;
}
