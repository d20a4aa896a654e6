// A built-in stroke font of Latin capitals, for signs and captions. A glyph is a list of polylines on a grid 4 wide and
// 6 high. Each point is two digits, x and y, with y up.
const GLYPHS: Readonly<Record<string, string>> = {
  A: '002640 1232',
  B: '00063645443303 3342413000',
  C: '4536160501103041',
  D: '00062644422000',
  E: '46060040 0333',
  F: '460600 0333',
  G: '45361605011030414323',
  H: '0006 4046 0343',
  I: '2026 1636 1030',
  J: '4641301001',
  K: '0006 4602 1340',
  L: '060040',
  M: '0006234640',
  N: '00064046',
  O: '100105163645413010',
  P: '00063645443303',
  Q: '100105163645413010 2240',
  R: '00063645443303 2340',
  S: '453616050413334241301001',
  T: '0646 2026',
  U: '060110304146',
  V: '062046',
  W: '0610233046',
  X: '0046 0640',
  Y: '062346 2320',
  Z: '06460040',
  0: '100105163645413010',
  1: '152620 1030',
  2: '05163645440040',
  3: '05163645443323 334241301001',
  4: '30360242',
  5: '460604344341301001',
  6: '36160501103041423303',
  7: '064610',
  8: '13040516364544331302011030414233',
  9: '10304145361605041343',
  '.': '2020',
  ',': '2110',
  ':': '2121 2424',
  ';': '2424 2110',
  '-': '1333',
  '+': '0343 2125',
  '/': '1036',
  '(': '36242230',
  ')': '16242210',
  "'": '2625',
  '’': '2625',
  '!': '2622 2020',
  '?': '051636454422 2020',
  '%': '0046 0505 4141',
  '=': '0242 0444',
  '°': '1526352415',
};

/** The advance width of a glyph, in grid units. */
export const GLYPH_ADVANCE = 6;

/** The line segments [x0, y0, x1, y1] of `text`, in grid units. A character without a glyph is left blank. */
export function layoutTextStrokes(text: string): number[][] {
  return [...text.toUpperCase().normalize('NFD').replace(/\p{M}/gu, '')].flatMap((character, index) =>
    (GLYPHS[character]?.split(' ') ?? []).flatMap((stroke) => {
      const coordinates = [...stroke].map((digit, i) => Number(digit) + (i % 2 ? 0 : GLYPH_ADVANCE * index));
      return Array.from({ length: coordinates.length / 2 - 1 }, (_, i) => coordinates.slice(2 * i, 2 * i + 4));
    }),
  );
}
