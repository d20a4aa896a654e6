import { createRange, gather, IndexList } from '../../math/arrays.ts';
import { computeCornerFaces, createEmptyMesh } from '../mesh/mesh.ts';
import { getChildEdge } from './edge-split.ts';
import type { SubdivisionStep } from './step.ts';
import { buildVertexFans, createLevel, type TopologyLevel, type VertexFans } from './topology-level.ts';

// The two corner-cutting schemes, which discard every old vertex. Each gives a corner one or two new points inside its
// face, called slots, and connects slots into faces.

/**
 * The faces of the child. Each corner has a slot, and an owner: the parent corner whose UV and colour chart it belongs
 * to.
 */
class ChildFaceBuilder {
  readonly faceStarts = new IndexList(0);
  readonly slots = new IndexList();
  readonly owners = new IndexList();

  add(slot: number, owner: number): void {
    this.slots.push(slot);
    this.owners.push(owner);
  }

  /** Fewer than three corners make no face. */
  endFace(): void {
    const start = this.faceStarts.values[this.faceStarts.length - 1];
    if (this.slots.length - start >= 3) this.faceStarts.push(this.slots.length);
    else {
      this.slots.length = start;
      this.owners.length = start;
    }
  }
}

/**
 * `computeSlotValues` maps three numbers per corner to three per slot. Slot s belongs to the corner `s /
 * slotsPerCorner`.
 */
function createCuttingStep(
  parent: TopologyLevel,
  childFaces: ChildFaceBuilder,
  slotVertices: Uint32Array,
  vertexCount: number,
  computeSlotValues: (corners: Float32Array) => Float32Array,
): SubdivisionStep {
  const slots = childFaces.slots.toArray();
  const owners = childFaces.owners.toArray();
  const faceStarts = childFaces.faceStarts.toArray();
  const slotsPerCorner = slotVertices.length / parent.cornerVertices.length;
  const getCorner = (slot: number): number => Math.floor(slot / slotsPerCorner);
  const vertexSlots = new Uint32Array(vertexCount);
  for (let slot = 0; slot < slotVertices.length; slot++) vertexSlots[slotVertices[slot]] = slot;
  return {
    child: createLevel({ vertexCount, faceStarts, cornerVertices: gather(slotVertices, 1, slots) }),
    apply: (from, to) => gather(computeSlotValues(gather(from, 3, parent.cornerVertices)), 3, vertexSlots, to),
    split: (from, to) =>
      gather(
        from,
        3,
        vertexSlots.map((slot) => parent.cornerVertices[getCorner(slot)]),
        to,
      ),
    getParentFaces: () =>
      gather(computeCornerFaces({ ...createEmptyMesh(), ...parent }), 1, gather(owners, 1, faceStarts.subarray(0, -1))),
    refineCorners(values: Float32Array): Float32Array {
      const refined = gather(computeSlotValues(values), 3, slots);
      slots.forEach((slot, corner) => {
        const slotOffset = 3 * getCorner(slot);
        const owner = 3 * owners[corner];
        // Across a seam the value of the slot is in another chart, so the face ends on the seam instead.
        const isOnSeam =
          values[slotOffset] !== values[owner] ||
          values[slotOffset + 1] !== values[owner + 1] ||
          values[slotOffset + 2] !== values[owner + 2];
        if (isOnSeam) refined.set(values.subarray(owner, owner + 3), 3 * corner);
      });
      return refined;
    },
  };
}

function addFanFaces(
  childFaces: ChildFaceBuilder,
  { starts, corners, closed }: VertexFans,
  slotsPerCorner: number,
): void {
  closed.forEach((isClosed, fan) => {
    const first = corners[starts[fan]];
    const last = corners[starts[fan + 1] - 1];
    for (let i = starts[fan]; i < starts[fan + 1]; i++) childFaces.add(slotsPerCorner * corners[i], first);
    if (!isClosed && slotsPerCorner === 2) childFaces.add(2 * last + 1, first);
    childFaces.endFace();
  });
}

/**
 * Doo and Sabin (1978), as the mean of a vertex, its face centroid and the midpoints of its two edges. Boundary points
 * follow Chaikin's rule, and a corner with one face is fixed.
 */
export function createDooSabinStep(parent: TopologyLevel): SubdivisionStep {
  const { faceStarts, cornerVertices } = parent;
  const fans = buildVertexFans(parent);
  const { next, previous, twins } = fans;
  const childFaces = new ChildFaceBuilder();
  for (let face = 0; face < faceStarts.length - 1; face++) {
    for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) childFaces.add(corner, corner);
    childFaces.endFace();
  }
  twins.forEach((twin, corner) => {
    if (twin < corner) return;
    childFaces.add(next[corner], next[corner]);
    childFaces.add(corner, corner);
    childFaces.add(next[twin], corner);
    childFaces.add(twin, next[corner]);
    childFaces.endFace();
  });
  addFanFaces(childFaces, fans, 1);
  return createCuttingStep(parent, childFaces, createRange(cornerVertices.length), cornerVertices.length, (values) => {
    const slotValues = new Float32Array(values.length);
    for (let face = 0; face < faceStarts.length - 1; face++) {
      const start = faceStarts[face];
      const end = faceStarts[face + 1];
      for (let axis = 0; axis < 3; axis++) {
        let sum = 0;
        for (let corner = start; corner < end; corner++) sum += values[3 * corner + axis];
        for (let corner = start; corner < end; corner++) {
          const current = values[3 * corner + axis];
          const after = values[3 * next[corner] + axis];
          const before = values[3 * previous[corner] + axis];
          const boundaryMask = Number(twins[corner] < 0) + 2 * Number(twins[previous[corner]] < 0);
          if (boundaryMask === 0)
            slotValues[3 * corner + axis] = current / 2 + (after + before) / 8 + sum / (end - start) / 4;
          else
            slotValues[3 * corner + axis] =
              0.75 * current + 0.25 * (boundaryMask === 1 ? after : boundaryMask === 2 ? before : current);
        }
      }
    }
    return slotValues;
  });
}

/**
 * Truncates each vertex at a third of the length of its edges. Planar faces stay planar, so it rounds less than the
 * other schemes.
 */
export function createCornerCutStep(parent: TopologyLevel): SubdivisionStep {
  const { faceStarts, cornerVertices } = parent;
  const { edgeVertices, cornerEdges } = parent.getEdges();
  const fans = buildVertexFans(parent);
  const { next, previous } = fans;
  const childFaces = new ChildFaceBuilder();
  // Slot 2c lies toward the next corner, and 2c + 1 toward the previous one.
  const slotVertices = createRange(2 * cornerVertices.length).map((slot) =>
    getChildEdge(edgeVertices, cornerEdges[slot % 2 ? previous[slot >> 1] : slot >> 1], cornerVertices[slot >> 1]),
  );
  for (let face = 0; face < faceStarts.length - 1; face++) {
    for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
      childFaces.add(2 * corner + 1, corner);
      childFaces.add(2 * corner, corner);
    }
    childFaces.endFace();
  }
  addFanFaces(childFaces, fans, 2);
  return createCuttingStep(parent, childFaces, slotVertices, edgeVertices.length, (values) => {
    const slotValues = new Float32Array(2 * values.length);
    for (let slot = 0; slot < slotVertices.length; slot++) {
      const neighborCorner = (slot % 2 ? previous : next)[slot >> 1];
      for (let axis = 0; axis < 3; axis++)
        slotValues[3 * slot + axis] = (2 * values[3 * (slot >> 1) + axis] + values[3 * neighborCorner + axis]) / 3;
    }
    return slotValues;
  });
}
