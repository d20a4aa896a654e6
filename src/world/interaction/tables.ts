import { InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { readTable } from '../../formats/table.ts';
import type { FactRow } from '../building.ts';

export type { FactRow as Entry };

const LINK = /^(links?|url|home[\s_-]?page|web[\s_-]?(site|page)?)$/i;

/** Normalizes a name for lookup. Case, spacing, the word “room” and the zeros that a spreadsheet drops are ignored. */
export function normalizeName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^(\d+)[.,]0+$/, '$1')
    .split(/(?<=\d)[^\p{L}\p{N}]+(?=\d)/u)
    .map((part) => part.replace(/[^\p{L}\p{N}]+/gu, ''))
    .join('.')
    .replace(/^(room|office)(?=\d)/, '')
    .replace(/^0+(?=\d)/, '');
}

function readFactRows(file: InputFile, keyPatterns: readonly RegExp[], keyName: string): FactRow[] {
  const { source, headings, rows } = readTable(
    file,
    new RegExp(keyPatterns.map((key) => key.source).join('|'), 'i'),
    keyName,
  );
  const key = keyPatterns
    .map((pattern) => headings.findIndex((heading) => pattern.test(heading)))
    .find((i) => i >= 0) as number;
  const link = headings.findIndex((heading) => LINK.test(heading));
  const duplicate = headings.find((heading, i) => heading !== '' && headings.indexOf(heading) < i);
  if (duplicate)
    throw new InputError(`two columns have the heading “${duplicate}”`, {
      at: { file: source.getLocation(0).file },
      hint: 'Rename one.',
    });
  return rows.flatMap(({ cells, offset }) => {
    if (!cells[key] && cells.filter(Boolean).length >= Math.min(2, headings.filter(Boolean).length - 1))
      throw new InputError(`the row has no ${keyName}`, {
        at: source.getLocation(offset),
        hint: 'Repeat it where cells were merged, or write “none”.',
      });
    const facts = headings.flatMap((heading, i) =>
      i === key || i === link || !heading || !cells[i] ? [] : [[heading, cells[i]]],
    );
    const row = { name: cells[key], facts: Object.fromEntries(facts), ...(cells[link] && { link: cells[link] }) };
    return row.name && (facts.length > 0 || row.link) ? [row] : [];
  });
}

/** Reads a CSV file with a row per occupant: a `room` column, an optional link column, and any others. */
export function readRoster(file: InputFile): FactRow[] {
  const qualifier = String.raw`[\s_-]*(number|no\.?|nr\.?|name|id|#)?$`;
  return readFactRows(file, [new RegExp(`^room${qualifier}`, 'i'), new RegExp(`^office${qualifier}`, 'i')], 'room');
}

/**
 * Reads a CSV file with a row per definition or instance: an `object` column, an optional link column, and any others.
 */
export function readFacts(file: InputFile): FactRow[] {
  return readFactRows(file, [/^(object|thing|definition|instance)$/i, /^name$/i], 'object');
}
