import { formatValue, InputError, isInputError } from '../../base/errors.ts';
import { POSE_SIZE, ROTATION, SCALE } from '../../math/affine.ts';
import { pathOf } from '../graph/paths.ts';
import type { Tree } from './layout.ts';

/** Adds the node path and the time to an `InputError`. Any other error is returned unchanged. */
export function addNodeContext(error: unknown, tree: Tree, node: number, t?: number): unknown {
  if (!isInputError(error)) return error;
  const timeText = t === undefined ? '' : ` at ${Number(t.toFixed(4))} s`;
  return error.within({
    item: [`node ${formatValue(pathOf(tree, node))}${timeText}`, error.at?.item].filter(Boolean).join(', '),
  });
}

export function isPoseFinite(poses: Float64Array, offset: number): boolean {
  const sum =
    poses[offset] +
    poses[offset + 1] +
    poses[offset + 2] +
    poses[offset + 3] +
    poses[offset + 6] +
    poses[offset + 7] +
    poses[offset + 8] +
    poses[offset + 9];
  return Math.abs(sum) < 1e38;
}

/** Creates an error that names the non-finite component of a pose. `subject` prefixes the message. */
export function createPoseError(poses: Float64Array, offset: number, subject: string): InputError {
  const pose = poses.subarray(offset, offset + POSE_SIZE);
  const isInvalid = (components: Float64Array): boolean => components.some((value) => !(Math.abs(value) < 1e37));
  const position = pose.subarray(0, ROTATION);
  const scale = pose.subarray(SCALE);
  let problem = 'rotation is not finite';
  if (isInvalid(scale)) problem = `scale is ${formatValue(scale)}`;
  else if (isInvalid(position)) problem = `position is ${formatValue(position)}`;
  return new InputError(subject + problem, {
    hint: 'Expected three finite numbers. Check for a missing value, a division by zero or the square root of a negative number.',
  });
}
