import { formatCount } from '../../base/limits.ts';
import { memoizeLast } from '../../base/memo.ts';
import { POSE_SIZE } from '../../math/affine.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import { deforming } from '../../scene/graph/geometry.ts';
import type { Child, Scene } from '../../scene/graph/node-types.ts';
import { group, shape } from '../../scene/graph/nodes.ts';
import type { Pose } from '../../scene/graph/pose.ts';
import { scene } from '../../scene/graph/scene.ts';
import type { BuildContext } from '../../scene/params/generator.ts';
import { Derivation, type DeriveOptions, resolveStepCount } from './engine/derivation.ts';
import type { Grammar } from './engine/grammar.ts';
import type { Word } from './engine/word.ts';
import { GrowthHistory } from './growth/history.ts';
import { PlantRig, RELATIVE_EPSILON } from './growth/rig.ts';
import { createSkinnedShapes } from './growth/skins.ts';
import { createStages, hasLargeDeviation, type Stage } from './growth/stages.ts';
import { createWindDeformer, createWindRotation } from './growth/wind.ts';
import type { MeshingInput } from './meshing/builder.ts';
import { buildMeshes } from './meshing/meshes.ts';
import { linkStems } from './meshing/stems.ts';
import { isPlanar, renderSvg } from './svg.ts';
import { SEGMENT } from './turtle/parts.ts';

export interface GrowOptions extends DeriveOptions {
  readonly isAnimated: boolean;
  readonly wind: number;
  /** The approximate maximum joint count. Default: see `chooseJointCount`. */
  readonly joints: number | undefined;
  /** Nodes to add next to the plant. */
  readonly extraNodes?: Child;
}

export const DEFAULT_JOINTS = 700;
export const MAX_JOINTS = 20_000;
const MAX_TRANSIENT_FRACTION = 0.2;
/** One mesh per step is used only if all steps together are at most this many times the size of the last. */
const MAX_STAGE_SIZE_RATIO = 5;
const DEFAULT_DURATION = 6;
/** With wind, growth takes this fraction of the duration. */
const GROWTH_FRACTION_WITH_WIND = 0.7;
const MAX_KEYFRAMES = { discrete: 80, continuous: 120 };
/** Module limits per keyframe and over all keyframes. Above the second, every other keyframe is dropped. */
const MAX_ANIMATED_MODULES = 1_000_000;
const MAX_STORED_MODULES = 8_000_000;

/** Returns the interpreted word at keyframes from the axiom to the last step, and the length of the last word. */
function deriveKeyframes(
  grammar: Grammar,
  steps: number,
  options: GrowOptions,
  { progress, notice }: BuildContext,
): { keyframes: Word[]; moduleCount: number } {
  const derivation = new Derivation(grammar, options, options.isAnimated);
  const isContinuous = grammar.solves.length > 0;
  const ticksPerStep = Math.max(1, Math.floor(MAX_KEYFRAMES.continuous / steps));
  let stride = isContinuous && steps <= MAX_KEYFRAMES.continuous ? 1 : Math.ceil(steps / MAX_KEYFRAMES.discrete);
  let keyframes: Word[] = [];
  let isAnimated: boolean = options.isAnimated;
  const tickCount = isContinuous ? ticksPerStep * steps : steps;
  for (let tick = 0; tick < tickCount; tick++) {
    progress(tick / tickCount, 'growing');
    derivation.advanceTo(isContinuous ? tick / ticksPerStep : tick);
    if (isAnimated && tick % stride === 0) keyframes.push(derivation.applyHomomorphism().copy());
    if (keyframes.reduce((sum, key) => sum + key.length, 0) > MAX_STORED_MODULES) {
      keyframes = keyframes.filter((_, n) => n % 2 === 0);
      stride = 2 * stride;
    }
    if (derivation.word.length > MAX_ANIMATED_MODULES) {
      keyframes = [];
      isAnimated = false;
    }
  }
  derivation.finish(steps);
  const finalWord = derivation.applyHomomorphism();
  if (options.isAnimated && (!isAnimated || finalWord.length > MAX_ANIMATED_MODULES)) {
    notice(
      `growth is animated only up to ${formatCount(MAX_ANIMATED_MODULES)} modules, so the plant is shown at its final step`,
    );
    keyframes = [];
  }
  return { keyframes: [...keyframes, finalWord], moduleCount: derivation.word.length };
}

