import { formatValue, InputError, type Place } from '../../base/errors.ts';
import { MemoryBudget } from '../../base/limits.ts';
import { FloatList, IndexList } from '../../math/arrays.ts';
import { LineScanner, SLASH } from './line-scanner.ts';

const F = 102;
const N = 110;
const T = 116;
const V = 118;

/** The index of a corner's UV or normal if its face specifies none. */
export const MISSING_INDEX = 0xffffffff;

/** The heap size that a statement leads to. An `o` or a `g` may become a separate mesh. */
const STATEMENT_BYTES: ReadonlyMap<string, number> = new Map(Object.entries({ o: 2400, g: 2400, usemtl: 400, t: 600 }));

const FREE_FORM_KEYWORDS = new Set(['curv', 'curv2', 'surf']);
const IGNORED_KEYWORDS = new Set(
  'vp p mg cstype deg bmat step parm trim hole scrv sp end con bevel c_interp d_interp lod shadow_obj trace_obj ctech stech maplib usemap'.split(
    ' ',
  ),
);

/** One of OpenSubdiv's tags: `t name integers/reals/words …`. */
export interface Tag {
  readonly name: string;
  readonly values: readonly string[];
  readonly integerCount: number;
}

/** The name of the object, group or material that starts at this face index and line index. */
export interface NamedRange {
  readonly name: string;
  readonly face: number;
  readonly line: number;
}

/** Parses the statements of an OBJ file into flat lists. */
export class ObjParser extends LineScanner {
  readonly positions = new FloatList();
  /** Empty, or sRGB for each vertex up to the last that has a colour, with -1 for none. */
  readonly colors = new FloatList();
  readonly uvs = new FloatList();
  readonly normals = new FloatList();
  readonly faceStarts = new IndexList(0);
  readonly cornerVertices = new IndexList();
  /** These two lists end at the last corner that has such an index. */
  readonly cornerUvs = new IndexList();
  readonly cornerNormals = new IndexList();
  readonly lineStarts = new IndexList(0);
  readonly lineVertices = new IndexList();
  readonly objects: NamedRange[] = [];
  readonly groups: NamedRange[] = [];
  readonly materials: NamedRange[] = [];
  readonly libraries: { readonly names: string; readonly location: Place }[] = [];
  readonly tags: Tag[] = [];
  /** Whether each `s` statement turned smoothing on. */
  readonly smoothing = new Set<boolean>();
  /** Per list, the largest index that referred past its end, because a file may list faces first. */
  private readonly forwardReferences = new Map<
    FloatList,
    { index: number; offset: number; size: number; itemName: string }
  >();
  private readonly memoryBudget = new MemoryBudget();

  parse(): this {
    for (let code = this.skipSpace(); this.offset < this.text.length; code = this.skipSpace()) {
      this.offset++;
      const second = this.peek();
      if (code === V && second <= 32) this.parseVertex();
      else if (code === F && second <= 32) this.parseFace();
      else if (code === V && (second === T || second === N)) this.parseAttribute(second);
      else if (code !== 35) {
        this.offset--;
        this.parseStatement();
      }
      this.skipLine();
    }
    for (const [list, { index, offset, size, itemName }] of this.forwardReferences) {
      if (index > list.length / size)
        this.throwError(
          `${itemName} ${index} does not exist`,
          `The file has ${list.length / size}, numbered from 1.`,
          offset,
        );
    }
    if (this.cornerVertices.length + this.lineVertices.length > 0) return this;
    throw new InputError('the file has no faces', {
      at: { file: this.source.getLocation(0).file },
      hint: 'The file may be truncated, or contain only points.',
    });
  }

  private parseVertex(): void {
    const { positions, colors } = this;
    positions.push(this.readNextNumber('a coordinate'));
    positions.push(this.readNextNumber('a coordinate'));
    positions.push(this.readNextNumber('a coordinate'));
    if (!this.hasMore()) return;
    const red = this.readNumber('a weight or a colour');
    if (!this.hasMore()) return;
    while (colors.length < positions.length - 3) colors.push(-1);
    colors.push(red);
    colors.push(this.readNumber('a colour'));
    colors.push(this.readNextNumber('a colour'));
  }

  private parseAttribute(letter: number): void {
    this.offset++;
    if (letter === N) for (let axis = 0; axis < 3; axis++) this.normals.push(this.parseNormalComponent());
    else {
      this.uvs.push(this.readNextNumber('a texture coordinate'));
      this.uvs.push(1 - (this.hasMore() ? this.readNumber('a texture coordinate') : 0));
    }
  }

