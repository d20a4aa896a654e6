export type {
  DrawDelta,
  DrawLayout,
  FrameDelta,
  Instances,
  RenderLayout,
  RenderMaterial,
} from '../../render/frame-delta.ts';
export type { ClipObject, Hit } from '../../render/three/clip-object.ts';
export { fromBufferGeometry, toBufferGeometry } from '../../render/three/geometry.ts';
export { subdivideGeometry } from '../../render/three/subdivide.ts';
export { ClipView, createView } from './clip-view.ts';
