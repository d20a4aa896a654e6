import type { Place } from '../../base/errors.ts';
import type { MemoryBudget } from '../../base/limits.ts';
import type { SourceText } from '../../base/text.ts';
import { FloatList, IndexList } from '../../math/arrays.ts';
import type { Dialect } from '../../script/syntax.ts';
import { NameTable } from './name-table.ts';

// The syntax tree of a UniGrafix file, before evaluation.

/** The text between two dollar signs. */
export interface Formula {
  readonly source: SourceText;
  readonly dialect: Dialect;
  /** The enclosing instance, which `object` and `interaction` refer to. */
  readonly instance?: Instance;
}

export type Quantity = number | Formula;

export interface ColorDefinition {
  readonly name: string;
  readonly space: 'hsv' | 'rgb';
  readonly values: readonly Quantity[];
}

export interface Transform {
  /** Translate, scale, rotate, mirror, or a matrix. */
  readonly action: 't' | 's' | 'r' | 'm' | 'M';
  readonly form: 'x' | 'y' | 'z' | 'a' | 'v' | '3' | '4';
  readonly values: readonly Quantity[];
  getLocation(): Place;
}

export interface Instance {
  readonly name: string;
  readonly definition: Definition;
  readonly color: ColorDefinition | undefined;
  /** In source order, which is the order of application. */
  transforms: readonly Transform[];
  /** For an array: the element count, and the transforms between consecutive elements. */
  repeat?: { readonly count: Quantity; readonly transforms: readonly Transform[] };
  getLocation(): Place;
}

export interface Light {
  readonly name: string;
  /** Its intensity, followed by the direction toward the light. */
  readonly values: readonly Quantity[];
}

/** Faces or wires. */
export class ElementList {
  readonly starts = new IndexList(0);
  readonly vertices = new IndexList();
  /** Per element, an index into the definition's palette plus one, or 0. */
  readonly colors = new IndexList();
}

/** The content between `def` and `end`, or the top level of a file. */
export class Definition {
  readonly name: string;
  readonly parent: Definition | undefined;
  readonly getLocation: () => Place;
  isOpen = true;
  readonly definitions = new Map<string, Definition>();
  readonly colors = new Map<string, ColorDefinition>();
  readonly vertexNames = new NameTable();
  readonly positions = new FloatList();
  /** Vertices with a formula among their x, y, z and w. */
  readonly computedVertices = new Map<number, readonly Quantity[]>();
  /** By vertex, an index into the palette. */
  readonly vertexColors = new Map<number, number>();
  readonly palette = new Map<ColorDefinition, number>();
  readonly faces = new ElementList();
  readonly holeStarts = new IndexList();
  /** Ends at the last face that has a name. */
  readonly faceNames: string[] = [];
  readonly wires = new ElementList();
  readonly instances: Instance[] = [];
  readonly lights: Light[] = [];

  constructor(name: string, parent: Definition | undefined, getLocation: () => Place) {
    this.name = name;
    this.parent = parent;
    this.getLocation = getLocation;
  }
}

/** A BUMP variable has a `value` and may have `bounds`. A WALK-KIN one has a `type`, and its `value` is an assignment. */
export interface VariableDefinition {
  readonly name: string;
  readonly value: Formula;
  readonly type?: SourceText;
  readonly bounds?: readonly [Formula, Formula];
  getLocation(): Place;
}

/** The measured heap size of each kind of item, including its share of the compiled clip. */
export const HEAP_BYTES = {
  definition: 7000,
  mesh: 2000,
  node: 1000,
  animatedNode: 1500,
  instance: 700,
  transform: 500,
  color: 1200,
  formula: 1000,
  formulaCharacter: 150,
  faceName: 48,
  vertexColor: 100,
} as const;

export interface Model {
  readonly memoryBudget: MemoryBudget;
  /** In dependency order. The last is the top level of the file. */
  readonly definitions: Definition[];
  readonly formulas: Formula[];
  readonly variables: VariableDefinition[];
  readonly scripts: { readonly name: string; readonly location: Place }[];
}
