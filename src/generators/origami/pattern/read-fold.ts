import { z } from 'zod';
import { formatValue, InputError } from '../../../base/errors.ts';
import type { InputFile } from '../../../base/files.ts';
import { readJson } from '../../../base/text.ts';
import { computeSignedArea } from '../../../geometry/polygon/outline.ts';
import { getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import {
  ASSIGNMENTS,
  type Assignment,
  type CreasePattern,
  checkVertexCount,
  computeExtent,
  getDefaultDegrees,
  getEdgeKey,
  type PatternEdge,
} from './pattern.ts';
import { createPatternFromSegments } from './planar-graph.ts';
import { unfoldForm } from './unfold.ts';

// The format: https://github.com/edemaine/fold/blob/main/doc/spec.md

const INDEX_SCHEMA = z.int().min(0);
const FRAME_SCHEMA = z.object({
  frame_title: z.string().nullish(),
  frame_classes: z.array(z.string()).nullish(),
  vertices_coords: z.array(z.array(z.number()).min(2).max(3)),
  edges_vertices: z.array(z.tuple([INDEX_SCHEMA, INDEX_SCHEMA])).nullish(),
  edges_assignment: z.array(z.unknown()).nullish(),
  edges_foldAngle: z.array(z.number().min(-180.001).max(180.001).nullable()).nullish(),
  faces_vertices: z.array(z.array(INDEX_SCHEMA).min(3)).nullish(),
  faceOrders: z.array(z.tuple([INDEX_SCHEMA, INDEX_SCHEMA, z.number()])).nullish(),
});
type Frame = z.infer<typeof FRAME_SCHEMA>;
const MAX_FRAMES = 1000;
const FILE_SCHEMA = z.looseObject({ file_frames: z.array(z.looseObject({})).nullish() });

function parseWithSchema<T>(schema: z.ZodType<T>, value: unknown, itemPrefix = ''): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const item = itemPrefix + path.map((step) => (typeof step === 'number' ? `[${step}]` : String(step))).join('');
  throw new InputError(`invalid FOLD: ${message.replace(/^./, (first) => first.toLowerCase())}`, {
    at: { item },
    hint: 'Fix the value, or export the file again.',
  });
}

/** Parses every frame, with its inherited fields. A frame without vertices is undefined. */
function parseFrames(json: unknown): (Frame | undefined)[] {
  const { file_frames: others, ...keyFrame } = parseWithSchema(FILE_SCHEMA, json);
  const rawFrames = [keyFrame, ...(others ?? [])];
  if (rawFrames.length > MAX_FRAMES)
    throw new InputError(`the file has ${rawFrames.length} frames, and the limit is ${MAX_FRAMES}`, {
      hint: 'Export fewer frames.',
    });
  const resolveInheritance = (i: number, visited: readonly number[]): Record<string, unknown> => {
    const { frame_parent: parent, frame_inherit: inherits } = rawFrames[i];
    if (!inherits || parent === undefined) return rawFrames[i];
    if (typeof parent !== 'number' || !rawFrames[parent] || visited.includes(parent))
      throw new InputError(`frame ${i} cannot inherit from frame ${formatValue(parent)}`, {
        hint: 'Set frame_parent to the 0-based index of another frame.',
      });
    return { ...resolveInheritance(parent, [...visited, parent]), frame_title: undefined, ...rawFrames[i] };
  };
  return rawFrames
    .map((_, i) => resolveInheritance(i, [i]))
    .map((frame, i) =>
      frame.vertices_coords ? parseWithSchema(FRAME_SCHEMA, frame, i > 0 ? `frame ${i}: ` : '') : undefined,
    );
}

function isFoldedForm({ frame_classes: classes, vertices_coords: points }: Frame): boolean {
  return Boolean(classes?.includes('foldedForm')) || points.some((point) => (point[2] ?? 0) !== (points[0][2] ?? 0));
}

function checkIndices(frame: Frame): void {
  const counts = { vertices: frame.vertices_coords.length, edges: frame.edges_vertices?.length ?? 0 };
  checkVertexCount(counts.vertices);
  for (const [kind, lists] of [
    ['edge', frame.edges_vertices],
    ['face', frame.faces_vertices],
  ] as const)
    lists?.forEach((list, i) => {
      const invalidVertex = list.find((vertex, k) => vertex >= counts.vertices || vertex === list.at(k - 1));
      if (invalidVertex !== undefined)
        throw new InputError(
          `${kind} ${i} uses vertex ${invalidVertex}${invalidVertex < counts.vertices ? ' twice' : ''}`,
          {
            hint: `The frame has ${counts.vertices} vertices, indexed from 0.`,
          },
        );
    });
  for (const name of ['edges_assignment', 'edges_foldAngle'] as const) {
    const { length } = frame[name] ?? [];
    if (length > 0 && length !== counts.edges)
      throw new InputError(`${name} has ${length} entries for ${counts.edges} edges`, {
        hint: 'Provide one entry per edge.',
      });
  }
}

