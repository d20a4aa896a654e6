import { POSE_SIZE, ROTATION } from '../../../math/affine.ts';
import { IDENTITY_QUAT, multiplyQuats, type Quat, rotateVector } from '../../../math/quaternion.ts';
import { randomAt } from '../../../math/random.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { PART_SIZE, SIZE, VERTEX } from '../turtle/parts.ts';
import type { PlantRig } from './rig.ts';

/** Gust and flutter frequencies in radians per second, each with an integer number of cycles per `period`. */
function getAngularFrequencies(period: number): number[] {
  return [4, 1.7].map((seconds) => (2 * Math.PI * Math.max(1, Math.round(period / seconds))) / period);
}

/** Returns the Euler angles, in degrees, of a figure with no joints that sways rigidly. */
export function createWindRotation(strength: number, period: number): (t: number) => Vec3 {
  const [gustFrequency, flutterFrequency] = getAngularFrequencies(period);
  return (t) => [
    2 * strength * Math.cos(gustFrequency * t),
    0,
    -strength * (2 + 4 * Math.sin(gustFrequency * t) + Math.sin(flutterFrequency * t)),
  ];
}

/**
 * Returns a function that applies a wind along +X to joint poses, periodic in `period` seconds. Each joint rotates
 * about its origin together with its descendants, so the plant stays connected. Long, thin parts bend most, and tips
 * flutter.
 */
export function createWindDeformer(
  { groups, bindParts, lengths }: PlantRig,
  size: number,
  strength: number,
  period: number,
  seed: number,
): (poses: Float64Array, t: number) => void {
  const { parents, endParts, starts, items, count } = groups;
  const compliances = lengths.map((length, group) => {
    const root = items[starts[group]];
    if (bindParts.getType(root) === VERTEX) return 0;
    const stiffness = 1 + (bindParts.numbers[PART_SIZE * root + SIZE] / (0.012 * size)) ** 2;
    return strength * (endParts[group] < 0 ? 0.3 : (1.1 * length) / size / stiffness);
  });
  // Limits the accumulated rotation, which would otherwise coil a long chain.
  const cumulativeCompliances = compliances.slice();
  for (let group = 0; group < count; group++)
    cumulativeCompliances[group] += parents[group] < 0 ? 0 : cumulativeCompliances[parents[group]];
  const attenuation = Math.min(
    1,
    (1.5 * strength) / cumulativeCompliances.reduce((max, total) => Math.max(max, total), 1e-9),
  );
  const [gustFrequency, flutterFrequency] = getAngularFrequencies(period);
  return (poses, t) => {
    const rotations: Quat[] = [];
    const restPositions: Vec3[] = [];
    const origins: Vec3[] = [];
    for (let group = 0, offset = 0; group < count; group++, offset += POSE_SIZE) {
      const parent = parents[group];
      const restPosition = vec3.fromArray(poses.subarray(offset, offset + 3), 0);
      const gustPhase = gustFrequency * t - (3 * restPosition[0]) / size;
      const flutterPhase = flutterFrequency * t + 2 * Math.PI * randomAt(seed, group);
      const z =
        -0.5 * attenuation * compliances[group] * (0.25 + 0.55 * Math.sin(gustPhase) + 0.4 * Math.sin(flutterPhase));
      const x =
        0.5 *
        attenuation *
        compliances[group] *
        (0.2 * Math.cos(gustPhase + (4 * restPosition[2]) / size) + 0.3 * Math.cos(flutterPhase));
      const inverseNorm = 1 / Math.sqrt(1 + x * x + z * z);
      restPositions.push(restPosition);
      origins.push(
        parent < 0
          ? restPosition
          : vec3.add(
              origins[parent],
              rotateVector(rotations[parent], vec3.subtract(restPosition, restPositions[parent])),
            ),
      );
      rotations.push(
        multiplyQuats([x * inverseNorm, 0, z * inverseNorm, inverseNorm], rotations[parent] ?? IDENTITY_QUAT),
      );
      const rotationOffset = offset + ROTATION;
      poses.set(origins[group], offset);
      poses.set(
        multiplyQuats(rotations[group], [
          poses[rotationOffset],
          poses[rotationOffset + 1],
          poses[rotationOffset + 2],
          poses[rotationOffset + 3],
        ]),
        rotationOffset,
      );
    }
  };
}
