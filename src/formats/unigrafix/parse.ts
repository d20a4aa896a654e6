import { formatValue, InputError, type Place } from '../../base/errors.ts';
import type { InputFile, ReadContext } from '../../base/files.ts';
import { checkLimit, LIMITS, MemoryBudget } from '../../base/limits.ts';
import { suggestName } from '../../base/suggest.ts';
import { readText, type SourceText, sliceSource } from '../../base/text.ts';
import { IncludeResolver } from '../../script/includes.ts';
import { preprocess } from '../../script/preprocess.ts';
import {
  type ColorDefinition,
  Definition,
  type ElementList,
  type Formula,
  HEAP_BYTES,
  type Instance,
  type Model,
  type Quantity,
  type Transform,
} from './model.ts';
import { CLOSE, DOLLAR, MINUS, OPEN, SEMICOLON, skipComment, UnigrafixScanner } from './scanner.ts';

const STATEMENT_KEYWORDS = ['v', 'f', 'w', 'c', 'c_rgb', 'def', 'end', 'i', 'a', 'l', 'include', 'vardef', 'cinclude'];
const UNSUPPORTED_KEYWORDS = ['mexecute', 'mdefine', 'mdef', 'move', 'mapply'];

/** The number of arguments of each transform. */
const TRANSFORM_SIZES: ReadonlyMap<string, number> = new Map([
  ...['tx', 'ty', 'tz', 'ta', 'sx', 'sy', 'sz', 'sa', 'rx', 'ry', 'rz'].map((name) => [`-${name}`, 1] as const),
  ...['mx', 'my', 'mz', 'ma'].map((name) => [`-${name}`, 0] as const),
  ...Object.entries({ '-tv': 4, '-sv': 4, '-rv': 4, '-mv': 3, '-M3': 9, '-M4': 16 }),
]);

/** The state shared by the parsers of all files of one model. */
interface ParserState {
  readonly model: Model;
  current: Definition;
  depth: number;
  /** The location of each open `(meval`. */
  readonly mevals: (() => Place)[];
}

class Parser extends UnigrafixScanner {
  private readonly state: ParserState;
  private instance: Instance | undefined;
  private readonly getLocation = (): Place => this.source.getLocation(this.nameStart);

  constructor(source: SourceText, state: ParserState) {
    super(source);
    this.state = state;
  }

  /** Parses statements up to the end, or up to an `include`, which it returns. */
  readUntilInclude(): { name: string; location: Place } | undefined {
    for (let code = this.skipToToken(); this.offset < this.text.length; code = this.skipToToken()) {
      if (code === SEMICOLON || (code === CLOSE && this.state.mevals.pop())) this.offset++;
      else if (code === OPEN) this.parseBumpStatement();
      else {
        this.scanName('a statement');
        const isLetter = this.offset === this.nameStart + 1;
        if (isLetter && code === 118) this.parseVertex();
        else if (isLetter && code === 102) this.parseFace();
        else if (this.getLastName() === 'include')
          return { location: this.createLocator(this.nameStart)(), name: this.readFileName() };
        else this.parseStatement(this.getLastName());
      }
    }
    return undefined;
  }

  private createLocator(offset: number): () => Place {
    const { source } = this;
    return () => source.getLocation(offset);
  }

  private chargeMemory(kind: keyof typeof HEAP_BYTES, count = 1): void {
    this.state.model.memoryBudget.add(HEAP_BYTES[kind] * count, this.getLocation);
  }

  private createFormula(source: SourceText, dialect: Formula['dialect']): Formula {
    this.chargeMemory('formula');
    this.chargeMemory('formulaCharacter', source.text.length);
    return { source, dialect, instance: this.instance };
  }

