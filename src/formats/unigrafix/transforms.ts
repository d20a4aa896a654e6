import { InputError } from '../../base/errors.ts';
import { type Affine, affineFromMatrix4, affineFromPose, identityAffine, multiplyAffines } from '../../math/affine.ts';
import { poseFromAffine } from '../../math/decompose.ts';
import { sampler, type TimeFunction } from '../../math/keyframes.ts';
import { invertQuat, quatFromAxisAngle, quatFromDirection } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { NodeProps } from '../../scene/graph/node-types.ts';
import { chainFromMatrix } from '../../scene/graph/transformed.ts';
import type { Interpreter } from './interpreter.ts';
import type { Transform } from './model.ts';

const AXES = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1], a: [1, 1, 1] } as const;

/** The axis and amount of any transform other than a matrix. */
function getAxisAndAmount(
  { action, form, getLocation }: Transform,
  values: readonly number[],
): { axis: Vec3; amount: number } {
  const axis: Vec3 = form === 'v' ? [values[0], values[1], values[2]] : AXES[form as keyof typeof AXES];
  if (action !== 't' && vec3.length(axis) === 0)
    throw new InputError("the transform's axis has zero length", {
      at: getLocation(),
      hint: 'Use x, y and z that are not all 0.',
    });
  return { axis, amount: action === 'm' ? -1 : values[values.length - 1] };
}

function toMatrix(transform: Transform, values: readonly number[]): Affine {
  const { action, form, getLocation } = transform;
  if (action === 'M') {
    if (form === '3') return Float64Array.of(...values, 0, 0, 0);
    if (values[3] === 0 && values[7] === 0 && values[11] === 0 && values[15] !== 0)
      return affineFromMatrix4(values).map((value) => value / values[15]);
    throw new InputError('the matrix has a perspective part', {
      at: getLocation(),
      hint: 'The matrix acts on row vectors, so put the translation in the last row.',
    });
  }
  const { axis, amount } = getAxisAndAmount(transform, values);
  if (action === 'r') return affineFromPose(Float64Array.of(0, 0, 0, ...quatFromAxisAngle(axis, amount), 1, 1, 1));
  const matrix = identityAffine();
  const unit = vec3.normalize(axis);
  if (action === 't') matrix.set(vec3.scale(axis, amount), 9);
  else
    for (let i = 0; i < 9; i++)
      matrix[i] += (amount - 1) * (form === 'a' ? matrix[i] : unit[i % 3] * unit[Math.floor(i / 3)]);
  return matrix;
}

/** The composition of `transforms`, applied first to last. */
export function composeTransforms(
  transforms: readonly Transform[],
  interpreter: Interpreter,
): Affine | TimeFunction<Affine> {
  const factors = transforms.map((transform) =>
    interpreter.animate(transform.values, (values) => toMatrix(transform, values)),
  );
  const evaluate = (t: number): Affine =>
    factors.reduce(
      (first: Affine, next) => multiplyAffines(typeof next === 'function' ? next(t) : next, first),
      identityAffine(),
    );
  return factors.some((factor) => typeof factor === 'function') ? evaluate : evaluate(0);
}

/** Whether the transforms are similarities for all argument values. */
export function areSimilarities(transforms: readonly Transform[]): boolean {
  return transforms.every(({ action, form }) => action !== 'M' && (action !== 's' || form === 'a'));
}

/** The link for a matrix that never has shear. A link is the transform of one node in a chain. */
export function createPoseLink(getMatrix: TimeFunction<Affine>): NodeProps {
  return { pose: (pose, t) => pose.numbers.set(poseFromAffine(getMatrix(t)) ?? [NaN], pose.offset) };
}

/** The links, outermost first, for one animated transform. Each has one simple motion, so it bakes to few keys. */
function createAnimatedLinks(transform: Transform, interpreter: Interpreter): NodeProps[] {
  const { action, form, values } = transform;
  const animate = <T>(combine: (axis: Vec3, amount: number) => T): T | TimeFunction<T> =>
    interpreter.animate(values, (numbers) => {
      const { axis, amount } = getAxisAndAmount(transform, numbers);
      return combine(axis, amount);
    });
  if (action === 'M') return chainFromMatrix(composeTransforms([transform], interpreter));
  if (action === 't') return [{ position: animate(vec3.scale) }];
  if (action === 'r') return [{ rotation: animate((axis, angle) => ({ axis, angle })) }];
  if (form !== 'v')
    return [{ scale: animate(([x, y, z], amount): Vec3 => [x ? amount : 1, y ? amount : 1, z ? amount : 1]) }];
  const inverseRotation = animate((axis) => invertQuat(quatFromDirection(axis)));
  return [
    { rotation: animate((axis) => quatFromDirection(axis)), scale: animate((_, amount): Vec3 => [1, 1, amount]) },
    { rotation: inverseRotation },
  ];
}

/** A static link without its identity components. */
function omitIdentityParts({ position, rotation, scale }: NodeProps): NodeProps {
  const differs = (value: unknown, identity: readonly number[]): boolean =>
    (value as number[]).some((part, i) => Math.abs(part - identity[i]) > 1e-15);
  return {
    ...(differs(position, [0, 0, 0]) && { position }),
    ...(differs(rotation, [0, 0, 0, 1]) && { rotation }),
    ...(differs(scale, [1, 1, 1]) && { scale }),
  };
}

/** One link equal to `inner` followed by `outer`, if a single translation, rotation and scale can represent that. */
function mergeLinks(outer: NodeProps, inner: NodeProps): NodeProps | undefined {
  if (outer.pose || inner.pose || outer.scale || (outer.rotation && (inner.position || inner.rotation)))
    return undefined;
  if (!outer.position || !inner.position) return { ...outer, ...inner };
  const first = sampler(outer.position);
  const second = sampler(inner.position);
  return { ...inner, position: (t) => vec3.add(first(t), second(t)) };
}

/** Node properties, outermost first, whose composition equals `transforms`. */
export function createLinks(transforms: readonly Transform[], interpreter: Interpreter): NodeProps[] {
  const links: NodeProps[] = [];
  const append = (added: readonly NodeProps[]): void => {
    for (const link of added) {
      const merged = links.length > 0 ? mergeLinks(links[links.length - 1], link) : undefined;
      links.splice(merged ? -1 : links.length, 1, merged ?? link);
    }
  };
  let end = transforms.length;
  const appendStaticFrom = (start: number): void => {
    if (start < end)
      append(
        chainFromMatrix(composeTransforms(transforms.slice(start, end), interpreter))
          .map(omitIdentityParts)
          .filter((link) => Object.keys(link).length > 0),
      );
    end = start - 1;
  };
  for (let i = transforms.length - 1; i >= 0; i--) {
    if (!transforms[i].values.some((value) => interpreter.isAnimated(value))) continue;
    appendStaticFrom(i + 1);
    append(createAnimatedLinks(transforms[i], interpreter));
  }
  appendStaticFrom(0);
  return links;
}
