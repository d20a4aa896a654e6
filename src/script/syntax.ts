/** `c` has C's types and casts. In `real` every number is a double, `%` is `fmod`, and `^` is exponentiation. */
export type Dialect = 'c' | 'real';

export type NumberType = 'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'float' | 'double';

/** `offset` is the source offset at which errors in the node are reported. */
export type Expression = { readonly offset: number } & (
  | { readonly kind: 'number'; readonly value: number; readonly type: NumberType }
  | { readonly kind: 'string'; readonly value: string }
  | { readonly kind: 'name'; readonly parseName: string }
  | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | {
      readonly kind: 'conditional';
      readonly test: Expression;
      readonly consequent: Expression;
      readonly alternate: Expression;
    }
  | { readonly kind: 'cast'; readonly type: NumberType | 'void'; readonly operand: Expression }
  | { readonly kind: 'call'; readonly parseName: string; readonly args: readonly Expression[] }
  | { readonly kind: 'index'; readonly array: Expression; readonly index: Expression }
  | Assignment
);

export interface Assignment {
  readonly kind: 'assign';
  /** '' for `=`, `+` for `+=` and `++`, and so on. */
  readonly operator: string;
  readonly target: Expression;
  readonly value: Expression;
  /** Whether the result is the old value, as with `i++`. */
  readonly parsePostfix: boolean;
}

export type Initializer = Expression | readonly Initializer[];

export interface Declaration {
  readonly offset: number;
  readonly name: string;
  readonly type: NumberType;
  /** Array dimensions. The first is undefined in `a[]`. */
  readonly dimensions: readonly (Expression | undefined)[];
  readonly initializer?: Initializer;
  readonly isStatic: boolean;
}

export type Statement = { readonly offset: number } & (
  | { readonly kind: 'expression'; readonly expression: Expression }
  | { readonly kind: 'declare'; readonly parseDeclarations: readonly Declaration[] }
  | { readonly kind: 'block'; readonly body: readonly Statement[] }
  | { readonly kind: 'if'; readonly test: Expression; readonly consequent: Statement; readonly alternate?: Statement }
  | {
      readonly kind: 'for';
      readonly init?: Statement;
      readonly test?: Expression;
      readonly update?: Expression;
      readonly body: Statement;
    }
  | { readonly kind: 'do'; readonly test: Expression; readonly body: Statement }
  | { readonly kind: 'switch'; readonly value: Expression; readonly parseCases: readonly SwitchCase[] }
  | { readonly kind: 'return'; readonly value?: Expression }
  | { readonly kind: 'break' | 'continue' }
);

export interface SwitchCase {
  /** Undefined for `default`. */
  readonly label?: Expression;
  readonly body: Statement[];
}

export interface FunctionDefinition {
  readonly offset: number;
  readonly name: string;
  readonly type: NumberType | 'void';
  readonly params: readonly Declaration[];
  readonly body: Statement;
}

/** The top-level declarations of one C file. */
export interface TranslationUnit {
  readonly globals: readonly Declaration[];
  readonly functions: readonly FunctionDefinition[];
}
