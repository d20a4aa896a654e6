import { z } from 'zod';
import { boundsOf } from '../../geometry/mesh/measure.ts';
import { getDiagonal } from '../../math/aabb.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput, shapeInput } from '../../scene/params/inputs.ts';
import {
  choice,
  createSchemaParam,
  integer,
  list,
  number,
  optional,
  type Param,
  record,
  text,
  toggle,
  withDefaultFiles,
} from '../../scene/params/params.ts';
import { fitted } from '../../scene/runtime/fitted.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';
import { DEFAULT_TIME_STEP, MAX_STEPS } from './engine/derivation.ts';
import type { FunctionRule } from './engine/grammar.ts';
import { avoiding, competingForLight, pruning } from './environments.ts';
import { DEFAULT_JOINTS, growPlant, MAX_JOINTS } from './grow.ts';
import { readGrammar } from './language/read.ts';
import { SPECIES } from './species/index.ts';
import type { Environment } from './turtle/queries.ts';
import { ENVIRONMENT_NAMES } from './turtle/view.ts';

export { type DeriveOptions, derive } from './engine/derivation.ts';
export { GROWTH_FUNCTIONS } from './engine/functions.ts';
export type {
  BlockName,
  FunctionRule,
  Grammar,
  ModuleTerm,
  Production,
  RecursiveRuleSet,
  RuleContext,
} from './engine/grammar.ts';
export type { Alphabet, Module, Word } from './engine/word.ts';
export { avoiding, competingForLight, pruning } from './environments.ts';
export { fractintEntries } from './language/fractint.ts';
export { type GrammarOptions, readGrammar } from './language/read.ts';
export { SPECIES } from './species/index.ts';
export type { CommandTable } from './turtle/commands.ts';
export type { Environment, Query } from './turtle/queries.ts';
export type { OrganMesh, StemContour, TurtleView, ViewFunction } from './turtle/view.ts';

const SPECIES_FILES = Object.fromEntries(
  Object.entries(SPECIES).map(([name, text]) => [name, { name: `${name}.l`, text }]),
);

const grammarFile = optional(
  fileInput({
    default: SPECIES_FILES.oak,
    accept: ['.l'],
    doc: 'A cpfg grammar or a Fractint collection. Overrides `species`.',
  }),
);
const environmentChoice = choice(ENVIRONMENT_NAMES, {
  doc: "The environment that answers ?E queries, overriding the grammar's. In code it may be a function.",
});
const environment: Param<(typeof ENVIRONMENT_NAMES)[number] | Environment> = {
  info: environmentChoice.info,
  parse: async (value, path, loader) =>
    typeof value === 'function' ? value : environmentChoice.parse(value, path, loader),
};
const functionRules = z.record(
  z.string(),
  z.custom<FunctionRule>((rule) => typeof rule === 'function'),
);

const params = {
  species: choice(Object.keys(SPECIES), { doc: 'A built-in grammar.' }),
  grammar: withDefaultFiles(grammarFile, 'species', SPECIES_FILES),
  entry: optional(text({ default: '', doc: 'The entry of a Fractint collection. Default: the first.' })),
  steps: optional(
    integer({
      default: 5,
      min: 0,
      max: MAX_STEPS,
      doc: "Derivation length. Default: the value in the grammar's files.",
    }),
  ),
  grow: toggle({ default: true, doc: 'Whether growth is animated. Without it, wind is a seamless loop.' }),
  wind: number({ default: 0, min: 0, max: 1, doc: 'Wind strength.' }),
  environment: optional(environment),
  shape: shapeInput({ default: 'sphere', doc: 'The shape to prune to, or the obstacle to avoid.' }),
  meshes: list(
    record({
      module: text({ default: '~l', doc: "The module's name." }),
      shape: shapeInput({ default: 'sphere', doc: "The mesh, with +Y along the turtle's heading." }),
    }),
    { default: [], doc: "Custom meshes for modules, scaled by the module's parameters." },
  ),
  joints: optional(
    integer({
      default: DEFAULT_JOINTS,
      min: 1,
      max: MAX_JOINTS,
      doc: 'The approximate maximum joint count. Above it, small parts share a joint. Default: 700.',
    }),
  ),
  timeStep: number({
    evolves: false,
    default: DEFAULT_TIME_STEP,
    min: 0.001,
    max: 1,
    doc: 'The maximum integration step of `solve` rules, in derivation steps.',
  }),
  rules: optional(
    createSchemaParam(
      { kind: 'structured', default: {}, doc: 'In code: rules as functions, by module name.' },
      functionRules,
      () => 'Provide a function for each name.',
    ),
  ),
};

/** Grows a plant or a curve from an L-system. */
export const plant = defineGenerator({
  summary: 'A plant or a curve that grows from an L-system.',
  params,
  hasVariables: true,
  async build(
    { species, grammar: file, entry, grow, meshes, environment: environmentParam, shape: shapeMesh, ...options },
    context,
  ) {
    const input = file ?? {
      path: SPECIES_FILES[species].name,
      bytes: new TextEncoder().encode(SPECIES_FILES[species].text),
    };
    const grammar = await readGrammar(input, {
      ...context,
      entry: entry || undefined,
      variable: (name, variable) => (Object.hasOwn(params, name) ? undefined : context.variable(name, variable)),
    });
    for (const { module, shape: mesh } of meshes) {
      const hasOwnColors = Boolean(mesh.colors || mesh.materials?.some(({ color, texture }) => color || texture));
      grammar.view.organs.set(module, {
        mesh: hasOwnColors ? mesh : { ...mesh, materials: undefined, faceMaterials: undefined },
        hasOwnColors,
      });
    }
    const { name, size = 0, height = 0 } = grammar.view.environment ?? {};
    const kind = environmentParam ?? name;
    const fittedShape = size > 0 ? toMesh(fitted(shapeMesh, { size, on: [0, height, 0] })) : shapeMesh;
    const factories = {
      prune: () => pruning(fittedShape),
      light: () => competingForLight(size || 1),
      avoid: () => avoiding(fittedShape, getDiagonal(boundsOf(fittedShape)) / 12),
    };
    const respond = typeof kind === 'string' ? factories[kind]() : kind;
    const obstacle = kind === 'avoid' && shape(fittedShape, { name: 'obstacle', color: '#b9b4a8', roughness: 0.9 });
    const result = growPlant(
      grammar,
      { ...options, seed: context.seed, isAnimated: grow, environment: respond, extraNodes: obstacle },
      context,
    );
    return file ? result : { ...result, outputs: { ...result.outputs, '.l': () => SPECIES[species] } };
  },
});

export default plant;