  private parseStatement(keyword: string): void {
    const { state } = this;
    const getLocation = this.createLocator(this.nameStart);
    if (keyword === 'cinclude') {
      state.model.scripts.push({ name: this.readFileName(), location: getLocation() });
      return;
    }
    if (keyword === 'w') this.parseWire();
    else if (keyword === 'c' || keyword === 'c_rgb') this.parseColorDefinition(keyword === 'c' ? 'hsv' : 'rgb');
    else if (keyword === 'def') this.openDefinition(getLocation);
    else if (keyword === 'end') this.closeDefinition();
    else if (keyword === 'i' || keyword === 'a') this.parseInstance(keyword === 'a', getLocation);
    else if (keyword === 'l') this.parseLight();
    else if (keyword === 'vardef') {
      const name = this.readName("the variable's name");
      const type = this.readDollarText();
      state.model.variables.push({ name, type, value: this.createFormula(this.readDollarText(), 'c'), getLocation });
    } else this.rejectStatement(keyword, STATEMENT_KEYWORDS);
    this.expect(SEMICOLON);
  }

  private rejectStatement(keyword: string, candidates: readonly string[]): never {
    if (!/^[ -~]+$/.test(keyword)) this.throwExpected('a statement', this.nameStart);
    if (UNSUPPORTED_KEYWORDS.includes(keyword)) {
      const reason =
        keyword === 'mexecute'
          ? 'would run a program, which a data file may never do'
          : 'is not supported, because its syntax is lost';
      this.throwError(`${keyword} ${reason}`, 'Write the motion as $expressions$ in an instance.', this.nameStart);
    }
    return this.throwError(
      `unknown statement ${formatValue(keyword)}`,
      suggestName(keyword, candidates),
      this.nameStart,
    );
  }

  private parseBumpStatement(): void {
    const getLocation = this.createLocator(this.offset++);
    const keyword = this.readName('meval or vardef');
    if (keyword === 'meval') {
      this.state.mevals.push(getLocation);
      return;
    }
    if (keyword !== 'vardef') this.rejectStatement(keyword, ['meval', 'vardef']);
    const name = this.readName("the variable's name");
    const words = this.readWordsToClose();
    if (words.length === 0) this.throwExpected('an expression', this.offset - 1);
    const createFormulaFromRange = (start: number, end: number): Formula => {
      const inset = this.text[start] === '$' ? 1 : 0;
      return this.createFormula(sliceSource(this.source, start + inset, end - inset), 'real');
    };
    const [last, minText, maxText] = words.slice(-3).map(({ start, end }) => this.text.slice(start, end));
    const isBounded =
      words.length >= 3 &&
      /[\p{L}\d_.)$]$/u.test(last) &&
      [minText, maxText].every((word) => /^[-+]?[\w.($].*(?<![-+*/])$/s.test(word));
    const [min, max] = isBounded ? words.splice(-2).map(({ start, end }) => createFormulaFromRange(start, end)) : [];
    const value = createFormulaFromRange(words[0].start, words[words.length - 1].end);
    this.state.model.variables.push({ name, value, bounds: isBounded ? [min, max] : undefined, getLocation });
  }

  private parseQuantity(expectation: string): Quantity {
    if (this.skipToToken() !== DOLLAR) return this.readNumber(expectation);
    const formula = this.createFormula(this.readDollarText(), this.state.mevals.length > 0 ? 'real' : 'c');
    this.state.model.formulas.push(formula);
    return formula;
  }

  private parseQuantities(minCount: number, maxCount: number, expectation: string): Quantity[] {
    const values: Quantity[] = [];
    while (values.length < minCount || (values.length < maxCount && this.isAtQuantity()))
      values.push(this.parseQuantity(expectation));
    return values;
  }

  /** Reads a name and resolves it in the enclosing definitions, innermost first. */
  private parseReference<T>(getTable: (definition: Definition) => Map<string, T>, expectation: string): T {
    const name = this.readName(`a ${expectation}`);
    const candidates: string[] = [];
    for (let scope: Definition | undefined = this.state.current; scope; scope = scope.parent) {
      const entry = getTable(scope).get(name);
      if (entry) return entry;
    }
    for (let scope: Definition | undefined = this.state.current; scope; scope = scope.parent)
      candidates.push(...[...getTable(scope).keys()].slice(0, 9999));
    const hint = STATEMENT_KEYWORDS.includes(name)
      ? 'Is a ";" missing before it?'
      : (suggestName(name, candidates) ?? 'Define it before it is used.');
    return this.throwError(`unknown ${expectation} ${formatValue(name)}`, hint, this.nameStart);
  }

