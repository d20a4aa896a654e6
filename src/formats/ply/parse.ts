import { formatValue, InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { formatBytes, formatCount } from '../../base/limits.ts';
import { createSourceText, decodeText, readText } from '../../base/text.ts';
import { growArray, IndexList } from '../../math/arrays.ts';
import { TextScanner } from '../text-scanner.ts';

interface ScalarType {
  readonly bytes: number;
  /** The value that represents 1 in a colour channel. */
  readonly channelMax: number;
  read(view: DataView, offset: number, isLittleEndian: boolean): number;
}

const SCALAR_TYPES: ReadonlyMap<string, ScalarType> = new Map(
  Object.entries<ScalarType>({
    'char int8': { bytes: 1, channelMax: 127, read: (view, offset) => view.getInt8(offset) },
    'uchar uint8': { bytes: 1, channelMax: 255, read: (view, offset) => view.getUint8(offset) },
    'short int16': {
      bytes: 2,
      channelMax: 32767,
      read: (view, offset, isLittleEndian) => view.getInt16(offset, isLittleEndian),
    },
    'ushort uint16': {
      bytes: 2,
      channelMax: 65535,
      read: (view, offset, isLittleEndian) => view.getUint16(offset, isLittleEndian),
    },
    'int int32': {
      bytes: 4,
      channelMax: 255,
      read: (view, offset, isLittleEndian) => view.getInt32(offset, isLittleEndian),
    },
    'uint uint32': {
      bytes: 4,
      channelMax: 255,
      read: (view, offset, isLittleEndian) => view.getUint32(offset, isLittleEndian),
    },
    'float float32': {
      bytes: 4,
      channelMax: 1,
      read: (view, offset, isLittleEndian) => view.getFloat32(offset, isLittleEndian),
    },
    'double float64': {
      bytes: 8,
      channelMax: 1,
      read: (view, offset, isLittleEndian) => view.getFloat64(offset, isLittleEndian),
    },
  }).flatMap(([names, type]) => names.split(' ').map((name) => [name, type] as const)),
);

/** One property of every item of an element. */
export interface Column {
  readonly type: ScalarType;
  /** The type of a list's length. */
  readonly countType?: ScalarType;
  values: Float64Array;
  /** For a list property, the offset of each item's values. */
  readonly starts: IndexList;
}

export interface PlyElement {
  readonly count: number;
  readonly columns: Map<string, Column>;
}

export interface PlyData {
  readonly elements: Map<string, PlyElement>;
  readonly textureName?: string;
}

const MAX_HEADER_BYTES = 1 << 16;
const LF = 10;
const CR = 13;

function readHeader(scanner: TextScanner): PlyData & { format: string } {
  const elements = new Map<string, PlyElement>();
  let format = '';
  let textureName: string | undefined;
  let columns: Map<string, Column> | undefined;
  scanner.skipSpace();
  if (scanner.readRestOfLine().toLowerCase() !== 'ply') scanner.throwExpected('"ply"', 0);
  for (;;) {
    if (!scanner.skipSpace()) scanner.throwExpected('"end_header"');
    const start = scanner.offset;
    const line = scanner.readRestOfLine();
    const [keyword, ...words] = line.split(/\s+/);
    const parseType = (name: string): ScalarType =>
      SCALAR_TYPES.get(name) ??
      scanner.throwError(`unknown type ${formatValue(name)}`, 'Use float, int or uchar.', start);
    if (keyword === 'end_header' && /^(ascii|binary_(little|big)_endian)$/.test(format))
      return { elements, format, textureName };
    if (keyword === 'format') format = words[0];
    else if (keyword === 'comment' || keyword === 'obj_info')
      textureName ??= /^comment\s+TextureFile\s+(.+)/i.exec(line)?.[1];
    else if (keyword === 'element' && /^\d+$/.test(words[1]) && !elements.has(words[0])) {
      columns = new Map();
      elements.set(words[0], { count: Number(words[1]), columns });
    } else if (
      keyword === 'property' &&
      columns &&
      words.length === (words[0] === 'list' ? 4 : 2) &&
      !columns.has(words[words.length - 1])
    ) {
      const [name, type, countType] = words.reverse();
      columns.set(name, {
        type: parseType(type),
        countType: countType ? parseType(countType) : undefined,
        values: new Float64Array(64),
        starts: new IndexList(0),
      });
    } else scanner.throwExpected('a format, an element or a property', start);
  }
}

/**
 * The byte offset of a binary body. `header` is the decoded text up to the end of the "end_header" line. Decoding changes
 * offsets but preserves line breaks, so they are counted.
 */
function findBodyOffset(bytes: Uint8Array, header: string): number {
  let offset = 0;
  for (let remaining = header.split(/[\r\n]/).length; remaining > 0 && offset < bytes.length; offset++)
    if (bytes[offset] === CR || bytes[offset] === LF) remaining--;
  // Unless the header uses CRLF, a line feed here is the first byte of the body.
  return /^\s*ply\r\n/i.test(header) && bytes[offset - 1] === CR && bytes[offset] === LF ? offset + 1 : offset;
}

/** Parses the header and the values of a binary or ASCII PLY file. */
export function parsePly(file: InputFile): PlyData {
  const { path, bytes } = file;
  const text = decodeText(bytes.subarray(0, MAX_HEADER_BYTES));
  if (bytes.length > MAX_HEADER_BYTES && /^\s*ply\b/i.test(text) && !text.includes('end_header'))
    throw new InputError(`the header does not end within ${formatBytes(MAX_HEADER_BYTES)}, which is the limit`, {
      at: { file: path },
      hint: 'Remove some of its comments, and check that it has the line "end_header".',
    });
  const headerScanner = new TextScanner(createSourceText(text, path));
  const header = readHeader(headerScanner);
  let name = '';
  let item = 0;
  let readValue: (type: ScalarType) => number;
  if (header.format === 'ascii') {
    const scanner = new TextScanner(readText(file, 'inputBytes'));
    readHeader(scanner);
    readValue = () => {
      scanner.skipSpace();
      return scanner.readNumber('a number');
    };
  } else {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const isLittleEndian = header.format === 'binary_little_endian';
    let offset = findBodyOffset(bytes, text.slice(0, headerScanner.offset));
    readValue = (type) => {
      offset += type.bytes;
      if (offset <= bytes.length) return type.read(view, offset - type.bytes, isLittleEndian);
      throw new InputError(
        `the file ends at ${name} ${formatCount(item + 1)} of ${formatCount(header.elements.get(name)?.count ?? 0)}`,
        {
          at: { file: path },
          hint: 'The file is truncated. Save or copy it again.',
        },
      );
    };
  }
  for (const [elementName, element] of header.elements) {
    const columns = [...element.columns.values()];
    const lengths = new Uint32Array(columns.length);
    name = elementName;
    for (item = 0; item < element.count && columns.length > 0; item++) {
      for (let i = 0; i < columns.length; i++) {
        const column = columns[i];
        for (let remaining = column.countType ? readValue(column.countType) : 1; remaining > 0; remaining--) {
          if (lengths[i] === column.values.length) column.values = growArray(column.values, 0);
          column.values[lengths[i]++] = readValue(column.type);
        }
        if (column.countType) column.starts.push(lengths[i]);
      }
    }
    for (const [i, column] of columns.entries()) column.values = column.values.subarray(0, lengths[i]);
  }
  return header;
}