/**
 * Whether the figure is rewritten along its whole length, like an unbranched curve, instead of growing at its apices.
 */
function isFractalCurve({ final, size }: GrowthHistory): boolean {
  let segmentCount = 0;
  let transientCount = 0;
  let branchCount = 0;
  for (let part = 0; part < final.count; part++) {
    if (final.getType(part) !== SEGMENT) continue;
    segmentCount++;
    branchCount += Number(final.getParent(part) !== part - 1);
    transientCount += Number(!final.isVisible(part, RELATIVE_EPSILON * size));
  }
  return branchCount === 0 || transientCount > MAX_TRANSIENT_FRACTION * segmentCount;
}

/** Shared joints suit apical growth. A fractal curve gets one joint per part. */
function chooseJointCount(history: GrowthHistory, notice: BuildContext['notice']): number {
  if (!isFractalCurve(history)) return DEFAULT_JOINTS;
  if (history.final.count <= MAX_JOINTS) return Math.max(DEFAULT_JOINTS, history.final.count);
  notice(`the plant has more than ${formatCount(MAX_JOINTS)} parts to animate, so only its last frame is exact`);
  return DEFAULT_JOINTS;
}

/**
 * Returns one mesh per step if that suits the figure. For wind and continuous time, joints are preferred while each
 * part can have its own.
 */
function chooseStages(
  history: GrowthHistory,
  keyframes: readonly Word[],
  steps: number,
  isContinuous: boolean,
  wind: number,
): Stage[] | undefined {
  const { final, view } = history;
  const stageCount = Math.min(steps, keyframes.length - 1);
  const stageKeyframes = Array.from({ length: stageCount + 1 }, (_, n) =>
    Math.round((n * (keyframes.length - 1)) / stageCount),
  );
  if (
    stageKeyframes.reduce((sum, key) => sum + keyframes[key].length, 0) >
    MAX_STAGE_SIZE_RATIO * keyframes[keyframes.length - 1].length
  )
    return undefined;
  // A rescaled figure gains detail everywhere, which shared joints cannot represent.
  const exceedsJointBudget = view.isRescaledPerStep && final.count > DEFAULT_JOINTS;
  const shouldUseStages =
    isContinuous || wind > 0
      ? final.count > MAX_JOINTS && isFractalCurve(history)
      : exceedsJointBudget || isFractalCurve(history) || hasLargeDeviation(history);
  return shouldUseStages ? createStages(history, stageKeyframes) : undefined;
}

/** Creates one group per stage, visible while `getStageTime` is within that stage. */
function createStageNodes(
  stages: readonly Stage[],
  style: Pick<MeshingInput, 'view' | 'size'>,
  names: readonly string[],
  getStageTime: (t: number) => number,
): Child {
  return stages.map(({ before, after, nextSegments }, n) => {
    const visibility = new Uint8Array(after.count).fill(1);
    const [from, to] = [before, after].map((parts) =>
      buildMeshes({ ...style, parts, visibility, nextSegments }, names),
    );
    const shapes = to.map(({ mesh, name, material }, i) => {
      const start = from[i].mesh.positions;
      const deform = (positions: Float32Array, t: number): void => {
        const fraction = clamp(getStageTime(t) - n);
        for (let offset = 0; offset < positions.length && fraction < 1; offset++)
          positions[offset] = lerp(start[offset], positions[offset], fraction);
      };
      return shape(deforming(material?.texture || mesh.materials ? mesh : { ...mesh, uvs: undefined }, deform), {
        name,
        material,
      });
    });
    const visible = (t: number): boolean => Math.min(Math.floor(getStageTime(t)), stages.length - 1) === n;
    return group({ name: `step-${n + 1}`, visible }, shapes);
  });
}

/**
 * Derives a grammar, interprets each sample of its growth, and skins the final meshes to joints that reproduce the
 * motion.
 */
