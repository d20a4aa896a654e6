import type { BufferGeometry } from 'three';
import { type SubdivideOptions, subdivideMesh } from '../../geometry/subdivision/refiner.ts';
import { fromBufferGeometry, toBufferGeometry } from './geometry.ts';

/** A three.js geometry subdivided, with its UVs, colours and groups. It holds triangles, so the default scheme is Loop. */
export function subdivideGeometry(geometry: BufferGeometry, options: SubdivideOptions = {}): BufferGeometry {
  return toBufferGeometry(subdivideMesh(fromBufferGeometry(geometry), { scheme: 'loop', ...options }));
}
