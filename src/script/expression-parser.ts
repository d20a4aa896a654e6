import { formatValue, InputError } from '../base/errors.ts';
import { checkLimit, LIMITS } from '../base/limits.ts';
import type { SourceText } from '../base/text.ts';
import type { Dialect, Expression, NumberType } from './syntax.ts';
import { type Token, tokenize } from './tokens.ts';

/** Binary operators from lowest to highest precedence. */
const BINARY_LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];
const PRECEDENCE = new Map(
  BINARY_LEVELS.flatMap((level, i) => level.split(' ').map((operator) => [operator, i] as const)),
);
const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;
const TYPE_KEYWORDS = new Set(
  'void char short int long float double signed unsigned const static extern register volatile inline bool'.split(' '),
);
const UNSUPPORTED_TOKENS = new Set([
  'struct',
  'typedef',
  'union',
  'enum',
  'sizeof',
  'goto',
  'malloc',
  'calloc',
  'free',
  '->',
  '.',
]);
const MAX_OPERATOR_CHAIN = 4 * LIMITS.nesting;

export interface TypeSpecifier {
  readonly type: NumberType | 'void';
  readonly isStatic: boolean;
}

/** Recursive descent parser for C expressions, with precedence climbing for binary operators. */
export class ExpressionParser {
  protected readonly source: SourceText;
  private readonly dialect: Dialect;
  private readonly tokens: readonly Token[];
  private tokenIndex = 0;
  private depth = 0;
  private chainLength = 0;

  constructor(source: SourceText, dialect: Dialect) {
    this.source = source;
    this.dialect = dialect;
    this.tokens = tokenize(source);
  }

  /** Parses the entire source as one expression, with an optional trailing `;`. */
  parseFullExpression(): Expression {
    const expression = this.parseExpression();
    this.accept(';');
    if (this.peek().type !== 'end') this.throwExpected('an operator or the end of the expression');
    return expression;
  }

  /** Parses the entire source as a type name. */
  parseFullType(): NumberType {
    const { type } = this.parseTypeSpecifier();
    return type === 'void' || this.peek().type !== 'end' ? this.throwExpected('a type such as int or float') : type;
  }

  protected peek(lookahead = 0): Token {
    return this.tokens[Math.min(this.tokenIndex + lookahead, this.tokens.length - 1)];
  }

  protected consume(): Token {
    const token = this.peek();
    this.tokenIndex++;
    return token;
  }

