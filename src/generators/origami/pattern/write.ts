import { writeSvg } from '../../../formats/svg/write.ts';
import { findNearbyRingPairs, getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import { roundToSignificant } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import * as vec3 from '../../../math/vec3.ts';
import type { FaceOrder } from '../layer-order.ts';
import { type Motion, toSpace } from '../motion.ts';
import { containsPoint, EPSILON, hasOverlap } from '../plane.ts';
import { type Assignment, type CreasePattern, getEdgeKey } from './pattern.ts';
import { createPatternFromSegments, type Segment, triangulateByEarClipping } from './planar-graph.ts';
import { STROKE_COLORS } from './read-svg.ts';
import { computeFoldAngle } from './unfold.ts';

/** The crease pattern of a sheet at `progress`: its creases, and any other joint that is bent at that instant. */
export function patternAt(motion: Motion, progress: number): CreasePattern {
  const { facets, joints } = motion;
  const { places, layers } = motion.poseAt(progress);
  const creases = joints.flatMap(({ a, b, sideA, ends }): Segment[] => {
    const edgeDirection = vec3.normalize(vec3.subtract(toSpace(places[a], ends[1]), toSpace(places[a], ends[0])));
    const measured = computeFoldAngle(vec3.fromArray(places[a], 2), vec3.fromArray(places[b], 2), edgeDirection);
    // For a flat fold, the sign comes from the layer offsets: in a mountain both facets are offset along their own
    // normals.
    const degrees =
      Math.abs(measured) > 180 - 1e-4
        ? -180 * Math.sign(layers[a] + layers[b] || -measured)
        : Math.abs(measured) < 1e-4
          ? 0
          : measured;
    if (degrees === 0 && facets[a].inks[sideA] === 'none') return [];
    return [{ ends, degrees, assignment: degrees === 0 ? 'F' : degrees > 0 ? 'V' : 'M' }];
  });
  const joined = new Set(joints.flatMap(({ a, b, sideA, sideB }) => [`${a} ${sideA}`, `${b} ${sideB}`]));
  const boundary = facets.flatMap(({ ring }, i) =>
    getRingEdges(ring).flatMap((ends, side): Segment[] =>
      joined.has(`${i} ${side}`) ? [] : [{ ends, assignment: 'B', degrees: 0 }],
    ),
  );
  return createPatternFromSegments([...boundary, ...creases], 1e-6);
}

/** Writes a pattern as SVG in Origami Simulator's colours, with the angles of its last form. */
export function writeSvgPattern({ points, edges, assignments, forms }: CreasePattern, title: string): string {
  const { degrees } = forms[forms.length - 1];
  const styledEdges = edges.map((edge, i) => {
    const kind: Assignment = assignments[i];
    const opacity = kind === 'M' || kind === 'V' ? Number((Math.abs(degrees[i] ?? 180) / 180).toFixed(4)) : 1;
    return {
      stroke: STROKE_COLORS[kind === 'J' || opacity === 0 ? 'F' : kind],
      opacity: opacity || 1,
      line: edge.flatMap((vertex) => points[vertex]),
    };
  });
  const paths = Array.from(Map.groupBy(styledEdges, ({ stroke, opacity }) => stroke + opacity).values(), (group) => ({
    stroke: group[0].stroke,
    opacity: group[0].opacity,
    lines: group.map(({ line }) => line),
  }));
  return writeSvg(paths, { title });
}

/**
 * Writes a FOLD file. Its key frame is the folded form at `progress`, with zero thickness, and its second frame is the
 * flat sheet. `size` is the sheet's longer side.
 */
export function writeFold(motion: Motion, progress: number, size: number, title: string): string {
  const { points, edges, assignments, faces, forms } = patternAt(motion, progress);
  const { places, layers } = motion.poseAt(progress);
  const findFacet = (point: Vec2, tolerance?: number): number =>
    motion.facets.findIndex(({ ring }) => containsPoint(ring, point, tolerance));
  const parts = faces.flatMap((face, f) =>
    triangulateByEarClipping(face.map((vertex) => points[vertex])).map((corners) => {
      const ring = corners.map((corner) => points[face[corner]]);
      const facet = findFacet(vec2.centroid(ring));
      return {
        f,
        layer: layers[facet],
        normal: vec3.fromArray(places[facet], 2),
        corners: ring.map((point) => toSpace(places[facet], point)),
      };
    }),
  );
  const orders = new Map<number, FaceOrder>();
  const projections = parts.map(({ corners }) => corners.map(([x, y, z]): Vec2 => [x + 0.3 * z, y + 0.2 * z]));
  for (const pair of layers.length > 1 && Array.from(layers).some(Boolean)
    ? findNearbyRingPairs(projections, EPSILON)
    : []) {
    const [first, second] = pair.map((i) => parts[i]);
    const normalCosine = vec3.dot(first.normal, second.normal);
    const isCoplanar =
      Math.abs(normalCosine) > 1 - 1e-9 &&
      Math.abs(vec3.dot(vec3.subtract(first.corners[0], second.corners[0]), second.normal)) < 1e-6;
    const side = Math.sign(Math.sign(normalCosine) * first.layer - second.layer);
    if (isCoplanar && side && hasOverlap(projections[pair[0]], projections[pair[1]], 1e-5))
      orders.set(getEdgeKey(first.f, second.f), [first.f, second.f, side]);
  }
  const scaleAndRound = (values: readonly number[]): number[] =>
    values.map((value) => roundToSignificant(value * size, 12));
  const file = {
    file_spec: 1.2,
    file_creator: 'Kineform',
    file_title: title,
    file_classes: ['singleModel'],
    frame_classes: ['foldedForm'],
    frame_attributes: ['3D'],
    vertices_coords: points.map((point) => scaleAndRound(toSpace(places[findFacet(point)], point))),
    edges_vertices: edges,
    edges_assignment: assignments,
    edges_foldAngle: forms[0].degrees,
    faces_vertices: faces,
    faceOrders: [...orders.values()],
    file_frames: [
      {
        frame_parent: 0,
        frame_inherit: true,
        frame_classes: ['creasePattern'],
        frame_attributes: ['2D'],
        vertices_coords: points.map(scaleAndRound),
      },
    ],
  };
  return `{\n${Object.entries(file)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`)
    .join(',\n')}\n}\n`;
}
