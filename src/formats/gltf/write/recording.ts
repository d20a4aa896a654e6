import { checkLimit, LIMITS } from '../../../base/limits.ts';
import { ATTRIBUTE_NAMES, type Attribute, type Mesh } from '../../../geometry/mesh/mesh.ts';
import { getDiagonal } from '../../../math/aabb.ts';
import { POSE_SIZE, POSITION, ROTATION, SCALE } from '../../../math/affine.ts';
import { arraysEqual, createRange } from '../../../math/arrays.ts';
import { Interner } from '../../../math/intern.ts';
import type { Clip } from '../../../scene/runtime/clip.ts';
import { createExtremePointCache } from '../../../scene/runtime/extreme-points.ts';
import { ANIMATED, type Frame, type Layout } from '../../../scene/runtime/layout.ts';
import type { ResolvedMaterial } from '../../../scene/runtime/material.ts';
import { computeVisibleBounds } from '../../../scene/runtime/snapshot.ts';
import { TOO_LARGE_HINT } from './buffer-builder.ts';
import { ChangeLog, OBJECT_BYTES } from './change-log.ts';

/** The poses and visibility of all nodes, or of the instances of one batch. */
export interface PoseLogs {
  readonly translation: ChangeLog;
  readonly rotation: ChangeLog;
  readonly scale: ChangeLog;
  readonly visible: ChangeLog;
}

export interface BatchLogs extends PoseLogs {
  readonly tints: ChangeLog;
}

/** Cancellation and progress reporting for a long job. */
export interface ProgressOptions {
  readonly signal?: AbortSignal;
  progress?(fraction: number, label?: string): void;
}

/** The scene's diagonal is measured in about this many frames. */
const MEASURED_FRAMES = 8;

function createPoseLogs(count: number): PoseLogs {
  const createLog = (offset: number, size: number): ChangeLog =>
    new ChangeLog(
      createRange(count, POSE_SIZE).map((poseOffset) => poseOffset + offset),
      size,
    );
  return {
    translation: createLog(POSITION, 3),
    rotation: createLog(ROTATION, 4),
    scale: createLog(SCALE, 3),
    visible: new ChangeLog(createRange(count), 1),
  };
}

function addPoses(logs: PoseLogs, poses: Float64Array, visible: Uint8Array): number {
  return (
    logs.translation.addFrame(poses) +
    logs.rotation.addFrame(poses) +
    logs.scale.addFrame(poses) +
    logs.visible.addFrame(visible)
  );
}

function listArrays(mesh: Mesh): (Float32Array | Uint32Array | Int32Array | undefined)[] {
  const { positions, faceStarts, cornerVertices, holeStarts, faceMaterials, lines } = mesh;
  const attributes = ATTRIBUTE_NAMES.flatMap((name) => [mesh[name]?.values, mesh[name]?.cornerIndices]);
  return [
    positions,
    faceStarts,
    cornerVertices,
    holeStarts,
    faceMaterials,
    lines?.starts,
    lines?.vertices,
    lines?.materials,
    ...attributes,
  ];
}

/** A clip sampled at every frame. */
export class Recording {
  readonly nodes: PoseLogs;
  readonly batches: readonly BatchLogs[];
  /** Per geometry and frame. Identical frames share one object. A static geometry has one entry. */
  readonly meshes: Mesh[][];
  /** Per material and frame. A static material has one entry. */
  readonly materials: ResolvedMaterial[][];
  /** The lights and cameras of the first frame, and whether any later frame differs. */
  lightsAndCameras: Pick<Frame, 'lights' | 'cameraSpans'> = { lights: [], cameraSpans: [] };
  areLightsOrCamerasAnimated = false;
  /** The largest diagonal of a measured frame. */
  diagonal = 0;
  /** The memory used by the recording, and a lower bound on the file size at any tolerance. */
  readonly bytes = { memory: 0, file: 0 };
  private readonly layout: Layout;
  private readonly states: Interner<Mesh>[];
  private readonly latestSources: Mesh[] = [];
  private readonly areNodesAnimated: boolean;
  private frameCount = 0;

  constructor(layout: Layout) {
    this.layout = layout;
    this.nodes = createPoseLogs(layout.parents.length);
    this.areNodesAnimated = layout.varies.some((flags) => flags & (ANIMATED.pose | ANIMATED.visible));
    this.batches = layout.batches.map(({ count }) => ({
      ...createPoseLogs(count),
      tints: new ChangeLog(createRange(count, 3), 3),
    }));
    this.meshes = layout.geometries.map(() => []);
    this.states = layout.geometries.map(() => new Interner());
    this.materials = layout.lookVaries.map(() => []);
  }

  addFrame(frame: Frame): void {
    const { layout, bytes } = this;
    const isFirst = this.frameCount++ === 0;
    if (isFirst || this.areNodesAnimated) bytes.memory += addPoses(this.nodes, frame.poses, frame.visible);
    frame.batches.forEach(({ poses, visible, tints }, i) => {
      if (isFirst || layout.batches[i].varies)
        bytes.memory += addPoses(this.batches[i], poses, visible) + this.batches[i].tints.addFrame(tints);
    });
    frame.meshes.forEach((mesh, i) => {
      if (isFirst || layout.geometries[i].varies !== 'nothing') this.meshes[i].push(this.snapshotMesh(mesh, i));
    });
    frame.looks.forEach((material, i) => {
      if (!(isFirst || layout.lookVaries[i])) return;
      if (material !== this.materials[i].at(-1)) bytes.memory += OBJECT_BYTES / 2;
      this.materials[i].push(material);
    });
    const optics = { lights: [...frame.lights], cameraSpans: [...frame.cameraSpans] };
    if (isFirst) this.lightsAndCameras = optics;
    else this.areLightsOrCamerasAnimated ||= JSON.stringify(optics) !== JSON.stringify(this.lightsAndCameras);
  }

