import { InputError } from '../../base/errors.ts';
import { getStem, type InputFile, type ReadContext, readRelativeFile } from '../../base/files.ts';
import { createTexture } from '../../geometry/mesh/texture.ts';
import { wrap } from '../../math/scalar.ts';
import type { Scene } from '../../scene/graph/node-types.ts';
import { getNodesOnPath } from '../../scene/graph/paths.ts';
import { scene } from '../../scene/graph/scene.ts';
import { FRAME_RATE, Interpreter } from './interpreter.ts';
import type { Model, Quantity } from './model.ts';
import { NodeBuilder } from './nodes.ts';
import { parseModel } from './parse.ts';
import type { ProgramContext } from './program.ts';
import { loadScriptSources } from './scripts.ts';

const DEFAULT_FRAMES = 100;

export interface UnigrafixContext extends ReadContext, ProgramContext {
  /** Seconds. Default: 100 frames, or until a bounded variable leaves its range. */
  readonly duration?: number;
}

/** Whether every formula has the same value at the start and the end, with angles and hues taken modulo 360. */
function isSeamlessLoop({ definitions, formulas }: Model, interpreter: Interpreter, duration: number): boolean {
  const angles = new Set<Quantity | undefined>();
  for (const { instances, colors } of definitions) {
    for (const { action, values } of instances.flatMap(({ transforms, repeat }) => [
      ...transforms,
      ...(repeat?.transforms ?? []),
    ])) {
      if (action === 'r') angles.add(values.at(-1));
    }
    for (const { space, values } of colors.values()) if (space === 'hsv') angles.add(values[1]);
  }
  const [first, last] = [0, duration].map((t) => formulas.map((formula) => interpreter.evaluateUnchecked(formula, t)));
  return formulas.every((formula, i) => {
    const change = angles.has(formula) ? wrap(last[i] - first[i] + 180, 360) - 180 : last[i] - first[i];
    return Math.abs(change) <= 1e-5 * Math.max(1, Math.abs(first[i]));
  });
}

/** Reads UniGrafix, with the BUMP and WALK-KIN extensions. docs/unigrafix.md describes the language. */
export async function readUnigrafix(file: InputFile, context: UnigrafixContext): Promise<Scene> {
  const model = await parseModel(file, context);
  const interpreter = new Interpreter(model, await loadScriptSources(model, context), context);
  const location = { file: file.path };
  const textures = interpreter.program.textureNames.map(async (name) =>
    createTexture(await readRelativeFile(context.files, file.path, name, location)),
  );
  const builder = new NodeBuilder(interpreter, await Promise.all(textures), model.memoryBudget);
  const nodes = model.definitions.map((definition) => builder.build(definition)).at(-1) ?? [];
  if (nodes.length === 0) {
    const unused = model.definitions.at(-2)?.name;
    throw new InputError('the file has no visible geometry', {
      at: location,
      hint: unused ? `Add an instance, such as i (${unused});` : 'Add a face, a wire or an instance.',
    });
  }
  const isAnimated = model.formulas.some((formula) => interpreter.isAnimated(formula));
  const lastInBounds = interpreter.findLastFrameInBounds(DEFAULT_FRAMES + 1);
  const naturalDuration = isAnimated ? (lastInBounds ?? DEFAULT_FRAMES) / FRAME_RATE : 0;
  const duration = lastInBounds === undefined && isAnimated ? (context.duration ?? naturalDuration) : naturalDuration;
  const { isInteractive } = interpreter.program;
  const loops = isAnimated && !isInteractive && isSeamlessLoop(model, interpreter, duration);
  const result = scene(
    { name: getStem(file.path), duration, loops, listeners: isInteractive ? [interpreter] : [] },
    nodes,
  );
  interpreter.findInstances = (target) =>
    getNodesOnPath(result, target).flatMap((node) => builder.instances.get(node) ?? []);
  return result;
}
