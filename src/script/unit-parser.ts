import type { SourceText } from '../base/text.ts';
import { ExpressionParser, type TypeSpecifier } from './expression-parser.ts';
import type {
  Declaration,
  Dialect,
  Expression,
  FunctionDefinition,
  Initializer,
  Statement,
  SwitchCase,
  TranslationUnit,
} from './syntax.ts';

/** Parses C statements, declarations and function definitions. */
class UnitParser extends ExpressionParser {
  parseUnit(): TranslationUnit {
    const globals: Declaration[] = [];
    const functions: FunctionDefinition[] = [];
    while (this.peek().type !== 'end') {
      if (this.accept(';')) continue;
      const specifier = this.parseTypeSpecifier();
      if (this.peek(1).text !== '(') {
        globals.push(...this.parseDeclarations(specifier));
        continue;
      }
      const { text: name, offset } = this.parseName();
      const params = this.parseParameters();
      if (this.accept(';')) continue;
      if (this.peek().text !== '{') this.throwExpected('"{"');
      functions.push({ offset, name, type: specifier.type, params, body: this.parseStatement() });
    }
    return { globals, functions };
  }

  /** Parses the entire source as a statement list. */
  parseStatements(): Statement {
    const body: Statement[] = [];
    while (this.peek().type !== 'end') body.push(this.parseStatement());
    return { kind: 'block', offset: 0, body };
  }

  private parseParameters(): Declaration[] {
    this.expect('(');
    if (this.peek().text === 'void' && this.peek(1).text === ')') this.consume();
    return this.parseList(')', () => this.parseDeclarator(this.parseTypeSpecifier(), true));
  }

  private parseDeclarator({ type, isStatic }: TypeSpecifier, isNameOptional = false): Declaration {
    if (this.peek().text === '*') this.throwUnsupported('pointers');
    if (type === 'void') this.throwExpected('a function');
    const { text: name, offset } =
      isNameOptional && this.peek().type !== 'name' ? { ...this.peek(), text: '' } : this.parseName();
    const dimensions: (Expression | undefined)[] = [];
    while (this.accept('[')) {
      dimensions.push(dimensions.length === 0 && this.peek().text === ']' ? undefined : this.parseAssignment());
      this.expect(']');
    }
    return {
      offset,
      name,
      type,
      dimensions,
      isStatic,
      initializer: this.accept('=') ? this.parseInitializer() : undefined,
    };
  }

  private parseInitializer(): Initializer {
    return this.accept('{')
      ? this.parseNested(() => this.parseList('}', () => this.parseInitializer()))
      : this.parseAssignment();
  }

  private parseDeclarations(specifier: TypeSpecifier): Declaration[] {
    return this.parseList(';', () => this.parseDeclarator(specifier));
  }

  private parseParenthesized(): Expression {
    this.expect('(');
    const expression = this.parseExpression();
    this.expect(')');
    return expression;
  }

  /** Parses an optional expression followed by `closingToken`. */
  private parseOptionalExpression(closingToken: string): Expression | undefined {
    const expression = this.peek().text === closingToken ? undefined : this.parseExpression();
    this.expect(closingToken);
    return expression;
  }

  private parseSimpleStatement(): Statement {
    const { offset } = this.peek();
    if (this.isAtType())
      return { kind: 'declare', offset, parseDeclarations: this.parseDeclarations(this.parseTypeSpecifier()) };
    const expression = this.parseOptionalExpression(';');
    return expression ? { kind: 'expression', offset, expression } : { kind: 'block', offset, body: [] };
  }

  private parseCases(): SwitchCase[] {
    const cases: SwitchCase[] = [];
    this.expect('{');
    while (!this.accept('}')) {
      const isDefault = this.accept('default');
      if (isDefault || this.accept('case')) {
        cases.push({ label: isDefault ? undefined : this.parseAssignment(), body: [] });
        this.expect(':');
      } else (cases.at(-1) ?? this.throwExpected('"case"')).body.push(this.parseStatement());
    }
    return cases;
  }

  private parseStatement(): Statement {
    return this.parseNested((): Statement => {
      const { text, offset } = this.peek();
      if (this.accept('{')) {
        const body: Statement[] = [];
        while (!this.accept('}'))
          body.push(this.peek().type === 'end' ? this.throwExpected('"}"') : this.parseStatement());
        return { kind: 'block', offset, body };
      }
      if (this.accept('if')) {
        return {
          kind: 'if',
          offset,
          test: this.parseParenthesized(),
          consequent: this.parseStatement(),
          alternate: this.accept('else') ? this.parseStatement() : undefined,
        };
      }
      if (this.accept('while'))
        return { kind: 'for', offset, test: this.parseParenthesized(), body: this.parseStatement() };
      if (this.accept('for')) {
        this.expect('(');
        const init = this.parseSimpleStatement();
        return {
          kind: 'for',
          offset,
          init,
          test: this.parseOptionalExpression(';'),
          update: this.parseOptionalExpression(')'),
          body: this.parseStatement(),
        };
      }
      if (this.accept('do')) {
        const body = this.parseStatement();
        this.expect('while');
        const test = this.parseParenthesized();
        this.expect(';');
        return { kind: 'do', offset, test, body };
      }
      if (this.accept('switch'))
        return { kind: 'switch', offset, value: this.parseParenthesized(), parseCases: this.parseCases() };
      if (this.accept('return')) return { kind: 'return', offset, value: this.parseOptionalExpression(';') };
      if (text !== 'break' && text !== 'continue') return this.parseSimpleStatement();
      this.consume();
      this.expect(';');
      return { kind: text, offset };
    });
  }
}

export function parseUnit(source: SourceText, dialect: Dialect): TranslationUnit {
  return new UnitParser(source, dialect).parseUnit();
}

export function parseStatements(source: SourceText, dialect: Dialect): Statement {
  return new UnitParser(source, dialect).parseStatements();
}
