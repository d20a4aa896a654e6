import { formatValue } from '../base/errors.ts';
import { formatCount, LIMITS } from '../base/limits.ts';
import type { SourceText } from '../base/text.ts';
import { convertToType, ExpressionEmitter, getElementCount } from './emit-expression.ts';
import { type Effects, type Linker, Scope, type VariableBinding } from './scope.ts';
import type {
  Declaration,
  Dialect,
  Expression,
  FunctionDefinition,
  Initializer,
  NumberType,
  Statement,
  SwitchCase,
} from './syntax.ts';

export interface UnitLinker extends Linker {
  /** Allocates memory slots for a variable. */
  allocate(type: NumberType, dimensions: readonly number[]): VariableBinding;
  /** Adds code that runs once, when the script starts. */
  addStartupCode(code: string): void;
  /** Evaluates a constant expression. */
  evaluateConstant(node: Expression, source: SourceText): number;
}

/** Declares the temporaries that emitted expressions use. Every generated function starts with it. */
export const SCRATCH_DECLARATIONS = 'let k=0,v=0;';

function isInitializerList(initializer: Initializer): initializer is readonly Initializer[] {
  return Array.isArray(initializer);
}

/** Emits the variables and functions of one translation unit. */
export class StatementEmitter extends ExpressionEmitter {
  private readonly unitLinker: UnitLinker;
  private readonly unitSource: SourceText;
  private returnType: NumberType | 'void' = 'void';
  private isReturnAllowed = true;
  private enclosingConstructs: readonly ('loop' | 'switch')[] = [];

  constructor(linker: UnitLinker, source: SourceText, scope: Scope, effects: Effects, dialect: Dialect = 'c') {
    super(linker, source, dialect, scope, effects);
    this.unitLinker = linker;
    this.unitSource = source;
  }

  evaluateDimensions(
    { name, dimensions: expressions, initializer, offset }: Declaration,
    isParameter = false,
  ): number[] {
    const initializerCount = initializer && isInitializerList(initializer) ? initializer.length : 0;
    const dimensions = expressions.map((size) =>
      size ? this.unitLinker.evaluateConstant(size, this.unitSource) : initializerCount,
    );
    if (isParameter && dimensions.length > 0) dimensions[0] = 1;
    if (
      !dimensions.every((size) => Number.isInteger(size) && size > 0) ||
      getElementCount(dimensions) > LIMITS.scriptNumbers
    ) {
      const hint = `Use integer dimensions above 0, with at most ${formatCount(LIMITS.scriptNumbers)} numbers in total.`;
      this.throwError(offset, `the array ${formatValue(name)} has invalid dimensions ${formatValue(dimensions)}`, hint);
    }
    return isParameter && dimensions.length > 0 ? [0, ...dimensions.slice(1)] : dimensions;
  }

  /** Declares a variable with static storage duration. */
  declareStatic(declaration: Declaration): void {
    const variable = this.unitLinker.allocate(declaration.type, this.evaluateDimensions(declaration));
    this.unitLinker.addStartupCode(this.emitInitializer(declaration, variable));
    this.bindName(declaration, variable);
  }

  emitFunction({ name, type, params, body, offset }: FunctionDefinition, code: string): string {
    this.returnType = type;
    return this.emitInNewScope(() => {
      const parameterNames = params.map((param) => {
        const variable = {
          kind: 'variable',
          code: this.linker.generateName(),
          type: param.type,
          dimensions: this.evaluateDimensions(param, true),
          isParameter: true,
        } as const;
        this.bindName(param, variable);
        return variable.code;
      });
      const recursionFault = this.addFault(
        offset,
        `calls of ${formatValue(name)} are nested more than ${LIMITS.nesting} deep`,
        'Check that the recursion terminates.',
      );
      const guard = `if(depth>${LIMITS.nesting})fail(${recursionFault});${this.emitBudgetCheck(offset, 'the function is called')}`;
      return `function ${code}(${['depth', ...parameterNames]}){${SCRATCH_DECLARATIONS}${guard}${this.emitStatement(body)}return 0}`;
    });
  }

  /** Emits statements to be inlined in an entry point, where `return` is an error. */
  emitInline(block: Statement): string {
    this.isReturnAllowed = false;
    return this.emitStatement(block);
  }

  /** Emits code that subtracts `stepCount` from the step budget and fails when the budget is exhausted. */
  private emitBudgetCheck(offset: number, description: string, stepCount = 1): string {
    const problem = `${description} too often: a script may take ${formatCount(LIMITS.scriptSteps)} steps a frame`;
    return `if((steps-=${stepCount})<0)fail(${this.addFault(offset, problem, 'Check that the loop terminates.')});`;
  }

  private bindName({ name, offset }: Declaration, variable: VariableBinding): void {
    if (this.scope.bindings.has(name))
      this.throwError(offset, `${formatValue(name)} is already defined`, 'Rename one of them.');
    this.scope.bindings.set(name, variable);
  }

