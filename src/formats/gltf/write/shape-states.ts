import type { GLTF } from '@gltf-transform/core';
import { TEXTURE_SLOTS } from '../../../geometry/mesh/material.ts';
import { linearFromSrgb, srgbFromLinear } from '../../../math/color.ts';
import type { ShapeLayout } from '../../../scene/runtime/layout.ts';
import { applyTint, getAnimatableValues, type ResolvedMaterial } from '../../../scene/runtime/material.ts';
import type { BufferBuilder } from './buffer-builder.ts';
import { type BakedMesh, COLOR_TOLERANCE, getColorDistance } from './geometry.ts';
import { chooseStates, MAX_STATES } from './key-reduction.ts';
import type { MaterialTable } from './material-table.ts';
import type { Recording } from './recording.ts';

/** One appearance of a shape: a glTF mesh, and the frames in which it is visible. */
export interface ShapeState {
  readonly mesh: number;
  readonly morphSampler?: number;
  /** Undefined if it is visible in all frames. */
  readonly frames?: readonly number[];
}

/** Indexes a list that has one entry per frame, or one entry for all frames. */
function getAtFrame<T>(list: ArrayLike<T>, frame: number): T {
  return list[Math.min(frame, list.length - 1)];
}

/** Computes the states of shapes and instances, and creates a glTF mesh for each distinct one. */
export class ShapeStateBuilder {
  readonly meshes: GLTF.IMesh[] = [];
  hasVideo = false;
  /** Identifies the shape or instance being processed. */
  private ownerIndex = 0;
  private readonly materialTracks: readonly (readonly ResolvedMaterial[])[];
  private readonly materials: MaterialTable;
  private readonly buffers: BufferBuilder;
  private readonly frameCount: number;
  private readonly meshCache = new Map<BakedMesh, Map<string, number>>();
  private readonly materialIndices = new Map<ResolvedMaterial, number[]>();

  constructor(recording: Recording, materials: MaterialTable, buffers: BufferBuilder, frameCount: number) {
    this.materials = materials;
    this.buffers = buffers;
    this.frameCount = frameCount;
    this.materialTracks = recording.materials.map((tracks) => {
      this.hasVideo ||= tracks.some((material) => (material.emissiveTexture ?? material.texture)?.video);
      if (new Set(tracks).size === 1) return [tracks[0]];
      if (new Set(tracks.map((material) => (material.texture ?? material.emissiveTexture)?.bytes)).size <= MAX_STATES)
        return tracks;
      this.hasVideo = true;
      const firstEmissive = tracks.find((material) => material.emissiveTexture)?.emissiveTexture;
      return tracks.map((material) => ({
        ...material,
        texture: tracks[0].texture,
        emissiveTexture: material.emissiveTexture && firstEmissive,
      }));
    });
  }

  /** `tints` has one colour per frame or one for all frames, and `visible` likewise one flag. */
  getStates(
    shape: ShapeLayout,
    name: string,
    geometry: readonly BakedMesh[],
    tints?: Float32Array,
    visible: ArrayLike<number> = [1],
  ): ShapeState[] {
    this.ownerIndex++;
    const tracks = shape.materials.map((index) => this.materialTracks[index]);
    const animatedTracks = tracks.filter((list) => list.length > 1);
    const areTintsAnimated = tints !== undefined && tints.length > 3;
    const getState = (frame: number, representative: number): ShapeState | undefined => {
      const baked = getAtFrame(geometry, frame);
      if (!getAtFrame(visible, frame) || baked.parts.length === 0) return undefined;
      const partMaterials = baked.parts.map(({ material }) =>
        getAtFrame(tracks[material + 1] ?? tracks[0], representative),
      );
      const tint = tints && getTint(tints, areTintsAnimated ? representative : 0, areTintsAnimated);
      const materialIndices = partMaterials.map((material) =>
        tint
          ? this.materials.add(applyTint(material, tint, 0), baked.hasUvs)
          : this.getMaterialIndex(material, baked.hasUvs),
      );
      return { mesh: this.getMeshIndex(baked, materialIndices, name), morphSampler: baked.morphSampler };
    };
    if (animatedTracks.length === 0 && !areTintsAnimated && visible.length === 1 && geometry.length === 1)
      return [getState(0, 0) ?? []].flat();

    const frameValues = Array.from({ length: this.frameCount }, (_, frame) => [
      ...animatedTracks.flatMap((list) => getAnimatableValues(list[frame])),
      ...(areTintsAnimated ? tints.subarray(3 * frame, 3 * frame + 3) : []),
    ]);
    const distance = (a: number, b: number): number =>
      animatedTracks.some((list) => TEXTURE_SLOTS.some((slot) => list[a][slot] !== list[b][slot]))
        ? 2
        : getColorDistance(frameValues[a], frameValues[b]);
    const representatives = chooseStates(this.frameCount, distance, COLOR_TOLERANCE);
    const states = new Map<number, ShapeState & { frames: number[] }>();
    let state: ShapeState | undefined;
    for (let frame = 0; frame < this.frameCount; frame++) {
      const isUnchanged =
        frame > 0 &&
        [representatives, visible, geometry].every(
          (list) => getAtFrame<unknown>(list, frame) === getAtFrame<unknown>(list, frame - 1),
        );
      const current = isUnchanged ? state : getState(frame, representatives[frame]);
      if (current) states.getOrInsertComputed(current.mesh, () => ({ ...current, frames: [] })).frames.push(frame);
      state = current;
    }
    return Array.from(states.values(), (entry) =>
      entry.frames.length === this.frameCount ? { ...entry, frames: undefined } : entry,
    );
  }

  private getMaterialIndex(material: ResolvedMaterial, hasUvs: boolean): number {
    const indices = this.materialIndices.getOrInsertComputed(material, () => []);
    indices[Number(hasUvs)] ??= this.materials.add(material, hasUvs);
    return indices[Number(hasUvs)];
  }

  private getMeshIndex(baked: BakedMesh, materials: readonly number[], name: string): number {
    return this.meshCache
      .getOrInsertComputed(baked, () => new Map<string, number>())
      .getOrInsertComputed(
        baked.morphSampler !== undefined && materials.length > 1 ? `${materials} ${this.ownerIndex}` : materials.join(),
        () => {
          const { length } = baked.primitives;
          this.buffers.countBytes(length * (80 + 30 * (baked.primitives[0].targets?.length ?? 0)), 300 + 100 * length);
          return (
            this.meshes.push({
              name: name || undefined,
              primitives: baked.primitives.map((primitive, i) => ({ ...primitive, material: materials[i] })),
            }) - 1
          );
        },
      );
  }
}

/**
 * An instance's colour, or undefined for white. An animated one is quantised to 8 bits, so that instances can share
 * materials.
 */
function getTint(tints: Float32Array, frame: number, isQuantized: boolean): ArrayLike<number> | undefined {
  const offset = 3 * frame;
  if (tints[offset] === 1 && tints[offset + 1] === 1 && tints[offset + 2] === 1) return undefined;
  const tint = tints.subarray(offset, offset + 3);
  return isQuantized ? tint.map((value) => linearFromSrgb(Math.round(255 * srgbFromLinear(value)) / 255)) : tint;
}
