import { formatValue, InputError } from '../base/errors.ts';
import { suggestName } from '../base/suggest.ts';
import type { SourceText } from '../base/text.ts';
import { BUILTINS } from './builtins.ts';
import type { Binding, Effects, FunctionBinding, Linker, Scope, VariableBinding } from './scope.ts';
import type { Assignment, Dialect, Expression, NumberType } from './syntax.ts';

// Code is generated from the syntax tree alone. No user text reaches it: names become slots and numbers are
// reformatted.

/** A numeric JavaScript expression that is safe next to any operator, and its C type. */
export interface TypedCode {
  readonly code: string;
  readonly type: NumberType;
}

/** A variable with a prefix of its indices applied. */
interface VariableAccess {
  readonly variable: VariableBinding;
  /** The dimensions that remain to be indexed. */
  readonly dimensions: readonly number[];
  /** JavaScript for the index into the flat array. */
  readonly indexCode?: string;
}

const CONVERSION_TEMPLATES: Record<NumberType, string> = {
  char: '(#<<24>>24)',
  uchar: '(#&255)',
  short: '(#<<16>>16)',
  ushort: '(#&65535)',
  int: '(#|0)',
  uint: '(#>>>0)',
  float: 'Math.fround(#)',
  double: '#',
};
const TYPES_BY_RANK: readonly NumberType[] = ['int', 'uint', 'float', 'double'];
const COMPARISONS = new Set(['<', '>', '<=', '>=', '==', '!=']);

function emitConversion(type: NumberType, code: string): string {
  return CONVERSION_TEMPLATES[type].replace('#', () => code);
}

export function convertToType(value: TypedCode, type: NumberType): string {
  return value.type === type ? value.code : emitConversion(type, value.code);
}

/** C's usual arithmetic conversions. */
function getCommonType(...values: readonly TypedCode[]): NumberType {
  return TYPES_BY_RANK[Math.max(0, ...values.map(({ type }) => TYPES_BY_RANK.indexOf(type)))];
}

function isIntegerType(type: NumberType): boolean {
  return type !== 'float' && type !== 'double';
}

export function getElementCount(dimensions: readonly number[]): number {
  return dimensions.reduce((total, size) => total * size, 1);
}

function emitLiteral(value: number): string {
  return value < 0 ? `(${value})` : String(value);
}

export class ExpressionEmitter {
  scope: Scope;
  protected readonly linker: Linker;
  protected readonly effects: Effects;
  private readonly source: SourceText;
  private readonly dialect: Dialect;

  constructor(linker: Linker, source: SourceText, dialect: Dialect, scope: Scope, effects: Effects) {
    this.linker = linker;
    this.source = source;
    this.dialect = dialect;
    this.scope = scope;
    this.effects = effects;
  }

  emit(node: Expression): TypedCode {
    const { code, type } = this.emitTyped(node);
    return { code, type: this.dialect === 'real' ? 'double' : type };
  }

  /** Emits a JavaScript boolean: whether `node` is nonzero. */
  emitCondition(node: Expression): string {
    return `${this.emit(node).code}!==0`;
  }

  throwError(offset: number, problem: string, hint: string | undefined): never {
    throw new InputError(problem, { at: this.source.getLocation(offset), hint });
  }

  protected addFault(offset: number, problem: string, hint: string): number {
    return this.linker.addFault({ problem, hint, getLocation: () => this.source.getLocation(offset) });
  }

  private emitTyped(node: Expression): TypedCode {
    switch (node.kind) {
      case 'number':
        return { code: emitLiteral(node.value), type: node.type };
      case 'string':
        return this.throwError(node.offset, 'a string cannot be used as a number', 'Remove it.');
      case 'name':
      case 'index':
        return this.emitLoad(node);
      case 'unary':
        return this.emitUnary(node.operator, this.emit(node.operand), node.offset);
      case 'binary':
        return this.emitBinary(node.operator, this.emit(node.left), this.emit(node.right), node.offset);
      case 'conditional': {
        const test = this.emitCondition(node.test);
        const consequent = this.emit(node.consequent);
        const alternate = this.emit(node.alternate);
        const type = getCommonType(consequent, alternate);
        return { code: `(${test}?${convertToType(consequent, type)}:${convertToType(alternate, type)})`, type };
      }
      case 'cast': {
        const type = node.type === 'void' ? 'double' : node.type;
        return { code: convertToType(this.emit(node.operand), type), type };
      }
      case 'call':
        return this.emitCall(node.parseName, node.args, node.offset);
      case 'assign':
        return this.emitAssignment(node, node.offset);
    }
  }

