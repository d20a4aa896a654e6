import type { Mesh } from '../geometry/mesh/mesh.ts';
import { IDENTITY_QUAT, invertQuat, multiplyQuats, type Quat, rotateVector } from '../math/quaternion.ts';
import type { Vec3 } from '../math/vec3.ts';
import * as vec3 from '../math/vec3.ts';
import { solveTwoBoneIk } from './two-bone-ik.ts';

/** A joint in the bind pose, in which no joint is rotated. */
export interface Bone {
  readonly name: string;
  readonly parent?: string;
  /** The joint's position in model space. */
  readonly at: Vec3;
  /** The IK pole vector, for the first joint of a two-bone limb. The limb's other two joints are the next two bones. */
  readonly pole?: Vec3;
}

/** A skinned mesh and its bones, parents first. Bone 0 is the root and bone 1 is the body. */
export interface Figure {
  readonly bones: readonly Bone[];
  readonly mesh: Mesh;
}

interface LimbRestPose {
  readonly lengths: readonly [number, number];
  readonly hangingFromRest: readonly Quat[];
}

/**
 * The mutable pose of a figure, with forward and inverse kinematics. Set parents before children. Positions and
 * rotations are in the space of the figure's node unless stated otherwise.
 */
export class Skeleton {
  /** Local translation per bone, in its parent's space. */
  readonly offsets: Vec3[];
  /** Local rotation per bone. */
  readonly turns: Quat[];
  /** Parent index per bone, or -1 for the root. */
  readonly parents: readonly number[];
  private readonly indexByName: Readonly<Record<string, number>>;
  private readonly limbs: readonly (LimbRestPose | undefined)[];

  constructor(bones: readonly Bone[]) {
    this.indexByName = Object.fromEntries(bones.map(({ name }, i) => [name, i]));
    this.parents = bones.map(({ parent }) => (parent ? this.indexByName[parent] : -1));
    this.offsets = bones.map(({ at }, i) => vec3.subtract(at, bones[this.parents[i]]?.at ?? [0, 0, 0]));
    this.turns = bones.map(() => IDENTITY_QUAT);
    this.limbs = bones.map(({ at: root, pole }, i) => {
      if (!pole) return undefined;
      const lengths = [vec3.distance(root, bones[i + 1].at), vec3.distance(bones[i + 1].at, bones[i + 2].at)] as const;
      return {
        lengths,
        hangingFromRest: solveTwoBoneIk({ root, lengths, pole }, bones[i + 2].at).rotations.map(invertQuat),
      };
    });
  }

  private computeRotation(boneIndex: number): Quat {
    return boneIndex < 0
      ? IDENTITY_QUAT
      : multiplyQuats(this.computeRotation(this.parents[boneIndex]), this.turns[boneIndex]);
  }

  private computePosition(boneIndex: number): Vec3 {
    let position = this.offsets[boneIndex];
    for (let ancestorIndex = this.parents[boneIndex]; ancestorIndex >= 0; ancestorIndex = this.parents[ancestorIndex])
      position = vec3.add(this.offsets[ancestorIndex], rotateVector(this.turns[ancestorIndex], position));
    return position;
  }

  private setRotation(boneIndex: number, rotation: Quat): void {
    this.turns[boneIndex] = multiplyQuats(invertQuat(this.computeRotation(this.parents[boneIndex])), rotation);
  }

  /** Returns a joint's rotation in the figure's space. */
  rotationOf(name: string): Quat {
    return this.computeRotation(this.indexByName[name]);
  }

  /** Returns a joint's position in the figure's space. */
  placeOf(name: string): Vec3 {
    return this.computePosition(this.indexByName[name]);
  }

  /** Sets a joint's local rotation. */
  turn(name: string, rotation: Quat): void {
    this.turns[this.indexByName[name]] = rotation;
  }

  /** Sets a joint's rotation in the figure's space. */
  orient(name: string, rotation: Quat): void {
    this.setRotation(this.indexByName[name], rotation);
  }

  /** Sets the transforms of the root and the body, the only joints with an animated translation. */
  stand(position: Vec3, rootRotation: Quat, bodyPosition: Vec3, bodyRotation: Quat): void {
    this.offsets[0] = position;
    this.turns[0] = rootRotation;
    this.offsets[1] = rotateVector(invertQuat(rootRotation), vec3.subtract(bodyPosition, position));
    this.setRotation(1, bodyRotation);
  }

  /**
   * Solves two-bone IK so that the limb ends at `target`. `isHyperextended` reverses the bend while the limb still
   * faces `pole`.
   */
  reach(name: string, target: Vec3, pole: Vec3, isHyperextended = false): void {
    const boneIndex = this.indexByName[name];
    const { lengths, hangingFromRest } = this.limbs[boneIndex] as LimbRestPose;
    const bendPole: Vec3 = isHyperextended ? [-pole[0], -pole[1], -pole[2]] : pole;
    solveTwoBoneIk({ root: this.computePosition(boneIndex), lengths, pole: bendPole }, target).rotations.forEach(
      (rotation, i) => {
        const limbRotation = isHyperextended ? multiplyQuats(rotation, [0, 1, 0, 0]) : rotation;
        this.setRotation(boneIndex + i, multiplyQuats(limbRotation, hangingFromRest[i]));
      },
    );
  }
}