  private parseColorReference(): ColorDefinition {
    return this.parseReference((scope) => scope.colors, 'colour');
  }

  /** The palette index of the colour that may end a statement, or -1. */
  private parseTrailingColor(): number {
    if (this.isDelimiter(this.skipToToken())) return -1;
    const { palette } = this.state.current;
    return palette.getOrInsertComputed(this.parseColorReference(), () => palette.size);
  }

  private parseVertex(): void {
    const { positions, vertexNames, computedVertices, vertexColors } = this.state.current;
    const vertex = positions.length / 3;
    this.scanName("the vertex's name");
    vertexNames.set(this.text, this.nameStart, this.offset, this.nameHash, vertex);
    const x = this.parseQuantity('a coordinate');
    const y = this.parseQuantity('a coordinate');
    const z = this.parseQuantity('a coordinate');
    const w = this.isAtQuantity() ? this.parseQuantity('a weight') : 1;
    if (w === 0)
      this.throwError('the fourth coordinate is 0, which puts the vertex at infinity', 'Omit it.', this.offset - 1);
    const isConstant = typeof x === 'number' && typeof y === 'number' && typeof z === 'number' && typeof w === 'number';
    if (!isConstant) computedVertices.set(vertex, [x, y, z, w]);
    positions.push(isConstant ? x / w : 0);
    positions.push(isConstant ? y / w : 0);
    positions.push(isConstant ? z / w : 0);
    const color = this.parseTrailingColor();
    if (color >= 0) {
      this.chargeMemory('vertexColor');
      vertexColors.set(vertex, color);
    }
    this.expect(SEMICOLON);
  }

  private parseVertexList({ vertices }: ElementList, minCount: number): void {
    const { vertexNames } = this.state.current;
    this.expect(OPEN);
    const firstVertex = vertices.length;
    const start = this.offset - 1;
    while (!this.accept(CLOSE)) {
      this.scanName('a vertex or ")"');
      const vertex = vertexNames.get(this.text, this.nameStart, this.offset, this.nameHash);
      if (vertex < 0) {
        const hint =
          suggestName(this.getLastName(), vertexNames.listNames()) ?? 'Define it first, in the same definition.';
        this.throwError(`unknown vertex ${formatValue(this.getLastName())}`, hint, this.nameStart);
      }
      vertices.push(vertex);
    }
    if (vertices.length - firstVertex < minCount)
      this.throwError(`the list has ${vertices.length - firstVertex} vertices`, `List ${minCount} or more.`, start);
  }

  private parseOptionalName(): string {
    return this.skipToToken() === OPEN ? '' : this.readName('a name or "("');
  }

  private parseFace(): void {
    const { faces, holeStarts, faceNames } = this.state.current;
    const name = this.parseOptionalName();
    if (name !== '') {
      this.chargeMemory('faceName');
      while (faceNames.length < faces.colors.length) faceNames.push('');
      faceNames.push(name);
    }
    this.parseVertexList(faces, 3);
    while (this.skipToToken() === OPEN) {
      holeStarts.push(faces.vertices.length);
      this.parseVertexList(faces, 3);
    }
    faces.starts.push(faces.vertices.length);
    faces.colors.push(this.parseTrailingColor() + 1);
    this.expect(SEMICOLON);
  }

  private parseWire(): void {
    const { wires } = this.state.current;
    this.parseOptionalName();
    do {
      this.parseVertexList(wires, 2);
      wires.starts.push(wires.vertices.length);
    } while (this.skipToToken() === OPEN);
    const color = this.parseTrailingColor() + 1;
    while (wires.colors.length < wires.starts.length - 1) wires.colors.push(color);
  }

  private parseColorDefinition(space: ColorDefinition['space']): void {
    this.chargeMemory('color');
    const name = this.readName("the colour's name");
    this.state.current.colors.set(name, {
      name,
      space,
      values: this.parseQuantities(space === 'hsv' ? 1 : 3, 4, 'a number'),
    });
  }

