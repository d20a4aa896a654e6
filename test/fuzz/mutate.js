// Seeded file mutation. Text is handled as Latin-1, so that the same edits apply to binary files.

const NUMBERS =
  '0 -1 1 2 3 0.5 -0 255 65536 4294967295 2147483648 1e9 -1e9 1e38 1e39 1e308 1e999 1e-30 1e-320 NaN 1e . - 0x10';
const WORDS = 'null true [] {} "" [[]] __proto__ constructor toString length undefined Infinity';
const PUNCTUATION = [
  ...'()[]{}<>"\'\\/*#;:,.=+-!?&|%^~@$_ \t\r\n\0\x1a\xff',
  '/*',
  '*/',
  '-->',
  '\\\n',
  '%E0',
  '\xe2\x80\xa8',
];
const INTEGERS = [0, 1, 3, 0xff, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000, 0x7fc00000, 0x7f7fffff];
const VALUES = [null, true, -1, 0, 0.5, 1, 7, 1e9, 1e308, '', 'x', 'constructor', [], {}, [[]], [null], [0], [0, 0]];

const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;
const WORD = /[A-Za-z_]\w*/g;
const TOKEN = /\w+|\S/g;
const LINE = /[^\n]*\n|[^\n]+/g;

/** Every object or array in a JSON value, with each of its keys. */
function listJsonSlots(value) {
  if (typeof value !== 'object' || value === null) return [];
  const keys = Object.keys(value).slice(0, Array.isArray(value) ? 6 : undefined);
  return keys.flatMap((key) => [[value, key], ...listJsonSlots(value[key])]);
}

/** Applies one to three edits to `text`. `random()` is uniform in [0, 1). */
export function mutate(text, random) {
  const randomInteger = (count) => Math.floor(random() * count);
  const pick = (list) => list[randomInteger(list.length)];
  const splice = (offset, length, insertion) => text.slice(0, offset) + insertion + text.slice(offset + length);
  const pickMatch = (pattern) => pick([...text.matchAll(pattern)]) ?? Object.assign([''], { index: 0 });
  const replace = (pattern, change) => {
    const match = pickMatch(pattern);
    return splice(match.index, match[0].length, change(match[0]));
  };
  const pickOffset = () => randomInteger(random() < 0.3 ? Math.min(text.length, 120) : text.length);
  const repeatPiece = (piece) =>
    piece.repeat(Math.min(pick([2, 3, 300, 20_000]), Math.ceil(200_000 / (piece.length + 1))));
  const edits = [
    () => replace(NUMBER, () => pick(NUMBERS.split(' '))),
    () => replace(NUMBER, () => pick(NUMBERS.split(' '))),
    () => replace(NUMBER, (old) => String(pick([-old, +old + 1, old - 1, old / 1000]))),
    () => replace(NUMBER, () => pickMatch(NUMBER)[0]),
    () => replace(WORD, () => pickMatch(WORD)[0]),
    () => replace(WORD, () => pick(WORDS.split(' '))),
    () => replace(TOKEN, () => ''),
    () => replace(TOKEN, () => pickMatch(TOKEN)[0]),
    () => replace(TOKEN, (old) => repeatPiece(old + pick(['', ' ']))),
    () => replace(/<\w[^<>]*>|\w+\(|\w+ *[-+*,.?=]/g, repeatPiece),
    () => replace(LINE, () => ''),
    () => replace(LINE, (old) => old + pickMatch(LINE)[0]),
    () => replace(LINE, (old) => old + old),
    () => splice(pickOffset(), randomInteger(2), pick(PUNCTUATION)),
    () => splice(pickOffset(), 0, repeatPiece(pick(PUNCTUATION))),
    () => splice(pickOffset(), 1, String.fromCharCode(randomInteger(256))),
    () => splice(pickOffset(), randomInteger(40), ''),
    () => text.slice(0, pickOffset()),
  ];
  const overwrite = () => {
    const bytes = Buffer.alloc(4);
    bytes[pick(['writeUInt32LE', 'writeUInt32LE', 'writeUInt32BE'])](pick(INTEGERS));
    return splice(pickOffset() & pick([~3, ~0]), 4, bytes.toString('latin1'));
  };
  const restructure = () => {
    let json;
    try {
      json = JSON.parse(text);
      const slots = listJsonSlots(json);
      const [container, key] = pick(slots);
      const [other, otherKey] = pick(slots);
      const value = pick([undefined, pick(VALUES), pick(VALUES), structuredClone(other[otherKey])]);
      if (value === undefined && Array.isArray(container)) container.splice(key, 1);
      else container[key] = value;
      return JSON.stringify(json);
    } catch {
      return pick(edits)();
    }
  };
  const formatSpecificEdit = text.includes('\0')
    ? overwrite
    : /^\s*[[{]\s*["[{\d-]/.test(text)
      ? restructure
      : undefined;
  for (let count = pick([1, 1, 2, 3]); count > 0; count--)
    text = formatSpecificEdit && random() < 0.65 ? formatSpecificEdit() : pick(edits)();
  return text;
}
