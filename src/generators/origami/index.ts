import { isInputError } from '../../base/errors.ts';
import { getStem, hasExtension, type InputFile } from '../../base/files.ts';
import { readText } from '../../base/text.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import type { Scene } from '../../scene/graph/node-types.ts';
import { scene } from '../../scene/graph/scene.ts';
import { type BuildContext, defineGenerator } from '../../scene/params/generator.ts';
import { fileInput } from '../../scene/params/inputs.ts';
import { choice, color, integer, number, optional, toggle, withDefaultFiles } from '../../scene/params/params.ts';
import { computeMaxStrain, strainAt } from './motion.ts';
import { collapse, MAX_ANGLE_ERROR } from './pattern/collapse.ts';
import { type CreasePattern, computeExtent, flatFaultsOf } from './pattern/pattern.ts';
import { readFold } from './pattern/read-fold.ts';
import { readSvgPattern } from './pattern/read-svg.ts';
import { patternAt, writeFold, writeSvgPattern } from './pattern/write.ts';
import { createPatternTimeline } from './pattern-timeline.ts';
import { MODELS } from './sequence/models.ts';
import { foldSequence } from './sequence/sequence.ts';
import { createSequenceTimeline, type FoldTimeline, type PresentationOptions } from './sequence-timeline.ts';

export type { FaceOrder } from './layer-order.ts';
export type { FacetEdgeStyle } from './motion.ts';
export { cornersAt, type Facet, type Joint, type Motion, type PaperPose, strainAt, turnAboutLine } from './motion.ts';
export { type Collapse, collapse } from './pattern/collapse.ts';
export type { PatternEdge } from './pattern/pattern.ts';
export { type Assignment, type CreasePattern, type FlatFaults, type Form, flatFaultsOf } from './pattern/pattern.ts';
export { readFold } from './pattern/read-fold.ts';
export { readSvgPattern } from './pattern/read-svg.ts';
export { patternAt, writeFold, writeSvgPattern } from './pattern/write.ts';
export { MODELS } from './sequence/models.ts';
export type { FoldVerb } from './sequence/sequence.ts';
export { type Fold, type FoldedSequence, foldSequence } from './sequence/sequence.ts';

const MODEL_FILES = Object.fromEntries(
  Object.entries(MODELS).map(([name, text]) => [name, { name: `${name}.origami`, text }]),
);
const MAX_REPORTED_VERTICES = 8;

const fileParam = optional(
  fileInput({
    default: MODEL_FILES.crane,
    accept: ['.origami', '.fold', '.svg'],
    doc: 'A folding sequence, a FOLD file or an SVG crease pattern. Overrides `model`.',
  }),
);

function createOrigamiScene(
  { nodes, markers, duration, getState }: FoldTimeline,
  name: string,
  size: number,
  getPattern: () => CreasePattern,
  computeMetrics: () => JsonRecord,
): Scene {
  let metrics: JsonRecord | undefined;
  const report = (t: number): JsonRecord => {
    const { motion, progress, faces } = getState(t);
    metrics ??= computeMetrics();
    return { faces, strain: strainAt(motion, progress), ...metrics };
  };
  const outputs = {
    '.fold': (t: number): string => writeFold(getState(t).motion, getState(t).progress, size, name),
    '.svg': (): string => writeSvgPattern(getPattern(), name),
  };
  return scene({ duration, markers, report, outputs }, nodes);
}

function buildSequenceScene(file: InputFile, style: PresentationOptions, context: BuildContext): Scene {
  const sequence = foldSequence(readText(file).text, file.path);
  const timeline = createSequenceTimeline(sequence, style, context.duration);
  return createOrigamiScene(
    timeline,
    getStem(file.path),
    1,
    () => patternAt(sequence.finished, 1),
    () => ({
      steps: timeline.markers.length - 1,
      maxStrain: Math.max(...sequence.folds.map(({ motion }) => computeMaxStrain(motion, 20))),
    }),
  );
}

