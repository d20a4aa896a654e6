import { validateBytes } from 'gltf-validator';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { AnimationMixer, LoopOnce, Matrix4, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { getUsedPositions } from '../../src/geometry/mesh/measure.ts';
import { computePointBounds, getDiagonal, unionBounds } from '../../src/math/aabb.ts';
import { transformPoints } from '../../src/math/affine.ts';
import { growArray } from '../../src/math/arrays.ts';
import { getKeyTimes } from '../../src/scene/animation/sampling.ts';
import { computeVisibleBounds, forEachInstance } from '../../src/scene/runtime/snapshot.ts';

/** The errors that the Khronos glTF validator reports. */
export async function getValidatorErrors(bytes) {
  const { issues } = await validateBytes(bytes, {
    maxIssues: 50,
    ignoredIssues: ['UNUSED_OBJECT', 'NODE_EMPTY', 'ACCESSOR_INDEX_TRIANGLE_DEGENERATE'],
  });
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} at ${pointer}`);
}

export function parseGlbJson(glb) {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  return JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length)));
}

const vertexDataCache = new WeakMap();

/** The attributes of a geometry's indexed vertices as flat, denormalised arrays. Morph targets are read on first use. */
function getVertexData(geometry) {
  return vertexDataCache.getOrInsertComputed(geometry, () => {
    const indices = [...new Set(geometry.index.array)].sort((a, b) => a - b);
    const read = (attribute) => {
      const { itemSize } = attribute;
      const values = new Float32Array(itemSize * indices.length);
      for (let i = 0; i < indices.length; i++)
        for (let k = 0; k < itemSize; k++) values[itemSize * i + k] = attribute.getComponent(indices[i], k);
      return values;
    };
    const { position, skinIndex, skinWeight } = geometry.attributes;
    const targets = new Map();
    return {
      positions: read(position),
      joints: skinIndex && read(skinIndex),
      weights: skinWeight && read(skinWeight),
      getTarget: (index) => targets.getOrInsertComputed(index, () => read(geometry.morphAttributes.position[index])),
    };
  });
}

/**
 * An object's world-space vertices, from the matrices and morph weights that three.js has computed. It is the vertex
 * shader's arithmetic in flat loops, because `getVertexPosition` is too slow to run at every frame.
 */
function computeWorldPositions(object) {
  const { positions, joints, weights, getTarget } = getVertexData(object.geometry);
  const points = new Float64Array(positions);
  object.morphTargetInfluences?.forEach((weight, index) => {
    if (weight === 0) return;
    const target = getTarget(index);
    for (let i = 0; i < points.length; i++) points[i] += weight * target[i];
  });
  const matrices = object.skeleton?.bones.map(
    (bone, index) =>
      new Matrix4()
        .multiplyMatrices(object.matrixWorld, object.bindMatrixInverse)
        .multiply(bone.matrixWorld)
        .multiply(object.skeleton.boneInverses[index])
        .multiply(object.bindMatrix).elements,
  );
  const influenceCount = matrices ? 4 : 1;
  for (let offset = 0, influence = 0; offset < points.length; offset += 3) {
    const x = points[offset];
    const y = points[offset + 1];
    const z = points[offset + 2];
    points[offset] = points[offset + 1] = points[offset + 2] = 0;
    for (let k = 0; k < influenceCount; k++, influence++) {
      const weight = matrices ? weights[influence] : 1;
      if (weight === 0) continue;
      const m = matrices ? matrices[joints[influence]] : object.matrixWorld.elements;
      points[offset] += weight * (m[0] * x + m[4] * y + m[8] * z + m[12]);
      points[offset + 1] += weight * (m[1] * x + m[5] * y + m[9] * z + m[13]);
      points[offset + 2] += weight * (m[2] * x + m[6] * y + m[10] * z + m[14]);
    }
  }
  return points;
}

const hasZeroScale = (object) => object.matrixWorld.getMaxScaleOnAxis() === 0;

/** Loads a GLB into stock three.js. Node cannot decode images, so textures are blank. */
export async function loadInThree(glb) {
  const loader = new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(glb.slice().buffer, '');
  const mixer = new AnimationMixer(scene);
  const actions = animations.map((animation) =>
    Object.assign(mixer.clipAction(animation).setLoop(LoopOnce, 1), { clampWhenFinished: true }),
  );
  const seek = (t) => {
    for (const action of actions) action.reset().play();
    mixer.setTime(t);
    scene.updateMatrixWorld(true);
  };
  /** Each mesh with a nonzero scale at `t`, with its vertices in world space. */
  const getVisibleMeshes = (t) => {
    seek(t);
    const meshes = [];
    scene.traverse((object) => {
      if (object.geometry && !hasZeroScale(object) && !object.skeleton?.bones.every(hasZeroScale))
        meshes.push({ object, points: computeWorldPositions(object) });
    });
    return meshes;
  };
  return { scene, animations, seek, getVisibleMeshes };
}

/** Returns a nearest-neighbour query over flat xyz `points`, by spatial hashing. It returns an offset, or -1 if no point is within about `radius`. */
function createNearestQuery(points, radius) {
  const mask = 2 ** Math.ceil(Math.log2(points.length + 1)) - 1;
  const toCell = (value) => Math.floor(value / (2 * radius));
  const hashCell = (x, y, z) => (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & mask;
  const heads = new Int32Array(mask + 1).fill(-1);
  const next = new Int32Array(points.length);
  for (let offset = 0; offset < points.length; offset += 3) {
    const bucket = hashCell(toCell(points[offset]), toCell(points[offset + 1]), toCell(points[offset + 2]));
    next[offset] = heads[bucket];
    heads[bucket] = offset;
  }
  return (px, py, pz) => {
    let nearest = -1;
    let minSquared = Infinity;
    for (let x = toCell(px - radius); x <= toCell(px + radius); x++)
      for (let y = toCell(py - radius); y <= toCell(py + radius); y++)
        for (let z = toCell(pz - radius); z <= toCell(pz + radius); z++)
          for (let offset = heads[hashCell(x, y, z)]; offset >= 0; offset = next[offset]) {
            const squared = getDistanceSquared(points, offset, px, py, pz);
            if (squared < minSquared) {
              minSquared = squared;
              nearest = offset;
            }
          }
    return nearest;
  };
}

function getDistanceSquared(points, offset, x, y, z) {
  if (offset < 0 || offset >= points.length) return Infinity;
  const dx = points[offset] - x;
  const dy = points[offset + 1] - y;
  const dz = points[offset + 2] - z;
  return dx * dx + dy * dy + dz * dz;
}

/**
 * The maximum directed Hausdorff distance over a sequence of frames. A point cannot raise the maximum if any target point
 * is within it, so the match of the previous frame and the successor of the previous match are tried before a search.
 */
class DirectedHausdorff {
  maxSquared = 0;
  matches = new Int32Array(0);

  constructor(searchRadius) {
    this.searchRadius = searchRadius;
  }

  /** Both are lists of flat xyz arrays. Source arrays whose diagonal is within the search radius are ignored. */
  addFrame(sources, targets) {
    const sumLengths = (arrays) => arrays.reduce((sum, { length }) => sum + length, 0);
    const points = new Float64Array(sumLengths(targets));
    let length = 0;
    for (const target of targets) {
      points.set(target, length);
      length += target.length;
    }
    if (3 * this.matches.length < sumLengths(sources)) this.matches = growArray(this.matches, sumLengths(sources) / 3);
    const { matches, searchRadius } = this;
    let findNearest;
    let index = 0;
    let match = -3;
    for (const source of sources) {
      for (let offset = 0; offset < source.length; offset += 3, index++) {
        const x = source[offset];
        const y = source[offset + 1];
        const z = source[offset + 2];
        if (getDistanceSquared(points, matches[index], x, y, z) <= this.maxSquared) match = matches[index];
        else if (getDistanceSquared(points, match + 3, x, y, z) <= this.maxSquared) match += 3;
        else {
          findNearest ??= createNearestQuery(points, searchRadius);
          match = findNearest(x, y, z);
          const squared = getDistanceSquared(points, match, x, y, z);
          if (squared > this.maxSquared && !(getDiagonal(computePointBounds(source)) <= searchRadius))
            this.maxSquared = squared;
        }
        matches[index] = match;
      }
    }
  }
}

/** The Hausdorff distance between two lists of flat xyz arrays. Above `searchRadius` it is an upper bound, up to Infinity. */
export function getHausdorffDistance(a, b, searchRadius) {
  return getMaxHausdorffDistance([[a, b]], searchRadius);
}

function getMaxHausdorffDistance(pairs, searchRadius) {
  const forward = new DirectedHausdorff(searchRadius);
  const backward = new DirectedHausdorff(searchRadius);
  for (const [a, b] of pairs) {
    forward.addFrame(a, b);
    backward.addFrame(b, a);
  }
  return Math.sqrt(Math.max(forward.maxSquared, backward.maxSquared));
}

/** The world-space vertices of each visible instance at `t`. */
export function getClipPoints(clip, t) {
  const instances = [];
  const usedPositions = new Map();
  forEachInstance(clip.layout, clip.seek(t), (mesh, matrix) =>
    instances.push(transformPoints(matrix, usedPositions.getOrInsertComputed(mesh, getUsedPositions))),
  );
  return instances;
}

/** The maximum error of a GLB in three.js over every baked frame of the clip, as a fraction of the scene's diagonal. */
export async function getReplayError(clip, glb, { fps = 30 } = {}) {
  const player = await loadInThree(glb);
  const times = getKeyTimes(clip.layout, fps);
  // A few frames give the scale of the search radius. The loop below extends the diagonal to all frames.
  const sampledTimes = times.filter((_, n) => n % Math.ceil(times.length / 8) === 0 || n === times.length - 1);
  let diagonal = Math.max(...sampledTimes.map((t) => getDiagonal(computeVisibleBounds(clip.layout, clip.seek(t)))));
  const searchRadius = 0.003 * diagonal;
  const frames = times.values().map((t) => {
    const expected = getClipPoints(clip, t);
    diagonal = Math.max(diagonal, getDiagonal(unionBounds(expected.map(computePointBounds))));
    return [expected, player.getVisibleMeshes(t).map(({ points }) => points)];
  });
  return getMaxHausdorffDistance(frames, searchRadius) / diagonal;
}
