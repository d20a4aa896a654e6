import type { FrameDelta, RenderLayout } from '../render/frame-delta.ts';
import { FrameDeltaEncoder } from '../render/frame-delta-encoder.ts';
import type { Stance } from '../world/building.ts';
import { computeInteractionFlags, type InteractionFlags } from '../world/interaction/interaction-flags.ts';
import type { Stride } from '../world/walking/character-controller.ts';
import { PREFERRED_CAMERAS } from '../world/walking/recording.ts';
import { Walk, type WalkState } from '../world/walking/walk.ts';
import type { WorldClip } from '../world/world-clip.ts';

/** A render layout, with what a viewer needs for walking and interaction. */
export interface PlayerLayout extends RenderLayout {
  /** Whether the scene declares where a walk starts. */
  readonly hasStart: boolean;
  readonly interactionFlags: InteractionFlags;
}

/** A viewer's walker input for the next frame. */
export interface WalkRequest extends Stride {
  /** Where to teleport the walker first. */
  readonly teleportTo?: Stance | 'start';
  /** Image width over height. Without it, nothing is culled. */
  readonly aspect?: number;
}

export interface PlayerFrame extends FrameDelta {
  /** The walker's state, if the frame answers a `WalkRequest`. */
  readonly walker?: WalkState;
}

/** Joins a clip's world (walking, culling and interaction) to its stream of frame deltas, for one viewer. */
export class ClipStream {
  readonly layout: PlayerLayout;
  private readonly clip: WorldClip;
  private readonly encoder: FrameDeltaEncoder;
  private walk: Walk | undefined;

  constructor(clip: WorldClip) {
    this.clip = clip;
    this.encoder = new FrameDeltaEncoder(clip, PREFERRED_CAMERAS);
    this.layout = {
      ...this.encoder.layout,
      hasStart: clip.scene.building?.start !== undefined,
      interactionFlags: computeInteractionFlags(clip),
    };
  }

  /** The changes at `t` since the previous call, after applying `request`. Its arrays are valid until the next call. */
  getFrame(t: number, request?: WalkRequest): PlayerFrame {
    if (!request) return this.encoder.encode(this.clip.seek(t));
    this.walk ??= new Walk(this.clip);
    const { teleportTo, aspect } = request;
    if (teleportTo) this.walk.place(teleportTo === 'start' ? this.walk.start : teleportTo);
    const walker = this.walk.step(t, request);
    // Outdoors nothing is culled, because objects outside the frustum still cast shadows.
    const visibleSet = aspect && walker.indoors ? this.walk.see(t, aspect) : undefined;
    return { ...this.encoder.encode(visibleSet?.frame ?? this.clip.seek(t), visibleSet), walker };
  }
}
