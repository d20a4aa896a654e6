import type { Place } from '../base/errors.ts';
import type { NumberType } from './syntax.ts';

/** The side effects of a piece of code. Globals are identified by memory slot. */
export class Effects {
  readonly reads = new Set<number>();
  readonly writes = new Set<number>();
  /** Global arrays that are passed to a function. */
  readonly passedArrays = new Set<number>();
  readonly calls = new Set<Effects>();
  writesParameter = false;

  /** The slots that this code and its transitive callees read and write. */
  getTransitiveAccess(): { reads: Set<number>; writes: Set<number> } {
    const reachable = new Set<Effects>([this]);
    for (const effects of reachable) for (const callee of effects.calls) reachable.add(callee);
    const callGraph = [...reachable];
    const escapedSlots = callGraph.some((effects) => effects.writesParameter)
      ? callGraph.flatMap((effects) => [...effects.passedArrays])
      : [];
    return {
      reads: new Set(callGraph.flatMap((effects) => [...effects.reads])),
      writes: new Set([...escapedSlots, ...callGraph.flatMap((effects) => [...effects.writes])]),
    };
  }
}

export interface VariableBinding {
  readonly kind: 'variable';
  /** JavaScript that refers to the number or the array. */
  readonly code: string;
  readonly type: NumberType;
  /** Array dimensions. The first is 0 for a parameter, which accepts any length. */
  readonly dimensions: readonly number[];
  /** The memory slot of a global. */
  readonly slot?: number;
  readonly isParameter?: boolean;
  readonly isReadOnly?: boolean;
}

export interface FunctionBinding {
  readonly kind: 'function';
  readonly code: string;
  readonly type: NumberType | 'void';
  /** Undefined for a variadic host function. */
  readonly params?: readonly (Pick<VariableBinding, 'type' | 'dimensions'> | 'string')[];
  readonly effects: Effects;
  /** Whether the script defines it, in which case its first argument is the call depth. */
  readonly isScriptDefined: boolean;
}

export type Binding = VariableBinding | FunctionBinding | { readonly kind: 'constant'; readonly value: number };

export class Scope {
  readonly bindings = new Map<string, Binding>();
  private readonly parent: Scope | undefined;

  constructor(parent?: Scope) {
    this.parent = parent;
  }

  lookUp(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.lookUp(name);
  }

  /** The global scope, whose parent holds the predefined names. */
  getGlobalScope(): Scope {
    return this.parent?.parent ? this.parent.getGlobalScope() : this;
  }

  getNames(): string[] {
    return [...this.bindings.keys(), ...(this.parent?.getNames() ?? [])];
  }
}

/** An error that generated code can raise. `#` in `problem` is the placeholder for the offending value. */
export interface RuntimeFault {
  readonly problem: string;
  readonly hint: string;
  getLocation(): Place;
}

/** The services that the emitters need from the enclosing script. */
export interface Linker {
  /** Registers a fault and returns the index to pass to `fail`. */
  addFault(fault: RuntimeFault): number;
  /** Interns a string and returns its index. */
  addString(text: string): number;
  /** Returns a unique JavaScript identifier. */
  generateName(): string;
}