  private parseLight(): void {
    this.chargeMemory('definition');
    const name = this.isAtQuantity() ? '' : this.readName("the light's name");
    const values = [
      this.parseQuantity('an intensity'),
      ...(this.isAtQuantity() ? this.parseQuantities(3, 3, 'a direction') : []),
    ];
    this.state.current.lights.push({ name, values });
  }

  private openDefinition(getLocation: () => Place): void {
    const { state } = this;
    this.chargeMemory('definition');
    const definition = new Definition(this.readName("the definition's name"), state.current, getLocation);
    if (++state.depth > LIMITS.nesting)
      checkLimit('nesting', state.depth, 'definitions are nested # deep', {
        at: getLocation(),
        hint: 'Is an "end;" missing?',
      });
    state.current.definitions.set(definition.name, definition);
    state.current = definition;
  }

  private closeDefinition(): void {
    const { state } = this;
    const { current } = state;
    state.current = current.parent ?? this.throwError('"end" has no matching "def"', 'Remove it.', this.nameStart);
    state.depth--;
    current.isOpen = false;
    state.model.definitions.push(current);
  }

  private parseInstance(isArray: boolean, getLocation: () => Place): void {
    this.chargeMemory('instance');
    const name = this.parseOptionalName();
    this.expect(OPEN);
    const definition = this.parseReference((scope) => scope.definitions, 'definition');
    if (definition.isOpen) {
      this.throwError(
        `the definition ${formatValue(definition.name)} instances itself`,
        'Put the instance after its "end;".',
        this.nameStart,
      );
    }
    const color =
      this.skipToToken() === MINUS || this.isDelimiter(this.peek()) ? undefined : this.parseColorReference();
    const instance: Instance = { name, definition, color, transforms: [], getLocation };
    this.instance = instance;
    instance.transforms = this.parseTransforms();
    this.expect(CLOSE);
    if (isArray)
      instance.repeat = { count: this.parseQuantity('the element count'), transforms: this.parseTransforms() };
    this.instance = undefined;
    this.state.current.instances.push(instance);
  }

  private parseTransforms(): Transform[] {
    const transforms: Transform[] = [];
    while (this.skipToToken() === MINUS) {
      this.chargeMemory('transform');
      const name = this.readName('a transform');
      const getLocation = this.createLocator(this.nameStart);
      const size =
        TRANSFORM_SIZES.get(name) ??
        this.throwError(
          `unknown transform ${formatValue(name)}`,
          suggestName(name, TRANSFORM_SIZES.keys()),
          this.nameStart,
        );
      const values = this.parseQuantities(size, size, `a number for ${name}`);
      transforms.push({
        action: name[1] as Transform['action'],
        form: name[2] as Transform['form'],
        values,
        getLocation,
      });
    }
    return transforms;
  }
}

/** Reads a UniGrafix file and those that it includes. */
export async function parseModel(file: InputFile, { files }: ReadContext): Promise<Model> {
  const root = new Definition('', undefined, () => ({ file: file.path }));
  const state: ParserState = {
    model: { memoryBudget: new MemoryBudget(), definitions: [], formulas: [], variables: [], scripts: [] },
    current: root,
    depth: 0,
    mevals: [],
  };
  const includes = new IncludeResolver(files, file.path, 'inputBytes');
  async function read(source: SourceText): Promise<void> {
    const parser = new Parser(await preprocess(source, { includes, skipComment }), state);
    for (let include = parser.readUntilInclude(); include; include = parser.readUntilInclude())
      await includes.include(include.name, include.location, read);
  }
  await read(readText(file, 'inputBytes'));
  const { current, mevals, model } = state;
  const truncationHint = 'If the file is truncated, save it again.';
  if (mevals.length > 0)
    throw new InputError('unterminated (meval', { at: mevals[0](), hint: `Add ")". ${truncationHint}` });
  if (current !== root)
    throw new InputError(`the definition ${formatValue(current.name)} has no "end"`, {
      at: current.getLocation(),
      hint: `Add "end;". ${truncationHint}`,
    });
  model.definitions.push(root);
  return model;
}