function buildPatternScene(
  pattern: CreasePattern,
  name: string,
  amount: number,
  style: PresentationOptions,
  context: BuildContext,
): Scene {
  const { kawasaki, maekawa } = flatFaultsOf(pattern);
  const warnAboutVertices = (vertices: readonly number[], condition: string, requirement: string): void => {
    const labels = vertices
      .slice(0, MAX_REPORTED_VERTICES)
      .map(
        (vertex) =>
          `vertex ${vertex} (${pattern.points[vertex].map((value) => roundToSignificant(value, 5)).join(', ')})`,
      );
    const remainder =
      vertices.length > MAX_REPORTED_VERTICES ? ` and ${vertices.length - MAX_REPORTED_VERTICES} more` : '';
    if (labels.length > 0)
      context.notice(
        `${name}: ${condition}'s condition fails at ${labels.join(', ')}${remainder}. To fold flat, ${requirement}.`,
      );
  };
  warnAboutVertices(kawasaki, 'Kawasaki', 'alternate sector angles around a vertex must sum to 180 degrees');
  warnAboutVertices(maekawa, 'Maekawa', 'mountains and valleys at a vertex must differ by two');
  const motion = collapse(pattern, amount, (fraction) => context.progress(fraction));
  const { foldsFlat, angleError } = motion;
  if (foldsFlat === false && kawasaki.length + maekawa.length === 0)
    context.notice(
      `${name}: no valid layer order was found for the flat-folded state, so the paper may self-intersect.`,
    );
  if (angleError > MAX_ANGLE_ERROR)
    context.notice(
      `${name}: the fold solver did not converge: a crease ends ${Math.round(angleError)} degrees from its target angle. Check the crease positions and the mountain and valley assignment.`,
    );
  if (!pattern.forms.some(({ degrees }) => degrees.some(Boolean)))
    context.notice(`${name}: no crease is a mountain or a valley, so the sheet stays flat.`);
  return createOrigamiScene(
    createPatternTimeline(pattern, motion, style, context.duration),
    name,
    computeExtent(pattern.points).size,
    () => pattern,
    () => ({
      maxStrain: computeMaxStrain(motion, 60),
      angleError,
      kawasaki,
      maekawa,
      ...(foldsFlat === undefined ? {} : { foldsFlat }),
    }),
  );
}

/** Folds paper, by a sequence of steps or from a crease pattern. */
export const origami = defineGenerator({
  summary: 'Paper that folds step by step, or from a crease pattern.',
  params: {
    model: choice(Object.keys(MODELS), { doc: 'A built-in model.' }),
    file: withDefaultFiles(fileParam, 'model', MODEL_FILES),
    color: color({ default: '#e0393e', doc: "The paper's coloured side." }),
    backColor: color({ default: '#fbf3e2', doc: "The paper's reverse side." }),
    thickness: number({
      default: 0.0003,
      min: 0,
      max: 0.002,
      step: 0.0001,
      doc: "The distance between layers, as a fraction of the sheet's size.",
    }),
    arrows: toggle({ default: true, doc: 'Whether an arrow shows each move of a sequence.' }),
    closeUp: toggle({ default: true, doc: 'Whether the scene has a camera that frames the paper at each step.' }),
    amount: number({
      default: 1,
      min: 0,
      max: 1,
      doc: 'The fraction of each fold angle that a crease pattern reaches.',
    }),
    foldFrame: optional(
      integer({ default: 0, min: 0, doc: 'The index of the FOLD frame to fold to. Default: all frames in order.' }),
    ),
  },
  build({ model, file: inputFile, amount, foldFrame, ...style }, context) {
    const file = inputFile ?? {
      path: MODEL_FILES[model].name,
      bytes: new TextEncoder().encode(MODEL_FILES[model].text),
    };
    try {
      if (!hasExtension(file.path, '.fold', '.json', '.svg')) return buildSequenceScene(file, style, context);
      const pattern = hasExtension(file.path, '.svg') ? readSvgPattern(file) : readFold(file, foldFrame);
      return buildPatternScene(pattern, getStem(file.path), amount, style, context);
    } catch (error) {
      throw isInputError(error) ? error.within({ file: file.path }) : error;
    }
  },
});

export default origami;
