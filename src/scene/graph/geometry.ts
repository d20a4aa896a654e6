import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys } from '../../base/suggest.ts';
import { isMesh, type Mesh } from '../../geometry/mesh/mesh.ts';

/** Modifies an array in place. The array holds the mesh's rest values on each call. */
export type VertexFunction = (values: Float32Array, t: number) => void;

/** The functions that animate a `deforming` mesh. */
export interface Deformers {
  /** xyz per vertex. */
  readonly positions?: VertexFunction;
  /** The values of the mesh's `normals`. If omitted, normals are recomputed from the positions. */
  readonly normals?: VertexFunction;
  /** The values of the mesh's `colors`, in linear RGB. */
  readonly colors?: VertexFunction;
}

/** A mesh with vertex animation. Create it with `deforming`. */
export interface Deforming extends Deformers {
  readonly kind: 'deforming';
  readonly mesh: Mesh;
}

/** A mesh with animated topology. Create it with `remeshed`. */
export interface Remeshed {
  readonly kind: 'remeshed';
  readonly meshAt: (t: number) => Mesh;
}

/** What a shape draws: a static, deforming or remeshed mesh. */
export type Geometry = Mesh | Deforming | Remeshed;

const DEFORMER_KEYS: ReadonlySet<string> = new Set(['positions', 'normals', 'colors']);

/** Vertex animation: a mesh whose vertices move while its topology is fixed. It is exported as morph targets. */
export function deforming(mesh: Mesh, deform: VertexFunction | Deformers): Deforming {
  const deformers = typeof deform === 'function' ? { positions: deform } : deform;
  checkKeys(deformers, DEFORMER_KEYS, 'deforming');
  if (!isMesh(mesh))
    throw new InputError(`${formatValue(mesh)} is not a mesh`, { hint: 'Pass the mesh first, then the function.' });
  for (const name of ['normals', 'colors'] as const) {
    if (deformers[name] && !mesh[name]) {
      throw new InputError(`the mesh has no ${name} to deform`, { hint: `Add rest \`${name}\` to the mesh.` });
    }
  }
  return { kind: 'deforming', mesh, ...deformers };
}

/**
 * A mesh that is rebuilt for each time, so that its topology may change. It is exported as one mesh per distinct state.
 */
export function remeshed(meshAt: (t: number) => Mesh): Remeshed {
  return { kind: 'remeshed', meshAt };
}

export function isGeometry(value: unknown): value is Geometry {
  const kind = (value as Deforming | Remeshed | undefined)?.kind;
  return isMesh(value) || kind === 'deforming' || kind === 'remeshed';
}