  private resolveName(name: string, offset: number): Binding {
    const getCandidateNames = (): string[] => [...this.scope.getNames(), ...BUILTINS.keys()];
    const binding = this.scope.lookUp(name);
    if (!binding && BUILTINS.has(name))
      this.throwError(offset, `${formatValue(name)} is a function`, `Call it, as in ${name}(x).`);
    return (
      binding ??
      this.throwError(
        offset,
        `${formatValue(name)} is not defined`,
        suggestName(name, getCandidateNames()) ?? 'Define the name, or check its spelling.',
      )
    );
  }

  private resolveAccess(node: Expression): VariableAccess {
    if (node.kind === 'name') {
      const variable = this.resolveName(node.parseName, node.offset);
      if (variable.kind !== 'variable')
        this.throwError(node.offset, `${formatValue(node.parseName)} is a ${variable.kind}`, 'Use a variable name.');
      if (variable.slot !== undefined) this.effects.reads.add(variable.slot);
      return { variable, dimensions: variable.dimensions };
    }
    if (node.kind !== 'index')
      return this.throwError(node.offset, 'expected a variable', 'To compare two values, use ==.');
    const {
      variable,
      dimensions: [size, ...dimensions],
      indexCode,
    } = this.resolveAccess(node.array);
    if (size === undefined) this.throwError(node.offset, 'the indexed value is not an array', 'Remove the index.');
    const index = this.emitInteger(this.emit(node.index), node.offset, 'an index');
    const faultIndex = this.addFault(
      node.offset,
      `index # is out of bounds${size ? ` for an array of ${size}` : ''}`,
      'Indices start at 0.',
    );
    const offsetCode = `checkIndex(${index},${size || `${variable.code}.length/${getElementCount(dimensions)}`},${faultIndex})*${getElementCount(dimensions)}`;
    return { variable, dimensions, indexCode: indexCode ? `${indexCode}+${offsetCode}` : offsetCode };
  }

  private resolveScalar(node: Expression): VariableAccess {
    const access = this.resolveAccess(node);
    return access.dimensions.length === 0
      ? access
      : this.throwError(node.offset, 'expected a number, but found an array', 'Add an index in [ ].');
  }

  private emitLoad(node: Expression): TypedCode {
    const binding = node.kind === 'name' ? this.resolveName(node.parseName, node.offset) : undefined;
    if (binding?.kind === 'constant')
      return { code: emitLiteral(binding.value), type: (binding.value | 0) === binding.value ? 'int' : 'double' };
    const { variable, indexCode } = this.resolveScalar(node);
    return { code: indexCode ? `${variable.code}[${indexCode}]` : variable.code, type: variable.type };
  }

  private emitAssignment({ operator, target, value, parsePostfix }: Assignment, offset: number): TypedCode {
    const { variable, indexCode } = this.resolveScalar(target);
    const { type } = variable;
    if (variable.isReadOnly)
      this.throwError(
        offset,
        'the assignment target is read-only',
        'Assign to a variable that the script declares. To compare two values, use ==.',
      );
    if (variable.slot !== undefined) this.effects.writes.add(variable.slot);
    if (variable.isParameter && indexCode) this.effects.writesParameter = true;
    const targetCode = indexCode ? `${variable.code}[k]` : variable.code;
    const right = this.emit(value);
    const result = convertToType(
      operator ? this.emitBinary(operator, { code: targetCode, type }, right, offset) : right,
      type,
    );
    const store = parsePostfix ? `v=${targetCode},${targetCode}=${result},v` : `${targetCode}=${result}`;
    return { code: `(${indexCode ? `k=${indexCode},` : ''}${store})`, type };
  }

  private emitInteger(value: TypedCode, offset: number, description: string): string {
    if (isIntegerType(value.type)) return value.code;
    return this.dialect === 'real'
      ? convertToType(value, 'int')
      : this.throwError(
          offset,
          `${description} must be an integer`,
          'Cast it with (int), or use fmod for a remainder.',
        );
  }

