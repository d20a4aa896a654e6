import { Matrix4, Vector3 } from 'three';
import { forEachInstance } from '../../src/scene/runtime/snapshot.ts';

// Brute-force checks on the frames of a brick clip. They share no code with the generator.

/** Each visible brick of a frame as an oriented box without studs, in stud pitches. */
export function getBrickBoxes(clip, t) {
  const frame = clip.seek(t);
  const pitch = clip.scene.children[0].props.scale;
  const boxes = [];
  forEachInstance(clip.layout, frame, (_mesh, m, { batch }, instanceIndex) => {
    const id = clip.layout.batches[batch].names[instanceIndex];
    const [short, long] = /(\d+)x(\d+)/.exec(id).slice(1).map(Number);
    const [x, y, z, center] = [0, 3, 6, 9].map((offset) => new Vector3().fromArray(m, offset).divideScalar(pitch));
    const edges = [x.multiplyScalar(long / 2), y.multiplyScalar(0.6), z.multiplyScalar(short / 2)];
    const halfExtent = ['x', 'y', 'z'].map((axis) => edges.reduce((sum, edge) => sum + Math.abs(edge[axis]), 0));
    const color = [...frame.batches[batch].tints.subarray(3 * instanceIndex, 3 * instanceIndex + 3)];
    boxes.push({ id, center, edges, halfExtent, color });
  });
  return boxes;
}

/** The penetration depth of two oriented boxes by the separating axis test, or a value <= 0 if they are disjoint. */
export function computePenetration(a, b) {
  const offset = a.center.clone().sub(b.center);
  const edges = [...a.edges, ...b.edges];
  const testAxis = new Vector3();
  let minPenetration = Infinity;
  for (let i = 0; i < 6 && minPenetration > 0; i++) {
    for (let j = 0; j < i; j++) {
      if (testAxis.crossVectors(edges[i], edges[j]).length() < 1e-5 * edges[i].length() * edges[j].length()) continue;
      testAxis.normalize();
      minPenetration = Math.min(
        minPenetration,
        edges.reduce((sum, edge) => sum + Math.abs(edge.dot(testAxis)), 0) - Math.abs(offset.dot(testAxis)),
      );
    }
  }
  return minPenetration;
}

/** The boxes that penetrate another by more than 0.001 stud pitches. */
export function findOverlappingBoxes(boxes) {
  const sorted = boxes.toSorted((a, b) => a.center.x - a.halfExtent[0] - (b.center.x - b.halfExtent[0]));
  const overlapping = new Set();
  for (const [i, a] of sorted.entries()) {
    for (
      let j = i + 1;
      j < sorted.length && sorted[j].center.x - sorted[j].halfExtent[0] < a.center.x + a.halfExtent[0] - 0.001;
      j++
    ) {
      const b = sorted[j];
      if (Math.abs(a.center.y - b.center.y) > a.halfExtent[1] + b.halfExtent[1] - 0.001) continue;
      if (Math.abs(a.center.z - b.center.z) > a.halfExtent[2] + b.halfExtent[2] - 0.001) continue;
      if (computePenetration(a, b) > 0.001) overlapping.add(a).add(b);
    }
  }
  return overlapping;
}

export const sampleClipTimes = (clip, count) =>
  Array.from({ length: count + 1 }, (_, i) => (clip.layout.duration * i) / count);

/** The fraction of airborne bricks that overlap any brick, over all frames. */
export function computeOverlapFraction(clip, frameCount) {
  const restPositions = [0, clip.layout.duration].map(
    (t) => new Map(getBrickBoxes(clip, t).map(({ id, center }) => [id, center])),
  );
  const isAirborne = ({ id, center }) =>
    restPositions.every((positions) => !(positions.get(id)?.distanceTo(center) < 1e-6));
  let overlapCount = 0;
  let airborneCount = 0;
  for (const t of sampleClipTimes(clip, frameCount)) {
    const boxes = getBrickBoxes(clip, t);
    overlapCount += [...findOverlappingBoxes(boxes)].filter(isAirborne).length;
    airborneCount += boxes.filter(isAirborne).length;
  }
  return overlapCount / airborneCount;
}

/** Maps each cell that boxes at rest fill, as "x,y,z" from their minimum corner, to its box. */
export function mapCellsToBoxes(boxes) {
  const getMinCorner = ({ center, halfExtent }) => center.toArray().map((value, axis) => value - halfExtent[axis]);
  const min = [0, 1, 2].map((axis) => Math.min(...boxes.map((box) => getMinCorner(box)[axis])));
  const cells = new Map();
  const toCellCount = (value, axis) => {
    const count = value / (axis === 1 ? 1.2 : 1);
    if (Math.abs(count - Math.round(count)) > 1e-4) throw new Error(`a brick is off the grid: ${count}`);
    return Math.round(count);
  };
  for (const box of boxes) {
    const [x, y, z] = getMinCorner(box).map((value, axis) => toCellCount(value - min[axis], axis));
    const [width, , depth] = box.halfExtent.map((value, axis) => toCellCount(2 * value, axis));
    for (let i = 0; i < width * depth; i++) {
      const key = `${x + (i % width)},${y},${z + Math.floor(i / width)}`;
      if (cells.has(key)) throw new Error(`the cell ${key} is filled twice`);
      cells.set(key, box);
    }
  }
  return cells;
}

/**
 * Parses the bricks of an LDraw file as boxes with +Y up. `getPartBounds` returns a part's min and max of x, y and z.
 */
export function readLdraw(text, getPartBounds) {
  return text
    .split(/\r?\n/)
    .filter((line) => line.startsWith('1 '))
    .map((line) => {
      const [, color, ...tokens] = line.split(' ');
      const [x, y, z, a, b, c, d, e, f, g, h, i] = tokens.map(Number);
      const placement = new Matrix4().set(a, b, c, x, d, e, f, y, g, h, i, z, 0, 0, 0, 1);
      if (placement.determinant() !== 1) throw new Error(`a part is mirrored: ${line}`);
      const upright = new Matrix4().makeRotationX(Math.PI).multiply(placement);
      const [minX, maxX, , maxY, minZ, maxZ] = getPartBounds(tokens[12].replace('.dat', ''));
      const [min, max] = [new Vector3(minX, 0, minZ), new Vector3(maxX, maxY, maxZ)].map((corner) =>
        corner.applyMatrix4(upright).divideScalar(20),
      );
      return {
        color,
        center: min.clone().lerp(max, 0.5),
        halfExtent: max
          .sub(min)
          .toArray()
          .map((side) => Math.abs(side) / 2),
      };
    });
}