  /** Exporters write NaN for the normal of a degenerate face. */
  private parseNormalComponent(): number {
    this.hasMore();
    const start = this.offset;
    const value = this.tryReadNumber();
    if (Math.abs(value) < 3e38 && this.isDelimiter(this.peek())) return value;
    this.offset = start;
    return /nan|#ind/i.test(this.readWord()) ? 0 : this.throwExpected('a number', start);
  }

  /** Parses an index into a list with `size` values per item. A negative index is relative to the end. */
  private parseIndex(list: FloatList, size: number, itemName: string): number {
    const start = this.offset;
    const index = this.tryReadNumber();
    if (index > 0 && size * index <= list.length && (index | 0) === index) return index - 1;
    if (!Number.isInteger(index)) this.throwExpected(`a ${itemName} index`, start);
    if (index > 0) {
      const reference = this.forwardReferences.getOrInsertComputed(list, () => ({
        index,
        offset: start,
        size,
        itemName,
      }));
      if (index > reference.index) Object.assign(reference, { index, offset: start });
      return index - 1;
    }
    if (index === 0 || -size * index > list.length)
      this.throwError(
        `${itemName} ${index} does not exist`,
        `${list.length / size} are defined so far, numbered from 1.`,
        start,
      );
    return list.length / size + index;
  }

  private parseFace(): void {
    const { cornerVertices, cornerUvs, cornerNormals } = this;
    const firstCorner = cornerVertices.length;
    const start = this.offset - 1;
    while (this.hasMore()) {
      const corner = cornerVertices.length;
      cornerVertices.push(this.parseIndex(this.positions, 3, 'vertex'));
      if (this.peek() === SLASH && this.skipSlash())
        this.setCorner(cornerUvs, corner, this.parseIndex(this.uvs, 2, 'texture coordinate'));
      if (this.peek() === SLASH && this.skipSlash())
        this.setCorner(cornerNormals, corner, this.parseIndex(this.normals, 3, 'normal'));
      if (!this.isDelimiter(this.peek())) this.throwExpected('a space');
    }
    const size = cornerVertices.length - firstCorner;
    if (size < 3 && this.skipSpace() === 0) this.throwExpected('a third corner');
    if (size < 3) this.throwError(`the face has ${size} corners`, 'A face needs three or more.', start);
    if (
      this.offset === this.text.length &&
      [cornerUvs, cornerNormals].some(({ length }) => length > firstCorner && length < firstCorner + size)
    )
      this.throwExpected('the rest of a corner');
    this.faceStarts.push(cornerVertices.length);
  }

  /** Skips a slash, and returns whether an index follows. */
  private skipSlash(): boolean {
    this.offset++;
    return this.peek() !== SLASH && !this.isDelimiter(this.peek());
  }

  private setCorner(list: IndexList, corner: number, index: number): void {
    while (list.length < corner) list.push(MISSING_INDEX);
    list.push(index);
  }

  private parseStatement(): void {
    const start = this.offset;
    const keyword = this.readWord();
    this.memoryBudget.add(STATEMENT_BYTES.get(keyword) ?? 0, () => this.source.getLocation(start));
    const createRange = (): NamedRange => ({
      name: this.readRestOfLine(),
      face: this.faceStarts.length - 1,
      line: this.lineStarts.length - 1,
    });
    if (keyword === 'o') this.objects.push(createRange());
    else if (keyword === 'g') this.groups.push(createRange());
    else if (keyword === 's') this.smoothing.add(!/^(off|0)\b/.test(this.readRestOfLine()));
    else if (keyword === 'usemtl') this.materials.push(createRange());
    else if (keyword === 'mtllib') {
      const names = this.readRestOfLine();
      if (!this.libraries.some((library) => library.names === names))
        this.libraries.push({ names, location: this.source.getLocation(start) });
    } else if (keyword === 'l') {
      for (; this.hasMore(); this.readWord()) this.lineVertices.push(this.parseIndex(this.positions, 3, 'vertex'));
      this.lineStarts.push(this.lineVertices.length);
    } else if (keyword === 't') {
      const [name, counts = '', ...values] = this.readRestOfLine().split(/\s+/);
      this.tags.push({ name, values, integerCount: Number.parseInt(counts, 10) });
    } else if (FREE_FORM_KEYWORDS.has(keyword))
      this.throwError('free-form curves and surfaces are not supported', 'Export the model as polygons.', start);
    else if (!IGNORED_KEYWORDS.has(keyword))
      this.throwError(
        `unknown statement ${formatValue(keyword)}`,
        'Check that the file is Wavefront OBJ in UTF-8. A comment starts with #.',
        start,
      );
  }
}