  private emitUnary(operator: string, operand: TypedCode, offset: number): TypedCode {
    if (operator === '!') return { code: `(${operand.code}===0?1:0)`, type: 'int' };
    const type = getCommonType(operand);
    const code = `(${operator}${operator === '~' ? this.emitInteger(operand, offset, 'the operand of ~') : operand.code})`;
    return { code: isIntegerType(type) ? emitConversion(type, code) : code, type };
  }

  private emitBinary(operator: string, left: TypedCode, right: TypedCode, offset: number): TypedCode {
    if (operator === ',') return { code: `(${left.code},${right.code})`, type: right.type };
    if (operator === '&&' || operator === '||')
      return { code: `(${left.code}!==0${operator}${right.code}!==0?1:0)`, type: 'int' };
    const type = operator === '<<' || operator === '>>' ? getCommonType(left) : getCommonType(left, right);
    const a = convertToType(left, type);
    const b = convertToType(right, type);
    if (COMPARISONS.has(operator)) return { code: `(${a}${operator}${b}?1:0)`, type: 'int' };
    if (isIntegerType(type) && operator === '*') return { code: emitConversion(type, `Math.imul(${a},${b})`), type };
    if (isIntegerType(type) && (operator === '/' || operator === '%')) {
      const faultIndex = this.addFault(offset, 'integer division by zero', 'Test the divisor first.');
      return { code: emitConversion(type, `(${a}${operator}(${b}||fail(${faultIndex})))`), type };
    }
    if ('+-*/'.includes(operator) || (operator === '%' && this.dialect === 'real'))
      return { code: emitConversion(type, `(${a}${operator}${b})`), type };
    const [x, y] = [left, right].map((operand) => this.emitInteger(operand, offset, `each operand of ${operator}`));
    return { code: emitConversion(type, `(${x}${operator === '>>' && type === 'uint' ? '>>>' : operator}${y})`), type };
  }

  private emitCall(name: string, args: readonly Expression[], offset: number): TypedCode {
    const checkArity = (arity: number): void => {
      if (args.length !== arity)
        this.throwError(
          offset,
          `${name} takes ${arity} argument${arity === 1 ? '' : 's'}, not ${args.length}`,
          'Check the commas.',
        );
    };
    const builtin = this.scope.lookUp(name)?.kind === 'function' ? undefined : BUILTINS.get(name);
    if (builtin) {
      checkArity(builtin.arity);
      const values = args.map((arg) => this.emit(arg));
      return {
        code: builtin.code.replace(/\$(\d)/g, (_, i) => values[i].code),
        type: builtin.type ?? getCommonType(...values),
      };
    }
    if (name === 'printf' && !this.scope.lookUp(name)) return { code: '0', type: 'int' };
    const callee = this.resolveName(name, offset);
    if (callee.kind !== 'function')
      this.throwError(offset, `${formatValue(name)} is not a function`, 'To multiply, write * before the parenthesis.');
    if (callee.params) checkArity(callee.params.length);
    this.effects.calls.add(callee.effects);
    const argumentCodes = args.map((arg, i) => this.emitArgument(arg, callee.params?.[i]));
    return {
      code: `${callee.code}(${callee.isScriptDefined ? ['depth+1', ...argumentCodes] : argumentCodes})`,
      type: callee.type === 'void' ? 'int' : callee.type,
    };
  }

  private emitArgument(
    arg: Expression,
    param: NonNullable<FunctionBinding['params']>[number] = { type: 'double', dimensions: [] },
  ): string {
    if (param === 'string')
      return arg.kind === 'string'
        ? String(this.linker.addString(arg.value))
        : this.throwError(arg.offset, 'the argument must be a string', 'Put it in double quotes.');
    if (param.dimensions.length === 0) return convertToType(this.emit(arg), param.type);
    const { variable, dimensions, indexCode } = this.resolveAccess(arg);
    if (
      variable.type !== param.type ||
      dimensions.length !== param.dimensions.length ||
      dimensions.slice(1).join() !== param.dimensions.slice(1).join()
    ) {
      this.throwError(
        arg.offset,
        "the array argument does not match the parameter's type or dimensions",
        'Declare both with the same element type and dimensions.',
      );
    }
    if (variable.slot !== undefined) this.effects.passedArrays.add(variable.slot);
    return indexCode ? `${variable.code}.subarray(k=${indexCode},k+${getElementCount(dimensions)})` : variable.code;
  }
}