  private snapshotMesh(mesh: Mesh, geometry: number): Mesh {
    const { varies } = this.layout.geometries[geometry];
    const previous = this.meshes[geometry].at(-1);
    const isUnchanged = mesh === this.latestSources[geometry];
    this.latestSources[geometry] = mesh;
    if (varies === 'nothing' || (previous && isUnchanged)) return previous ?? mesh;
    // A deforming mesh reuses its arrays, and a remeshed one may.
    const copyIfChanged = (values: Float32Array, old?: Float32Array): Float32Array => {
      if (old && arraysEqual(values, old)) return old;
      this.bytes.memory += OBJECT_BYTES + values.byteLength;
      return values.slice();
    };
    const copyAttribute = (current?: Attribute, old?: Attribute): Attribute | undefined =>
      current && { ...current, values: copyIfChanged(current.values, old?.values) };
    if (varies === 'vertices') {
      const snapshot = {
        ...mesh,
        positions: copyIfChanged(mesh.positions, previous?.positions),
        normals: copyAttribute(mesh.normals, previous?.normals),
        colors: copyAttribute(mesh.colors, previous?.colors),
      };
      return previous &&
        snapshot.positions === previous.positions &&
        snapshot.normals?.values === previous.normals?.values &&
        snapshot.colors?.values === previous.colors?.values
        ? previous
        : snapshot;
    }
    const { materials, faceNames, ...arrays } = mesh;
    const snapshot = structuredClone(arrays);
    return this.states[geometry].get(String(mesh.smoothAngle), listArrays(snapshot), () => {
      this.bytes.memory += listArrays(snapshot).reduce(
        (sum, array) => sum + (array?.byteLength ?? 0),
        2 * OBJECT_BYTES,
      );
      this.bytes.file += mesh.positions.byteLength * (mesh.smoothAngle === 0 ? 1 : 2) + 2 * mesh.cornerVertices.length;
      return snapshot;
    });
  }
}

function checkSize({ memory, file }: Recording['bytes']): void {
  checkLimit('glbBytes', file, 'the glTF file would be about #', TOO_LARGE_HINT);
  checkLimit('bakeSampleBytes', memory, 'the frames to bake would take about # of memory', TOO_LARGE_HINT);
}

/** Estimates the mean bytes per frame from a few pairs of consecutive frames. */
function estimateBytesPerFrame(clip: Clip, times: Float64Array): Recording['bytes'] {
  const PAIR_COUNT = 4;
  const mean = { memory: 0, file: 0 };
  for (let pair = 0; pair < PAIR_COUNT; pair++) {
    const frame = Math.floor(((pair + 0.5) / PAIR_COUNT) * (times.length - 1));
    const trial = new Recording(clip.layout);
    trial.addFrame(clip.seek(times[frame]));
    const { memory, file } = trial.bytes;
    trial.addFrame(clip.seek(times[frame + 1]));
    mean.memory += (trial.bytes.memory - memory) / PAIR_COUNT;
    mean.file += (trial.bytes.file - file) / PAIR_COUNT;
  }
  return mean;
}

/**
 * Samples every frame. Once the growth so far extrapolates past a limit, it estimates the total, and throws if that
 * exceeds it too.
 */
export function recordClip(clip: Clip, times: Float64Array, { signal, progress }: ProgressOptions): Recording {
  const recording = new Recording(clip.layout);
  const { bytes } = recording;
  const getExtremePoints = createExtremePointCache();
  let hasEstimated = false;
  times.forEach((t, n) => {
    signal?.throwIfAborted();
    progress?.(n / times.length, 'sampling');
    const previous = { ...bytes };
    const frame = clip.seek(t);
    recording.addFrame(frame);
    if (n % Math.ceil(times.length / MEASURED_FRAMES) === 0 || n === times.length - 1 || recording.diagonal === 0) {
      recording.diagonal = Math.max(
        recording.diagonal,
        getDiagonal(computeVisibleBounds(clip.layout, frame, getExtremePoints)),
      );
    }
    checkSize(bytes);
    const extrapolate = ({ memory, file }: Recording['bytes']): Recording['bytes'] => ({
      memory: bytes.memory + memory * (times.length - 1 - n),
      file: bytes.file + file * (times.length - 1 - n),
    });
    const roughEstimate = extrapolate({ memory: bytes.memory - previous.memory, file: bytes.file - previous.file });
    if (
      n === 0 ||
      hasEstimated ||
      (roughEstimate.memory <= LIMITS.bakeSampleBytes && roughEstimate.file <= LIMITS.glbBytes)
    )
      return;
    hasEstimated = true;
    checkSize(extrapolate(estimateBytesPerFrame(clip, times)));
  });
  return recording;
}
