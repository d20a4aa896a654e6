import { CsvError, parse } from 'csv-parse/browser/esm/sync';
import { InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { readText, type SourceText } from '../base/text.ts';

export interface Row {
  readonly cells: readonly string[];
  /** The row's offset in the text. */
  readonly offset: number;
}

export interface Table {
  readonly source: SourceText;
  readonly headings: readonly string[];
  readonly rows: readonly Row[];
}

/** Cells are trimmed, and empty rows are skipped. */
function parseRows(text: string, delimiter: string): Row[] {
  const options = {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: true,
    relax_quotes: true,
    relax_column_count: true,
    raw: true,
  };
  let end = 0;
  return (parse(text, options) as unknown as { record: string[]; raw: string }[]).flatMap(({ record, raw }) => {
    const offset = text.indexOf(raw, end);
    end = offset + raw.length;
    return record.some(Boolean) ? [{ cells: record.map((cell) => cell.trim()), offset }] : [];
  });
}

/**
 * Reads a CSV or TSV file. The header is the first row with several cells of which one matches `keyPattern`, which also
 * determines the delimiter. `keyName` names that column in errors.
 */
export function readTable(file: InputFile, keyPattern: RegExp, keyName: string): Table {
  const source = readText(file);
  const invalidOffset = source.text.indexOf('\uFFFD');
  if (invalidOffset >= 0)
    throw new InputError('the table is not UTF-8 text', {
      at: source.getLocation(invalidOffset),
      hint: 'Save the file as “CSV UTF-8”.',
    });
  const isHeaderRow = ({ cells }: Row): boolean =>
    cells.filter(Boolean).length > 1 && cells.some((cell) => keyPattern.test(cell));
  let syntaxError: CsvError | undefined;
  const [best] = [',', ';', '\t', '|']
    .map((separator) => {
      try {
        return parseRows(source.text, separator);
      } catch (error) {
        if (!(error instanceof CsvError)) throw error;
        syntaxError ??= error;
        return [];
      }
    })
    .map((rows) => rows.slice(rows.some(isHeaderRow) ? rows.findIndex(isHeaderRow) : rows.length))
    .filter((rows) => rows.length > 0)
    .sort(([a], [b]) => a.offset - b.offset || b.cells.length - a.cells.length);
  if (!best && syntaxError)
    throw new InputError('a quotation mark is misplaced at or before this line', {
      at: { file: file.path, line: syntaxError.lines as number },
      hint: 'Enclose the whole cell in quotes, and double any quotes inside it.',
    });
  if (!best)
    throw new InputError(`no column is headed “${keyName}”`, {
      at: { file: file.path },
      hint: `Use a UTF-8 file that begins with a row of headings: ${keyName}, and at least one more.`,
    });
  const [{ cells: headings }, ...rest] = best;
  const rows = rest.filter(({ cells }) => cells.join() !== headings.join());
  const overlongRow = rows.find(({ cells }) => cells.slice(headings.length).some(Boolean));
  if (overlongRow)
    throw new InputError(`the row has more cells than the ${headings.length} headings`, {
      at: source.getLocation(overlongRow.offset),
      hint: 'Enclose a cell that contains the delimiter in double quotes.',
    });
  return { source, headings, rows };
}
