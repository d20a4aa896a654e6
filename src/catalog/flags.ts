import { formatValue, getErrorMessage, InputError } from '../base/errors.ts';
import { checkNesting } from '../base/text.ts';
import { describeRange, type ParamInfo } from '../scene/params/params.ts';

// Conversion between parameter values and command-line flag text.

const NUMBER_PATTERN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const BOOLEAN_WORDS = new Map(
  Object.entries({ true: true, yes: true, on: true, 1: true, false: false, no: false, off: false, 0: false }),
);

/** Parses a number. Other text is returned unchanged, for its parameter to reject. */
export function parseNumberOrText(text: string): number | string {
  return NUMBER_PATTERN.test(text.trim()) ? Number(text) : text;
}

function parseJson(text: string, flag: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${formatValue(text)} is not valid JSON (${getErrorMessage(error)})`, {
      at: { item: flag },
      hint: 'Put names in double quotes, and the whole value in single quotes.',
    });
  }
  return checkNesting(json, { item: flag });
}

/** Parses a flag's text for a parameter. Without `info` the flag is a variable, which is a number. */
export function parseFlag(info: ParamInfo | undefined, text: string, flag: string): unknown {
  const { kind = 'number', animated, of } = info ?? {};
  const isJson = /^\s*(\[.*\]|\{.*\})\s*$/s.test(text) || /^\s*(\[\s*[[{"\d-]|\{\s*")/.test(text);
  if (kind === 'text' && !(animated && isJson)) return text;
  if (isJson) return parseJson(text, flag);
  if (kind === 'number' || kind === 'integer') return parseNumberOrText(text);
  if (kind === 'toggle') return BOOLEAN_WORDS.get(text.toLowerCase()) ?? text;
  if (kind === 'vector' || kind === 'point') return text.split(',').map(parseNumberOrText);
  if (kind === 'list') return text.split(',').map((item) => parseFlag(of, item.trim(), flag));
  return kind === 'structured' ? parseJson(text, flag) : text;
}

export function formatFlag(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const PLACEHOLDERS: Partial<Record<ParamInfo['kind'], string>> = {
  points: 'json',
  curve: 'json',
  outlines: 'json',
  list: 'json',
  record: 'json',
  structured: 'json',
  vector: 'x,y,z',
  point: 'x,y,z',
  shape: 'source',
  scene: 'source',
};

/** The placeholder of a flag's value in help text. */
export function getPlaceholder({ kind, motifs }: ParamInfo): string {
  return motifs ? 'name or json' : (PLACEHOLDERS[kind] ?? kind);
}

/** Describes the allowed values, such as "1 to 5" or "a, b, c", or returns ''. */
export function describeValues(info: ParamInfo): string {
  const range = info.kind === 'number' || info.kind === 'integer' ? describeRange(info).replace(/^(from|of) /, '') : '';
  const choices = (info.options ?? info.accept ?? (info.motifs && Object.keys(info.motifs)))?.join(', ');
  return [choices, [range, info.unit].filter(Boolean).join(' '), info.animated && 'can be keyframed']
    .filter(Boolean)
    .join('; ');
}

/** A default as help shows it, or '' if it is unset or too long. */
export function describeDefault(info: ParamInfo): string {
  if (info.optional || info.motifs || typeof info.default === 'function') return '';
  const text = formatFlag((info.default as { name?: string } | undefined)?.name ?? info.default) ?? '';
  return text.length <= 40 ? text : '';
}