  protected accept(text: string): boolean {
    if (this.peek().text !== text) return false;
    this.tokenIndex++;
    return true;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) this.throwExpected(formatValue(text));
  }

  protected throwExpected(expectation: string): never {
    const { type, text, offset } = this.peek();
    if (UNSUPPORTED_TOKENS.has(text)) this.throwUnsupported(formatValue(text));
    throw new InputError(
      `expected ${expectation}, but ${type === 'end' ? 'reached the end of the text' : `found ${formatValue(text)}`}`,
      {
        at: this.source.getLocation(offset),
        hint: 'Check for a missing operator, bracket or semicolon before this position.',
      },
    );
  }

  protected throwUnsupported(feature: string): never {
    throw new InputError(`scripts cannot use ${feature}`, {
      at: this.source.getLocation(this.peek().offset),
      hint: 'Scripts have numbers, fixed-size arrays and functions. For anything else, write a module, load it with `cinclude model.ts`, and pass --allow-scripts.',
    });
  }

  protected parseName(): Token {
    return this.peek().type === 'name' && !UNSUPPORTED_TOKENS.has(this.peek().text)
      ? this.consume()
      : this.throwExpected('a name');
  }

  /** Runs `parse` one nesting level deeper, and enforces the nesting limit. */
  protected parseNested<T>(parse: () => T): T {
    if (++this.depth > LIMITS.nesting) {
      checkLimit('nesting', this.depth, 'the code is nested # deep', {
        at: this.source.getLocation(this.peek().offset),
        hint: 'Split it with variables or functions.',
      });
    }
    const chainLength = this.chainLength;
    const result = parse();
    this.chainLength = chainLength;
    this.depth--;
    return result;
  }

  protected isAtType(lookahead = 0): boolean {
    return TYPE_KEYWORDS.has(this.peek(lookahead).text);
  }

  /** `long` is 32 bits wide, as on the ILP32 systems that UniGrafix scripts target. */
  protected parseTypeSpecifier(): TypeSpecifier {
    if (!this.isAtType()) this.throwExpected('a type such as int or float');
    const keywords = new Set<string>();
    while (this.isAtType()) keywords.add(this.consume().text);
    if (this.peek().text === '*') this.throwUnsupported('pointers');
    const integerType = (['char', 'short'] as const).find((keyword) => keywords.has(keyword)) ?? 'int';
    const nonIntegerType = (['void', 'float', 'double'] as const).find((keyword) => keywords.has(keyword));
    return {
      type: nonIntegerType ?? (keywords.has('unsigned') ? `u${integerType}` : integerType),
      isStatic: keywords.has('static'),
    };
  }

  protected parseExpression(): Expression {
    let left = this.parseAssignment();
    while (this.peek().text === ',')
      left = { kind: 'binary', operator: ',', offset: this.consumeOperator(), left, right: this.parseAssignment() };
    return left;
  }

  protected parseAssignment(): Expression {
    return this.parseNested((): Expression => {
      const left = this.parseBinary(0);
      const { text, offset } = this.peek();
      if (this.accept('?')) {
        const consequent = this.parseExpression();
        this.expect(':');
        return { kind: 'conditional', offset, test: left, consequent, alternate: this.parseAssignment() };
      }
      if (!ASSIGNMENT.test(text)) return left;
      this.consume();
      return {
        kind: 'assign',
        offset,
        operator: text.slice(0, -1),
        target: left,
        value: this.parseAssignment(),
        parsePostfix: false,
      };
    });
  }

  /** Consumes an operator that increases the tree height by one, and returns its offset. */
  private consumeOperator(): number {
    const { offset } = this.consume();
    if (++this.chainLength <= MAX_OPERATOR_CHAIN) return offset;
    throw new InputError(`the expression chains more than ${MAX_OPERATOR_CHAIN} operators`, {
      at: this.source.getLocation(offset),
      hint: 'Split it with variables or functions.',
    });
  }

  private parseBinary(minPrecedence: number): Expression {
    let left = this.parseUnary();
    for (;;) {
      const operator = this.peek().text;
      const level = PRECEDENCE.get(operator);
      if (level === undefined || level < minPrecedence) return left;
      left = { kind: 'binary', operator, offset: this.consumeOperator(), left, right: this.parseBinary(level + 1) };
    }
  }

  private parseUnary(): Expression {
    const { text, offset } = this.peek();
    const parseOperand = (): Expression => this.parseNested(() => this.parseUnary());
    if ((text === '*' || text === '&') && this.dialect === 'c' && this.peek(1).type === 'name')
      this.throwUnsupported('pointers');
    if (['-', '+', '!', '~'].some((operator) => this.accept(operator)))
      return { kind: 'unary', offset, operator: text, operand: parseOperand() };
    if (this.accept('++') || this.accept('--')) return createIncrement(text, parseOperand(), offset, false);
    if (text === '(' && this.isAtType(1)) {
      this.consume();
      const { type } = this.parseTypeSpecifier();
      this.expect(')');
      return { kind: 'cast', offset, type, operand: parseOperand() };
    }
    const left = this.parsePostfix();
    if (this.dialect !== 'real' || this.peek().text !== '^') return left;
    return { kind: 'call', offset: this.consume().offset, parseName: 'pow', args: [left, parseOperand()] };
  }

  private parsePostfix(): Expression {
    let expression = this.parsePrimary();
    for (;;) {
      const { text } = this.peek();
      if (text === '++' || text === '--') expression = createIncrement(text, expression, this.consumeOperator(), true);
      else if (text === '[') {
        expression = {
          kind: 'index',
          offset: this.consumeOperator(),
          array: expression,
          index: this.parseExpression(),
        };
        this.expect(']');
      } else return expression;
    }
  }

  private parsePrimary(): Expression {
    const { type, text, offset } = this.peek();
    if (type === 'number') return parseNumber(this.consume(), this.dialect);
    if (type === 'string') return { kind: 'string', offset, value: this.consume().text.slice(1, -1) };
    if (this.accept('(')) {
      const inner = this.parseExpression();
      this.expect(')');
      return inner;
    }
    if (type !== 'name') this.throwExpected('a number, a name or "("');
    this.parseName();
    if (!this.accept('(')) return { kind: 'name', offset, parseName: text };
    return { kind: 'call', offset, parseName: text, args: this.parseList(')', () => this.parseAssignment()) };
  }

  /** Parses comma-separated items, up to and including `closingToken`. */
  protected parseList<T>(closingToken: string, parseItem: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closingToken)) {
      items.push(parseItem());
      if (this.peek().text !== closingToken && !this.accept(','))
        this.throwExpected(`"," or ${formatValue(closingToken)}`);
    }
    return items;
  }
}

function createIncrement(operator: string, target: Expression, offset: number, isPostfix: boolean): Expression {
  return {
    kind: 'assign',
    offset,
    operator: operator[0],
    target,
    value: { kind: 'number', offset, value: 1, type: 'int' },
    parsePostfix: isPostfix,
  };
}

function parseNumber({ text, offset }: Token, dialect: Dialect): Expression {
  if (text[0] === "'") return { kind: 'number', offset, value: text.charCodeAt(text.length - 2), type: 'int' };
  const isHexadecimal = /^0x/i.test(text);
  const digits = text.replace(isHexadecimal ? /[ul]+$/i : /[ful]+$/i, '');
  const suffix = text.slice(digits.length).toLowerCase();
  const value = dialect === 'c' && /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
  let type: NumberType = value < 2 ** 31 && !suffix.includes('u') ? 'int' : 'uint';
  if (suffix.includes('f')) type = 'float';
  else if (dialect === 'real' || value >= 2 ** 32 || (!isHexadecimal && /[.e]/i.test(digits))) type = 'double';
  return { kind: 'number', offset, value: type === 'float' ? Math.fround(value) : value, type };
}