function parseAssignment(frame: Frame, edge: number): Assignment {
  const rawAssignment = frame.edges_assignment?.[edge];
  const degrees = frame.edges_foldAngle?.[edge] ?? undefined;
  if (rawAssignment === undefined || rawAssignment === null)
    return degrees === undefined ? 'U' : degrees < 0 ? 'M' : degrees > 0 ? 'V' : 'F';
  const assignment = ASSIGNMENTS.find((letter) => letter === String(rawAssignment).toUpperCase());
  if (!assignment)
    throw new InputError(`edge ${edge} has the assignment ${formatValue(rawAssignment)}`, {
      hint: `Use one of ${ASSIGNMENTS.join(', ')}.`,
    });
  if ((degrees ?? 0) * (getDefaultDegrees(assignment) ?? 0) < 0)
    throw new InputError(`edge ${edge} has the assignment ${formatValue(rawAssignment)} but the angle ${degrees}`, {
      hint: 'A valley (V) has a positive angle, and a mountain (M) a negative one.',
    });
  return assignment;
}

function parsePattern(frame: Frame): CreasePattern {
  checkIndices(frame);
  const faces = frame.faces_vertices ?? [];
  const halfEdges = Map.groupBy(faces.flatMap(getRingEdges), (side) => getEdgeKey(...side));
  const listedEdges = new Set(frame.edges_vertices?.map((edge) => getEdgeKey(...edge)));
  const edges: PatternEdge[] = [
    ...(frame.edges_vertices ?? []),
    ...[...halfEdges].flatMap(([keyFrame, [side]]) => (listedEdges.has(keyFrame) ? [] : [side])),
  ];
  const assignments = edges
    .map((_, i) => parseAssignment(frame, i))
    .map((assignment, i) => (halfEdges.get(getEdgeKey(...edges[i]))?.length === 1 ? 'B' : assignment));
  const degrees = assignments.map((assignment, i) => frame.edges_foldAngle?.[i] ?? getDefaultDegrees(assignment));
  const form = { title: frame.frame_title ?? undefined, degrees, faceOrders: frame.faceOrders ?? undefined };
  const points = frame.vertices_coords.map(([x, y]): Vec2 => [x, y]);
  if (isFoldedForm(frame)) {
    if (faces.length === 0)
      throw new InputError('the folded form has no faces', { hint: 'Provide faces_vertices, or the crease pattern.' });
    const positions = frame.vertices_coords.map(([x, y, z = 0]): Vec3 => [x, y, z]);
    return unfoldForm({ points, edges, assignments, faces, forms: [form] }, positions);
  }
  if (faces.length === 0) {
    const segments = edges.map(([a, b], i) => ({
      ends: [points[a], points[b]] as const,
      assignment: assignments[i],
      degrees: degrees[i],
    }));
    const built = createPatternFromSegments(segments, 1e-6 * (computeExtent(points).size || 1), points);
    return { ...built, forms: [{ ...built.forms[0], title: form.title }] };
  }
  // Mountain and valley are relative to the side from which faces wind anticlockwise. If all wind clockwise, the sheet
  // is mirrored.
  const getArea = (face: readonly number[], coordinates: readonly Vec2[]): number =>
    computeSignedArea(face.map((vertex) => coordinates[vertex]));
  const orientedPoints = faces.every((face) => getArea(face, points) < 0)
    ? points.map(([x, y]): Vec2 => [-x, y])
    : points;
  const orientedFaces = faces.map((face) => (getArea(face, orientedPoints) < 0 ? face.toReversed() : face));
  return { points: orientedPoints, edges, assignments, faces: orientedFaces, forms: [form] };
}

/** Reads a FOLD file as a pattern that folds through each of its frames, or only to the frame `frameIndex`. */
export function readFold(file: InputFile, frameIndex?: number): CreasePattern {
  const allFrames = parseFrames(readJson(file));
  const frames = (frameIndex === undefined ? allFrames : [allFrames[frameIndex]]).filter(
    (frame) => frame !== undefined,
  );
  if (frames.length === 0)
    throw frameIndex === undefined
      ? new InputError('no frame has vertices_coords', {
          hint: 'Use a FOLD file that contains a crease pattern or a folded form.',
        })
      : new InputError(`frame ${frameIndex} does not exist or has no vertices`, {
          hint: `The frames run from 0 to ${allFrames.length - 1}.`,
        });
  const folded = frames.filter(isFoldedForm);
  const [first, ...later] = (folded.length > 0 ? folded : frames).map(parsePattern);
  const hasSameTopology = ({ edges, faces }: CreasePattern): boolean =>
    JSON.stringify([edges, faces]) === JSON.stringify([first.edges, first.faces]);
  const flat = folded.length > 0 ? frames.find((frame) => !isFoldedForm(frame)) : undefined;
  const forms = [first, ...later.filter(hasSameTopology)].map(({ forms: [form] }) => form);
  return {
    ...first,
    points: ((flat && [parsePattern(flat)].find(hasSameTopology)) ?? first).points,
    forms: forms.filter(({ degrees }, i) => i === 0 || String(degrees) !== String(forms[i - 1].degrees)),
  };
}