  private emitInNewScope(emitBody: () => string, kind?: 'loop' | 'switch'): string {
    const { scope, enclosingConstructs } = this;
    this.scope = new Scope(scope);
    this.enclosingConstructs = kind ? [...enclosingConstructs, kind] : enclosingConstructs;
    const code = emitBody();
    this.scope = scope;
    this.enclosingConstructs = enclosingConstructs;
    return code;
  }

  private emitInitializer(
    { initializer, offset, name }: Declaration,
    { code, type, dimensions }: VariableBinding,
  ): string {
    const emitStores = (value: Initializer, nested: readonly number[], start: number): string => {
      if (!isInitializerList(value))
        return `${dimensions.length > 0 ? `${code}[${start}]` : code}=${convertToType(this.emit(value), type)};`;
      // With brace elision, the values fill the rows in order.
      const stride = value.some(isInitializerList) ? getElementCount(nested.slice(1)) : 1;
      if (value.length * stride > getElementCount(nested))
        this.throwError(offset, `${formatValue(name)} has too many initializers`, 'Enlarge the array.');
      return value.map((item, i) => emitStores(item, nested.slice(1), start + i * stride)).join('');
    };
    if (initializer && dimensions.length > 0 && !isInitializerList(initializer))
      this.throwError(offset, `${formatValue(name)} is an array`, 'Put its values in { }.');
    return initializer ? emitStores(initializer, dimensions, 0) : '';
  }

  private emitDeclaration(declaration: Declaration): string {
    if (declaration.isStatic) {
      const staticScope = new Scope(this.scope.getGlobalScope());
      const emitter = new StatementEmitter(this.unitLinker, this.unitSource, staticScope, this.effects);
      emitter.declareStatic(declaration);
      this.bindName(declaration, staticScope.lookUp(declaration.name) as VariableBinding);
      return '';
    }
    const dimensions = this.evaluateDimensions(declaration);
    const variable = {
      kind: 'variable',
      code: this.linker.generateName(),
      type: declaration.type,
      dimensions,
    } as const;
    const initializerCode = this.emitInitializer(declaration, variable);
    this.bindName(declaration, variable);
    if (dimensions.length === 0) return `var ${variable.code}=0;${initializerCode}`;
    const budgetCheck = this.emitBudgetCheck(
      declaration.offset,
      'the array is allocated',
      getElementCount(dimensions) + 16,
    );
    return `${budgetCheck}var ${variable.code}=new Float64Array(${getElementCount(dimensions)});${initializerCode}`;
  }

  private emitCases(cases: readonly SwitchCase[]): string {
    const labels = new Set<string>();
    const caseCodes = cases.map(({ label, body }) => {
      const text = label ? `case ${this.unitLinker.evaluateConstant(label, this.unitSource)}:` : 'default:';
      if (labels.has(text))
        this.throwError(label?.offset ?? body[0]?.offset ?? 0, `${formatValue(text)} appears twice`, 'Remove one.');
      labels.add(text);
      return text + body.map((nested) => this.emitStatement(nested)).join('');
    });
    return caseCodes.join('');
  }

  private emitStatement(node: Statement): string {
    const emitLoopBody = (body: Statement): string =>
      `{${this.emitBudgetCheck(node.offset, 'the loop repeats')}${this.emitStatement(body)}}`;
    switch (node.kind) {
      case 'expression':
        return `${this.emit(node.expression).code};`;
      case 'declare':
        return node.parseDeclarations.map((declaration) => this.emitDeclaration(declaration)).join('');
      case 'block':
        return this.emitInNewScope(() => `{${node.body.map((nested) => this.emitStatement(nested)).join('')}}`);
      case 'if':
        return `if(${this.emitCondition(node.test)}){${this.emitStatement(node.consequent)}}${node.alternate ? `else{${this.emitStatement(node.alternate)}}` : ''}`;
      case 'for':
        return this.emitInNewScope(() => {
          const initCode = node.init ? this.emitStatement(node.init) : '';
          return `${initCode}for(;${node.test ? this.emitCondition(node.test) : ''};${node.update ? this.emit(node.update).code : ''})${emitLoopBody(node.body)}`;
        }, 'loop');
      case 'do':
        return this.emitInNewScope(
          () => `do${emitLoopBody(node.body)}while(${this.emitCondition(node.test)});`,
          'loop',
        );
      case 'switch':
        return this.emitInNewScope(
          () => `switch(${this.emit(node.value).code}){${this.emitCases(node.parseCases)}}`,
          'switch',
        );
      case 'return':
        if (!this.isReturnAllowed) this.throwError(node.offset, 'return is outside a function', 'Remove it.');
        return `return ${node.value ? convertToType(this.emit(node.value), this.returnType === 'void' ? 'double' : this.returnType) : 0};`;
      default:
        if (node.kind === 'break' ? this.enclosingConstructs.length > 0 : this.enclosingConstructs.includes('loop'))
          return `${node.kind};`;
        return this.throwError(node.offset, `${node.kind} is outside a loop`, 'Remove it.');
    }
  }
}
