import { Object3D, type PerspectiveCamera, Vector3 } from 'three';
import { formatValue, InputError } from '../../base/errors.ts';
import { suggestName } from '../../base/suggest.ts';
import { getAffine } from '../../math/affine.ts';
import { FrameDeltaEncoder } from '../../render/frame-delta-encoder.ts';
import { ClipObject, setMatrix } from '../../render/three/clip-object.ts';
import type { Child } from '../../scene/graph/node-types.ts';
import { pathOf } from '../../scene/graph/paths.ts';
import type { Frame } from '../../scene/runtime/layout.ts';
import { Culler, type Seen } from '../../world/cells/culler.ts';
import { toWorldClip, type WorldClip } from '../../world/world-clip.ts';

/** A clip as a three.js object. Add it to a scene, call `seek` before each render, and `dispose` when done. */
export class ClipView extends ClipObject {
  readonly clip: WorldClip;
  private readonly encoder: FrameDeltaEncoder;
  private readonly anchors = new Map<number, Object3D>();
  private time = 0;
  private culler: Culler | undefined;

  constructor(clip: WorldClip) {
    const encoder = new FrameDeltaEncoder(clip);
    super(encoder.layout);
    this.clip = clip;
    this.encoder = encoder;
    this.seek(0);
  }

  /** Updates to time `t` in seconds. Past its end a loop repeats, and any other clip holds its last frame. */
  seek(t: number, cells?: Iterable<string>): void {
    this.applyFrame(this.clip.seek(t, cells));
  }

  /**
   * Like `seek`, with portal and frustum culling: it updates and draws only what `camera` may see in the scene's
   * `building`.
   */
  seekFrom(t: number, camera: PerspectiveCamera): void {
    for (const object of [this, camera]) object.updateWorldMatrix(true, false);
    const clipFromCamera = this.matrixWorld.clone().invert().multiply(camera.matrixWorld);
    this.culler ??= new Culler(this.clip);
    const visibleSet = this.culler.see(t, {
      position: new Vector3().applyMatrix4(clipFromCamera).toArray(),
      target: new Vector3(0, 0, -1).applyMatrix4(clipFromCamera).toArray(),
      up: new Vector3(0, 1, 0).transformDirection(clipFromCamera).toArray(),
      fov: camera.getEffectiveFOV(),
      aspect: camera.aspect,
    });
    this.applyFrame(visibleSet.frame, visibleSet);
  }

  private applyFrame(frame: Frame, visibleSet?: Seen): void {
    this.time = frame.time;
    this.apply(this.encoder.encode(frame, visibleSet));
    for (const [node, anchor] of this.anchors) {
      setMatrix(anchor, getAffine(frame.worlds, node));
      anchor.visible = frame.shown[node] === 1;
    }
  }

  /** An object that follows the node with this name or path, as a parent for your own objects. */
  anchor(name: string): Object3D {
    const { names } = this.layout;
    const node = names.includes(name)
      ? names.indexOf(name)
      : names.findIndex((nodeName, i) => name.includes(nodeName) && pathOf(this.layout, i) === name);
    if (node < 0)
      throw new InputError(`unknown node ${formatValue(name)}`, {
        hint: suggestName(name, new Set(names.filter(Boolean))),
      });
    const anchor = this.anchors.getOrInsertComputed(node, () => Object.assign(new Object3D(), { name }));
    this.add(anchor).seek(this.time);
    return anchor;
  }
}

/**
 * Creates a three.js object from a scene, a clip or a mesh. Copies are instanced, and a seek uploads only what changed.
 */
export function createView(content: WorldClip | Child): ClipView {
  return new ClipView(toWorldClip(content));
}