export function growPlant(grammar: Grammar, options: GrowOptions, context: BuildContext): Scene {
  const {
    view,
    name,
    alphabet: { names },
  } = grammar;
  const { duration = DEFAULT_DURATION, seed } = context;
  const steps = resolveStepCount(grammar, options);
  const { keyframes, moduleCount } = deriveKeyframes(
    grammar,
    steps,
    { ...options, isAnimated: options.isAnimated && duration > 0 },
    context,
  );
  const history = new GrowthHistory(keyframes, view, grammar.solves.length === 0);
  const { final, size, lastSample } = history;
  let segmentCount = 0;
  for (let part = 0; part < final.count; part++)
    segmentCount += Number(final.getType(part) === SEGMENT && final.isVisible(part, -1));
  const getSample = (t: number): number =>
    lastSample && lastSample * clamp(t / (duration * (options.wind > 0 ? GROWTH_FRACTION_WITH_WIND : 1)));
  const style = { view, size };
  const stages =
    lastSample > 0 && !options.joints
      ? chooseStages(history, keyframes, steps, grammar.solves.length > 0, options.wind)
      : undefined;
  const getStageTime = (t: number): number => (getSample(t) / lastSample) * (stages?.length ?? 0);
  const getSvg = (t: number): string => {
    const sample = getSample(t);
    const n = Math.floor(getStageTime(t));
    if (stages?.[n]) return renderSvg(stages[n].before, stages[n].after, getStageTime(t) - n, style, name);
    const before = history.interpretSample(Math.floor(sample)).copy();
    return renderSvg(before, history.interpretSample(Math.ceil(sample)), sample % 1, style, name);
  };
  const outputs: Scene['outputs'] = isPlanar(history, names) ? { '.svg': getSvg } : {};
  const report = { steps, modules: moduleCount, segments: segmentCount };

  if (final.count === 0 || duration === 0 || (lastSample === 0 && options.wind === 0)) {
    const isVisible = (part: number): boolean => final.isVisible(part, RELATIVE_EPSILON * size);
    const visibility = new Uint8Array(final.count).map((_, part) => Number(isVisible(part)));
    const meshes = buildMeshes(
      { view, size, parts: final, visibility, nextSegments: linkStems(final, isVisible) },
      names,
    );
    const shapes = meshes.map(({ mesh, name, material }) => shape(mesh, { name, material }));
    return scene({ name, report: { ...report, joints: 0 }, outputs }, [shapes, options.extraNodes]);
  }

  if (stages) {
    const nodes = group(
      { name: 'plant', rotation: options.wind > 0 ? createWindRotation(options.wind, duration) : undefined },
      createStageNodes(stages, style, names, getStageTime),
    );
    return scene({ name, duration, report: { ...report, joints: 0 }, outputs }, [nodes, options.extraNodes]);
  }

  const rig = new PlantRig(history, options.joints ?? chooseJointCount(history, context.notice), (fraction) =>
    context.progress(fraction, 'rigging'),
  );
  const applyWind = options.wind > 0 ? createWindDeformer(rig, size, options.wind, duration, seed) : undefined;
  const poses = new Float64Array(POSE_SIZE * rig.groups.count);
  const updatePoses = memoizeLast((t) => {
    rig.writePoses(getSample(t), poses);
    applyWind?.(poses, t);
  });
  const joints = Array.from({ length: rig.groups.count }, (_, joint) => {
    const pose = ({ numbers, offset }: Pose, t: number): void => {
      updatePoses(t);
      for (let n = 0; n < POSE_SIZE; n++) numbers[offset + n] = poses[POSE_SIZE * joint + n];
    };
    return group({ name: `joint-${joint + 1}`, pose });
  });
  const growth = {
    keyframeCount: lastSample / history.samplesPerKeyframe,
    getProgress: (t: number): number => getSample(t) / (lastSample || 1),
  };
  const shapes = createSkinnedShapes(rig, style, names, joints, growth);
  const props = { name, duration, loops: lastSample === 0, report: { ...report, joints: joints.length }, outputs };
  return scene(props, [group({ name: 'plant' }, [group({ name: 'skeleton' }, joints), shapes]), options.extraNodes]);
}
