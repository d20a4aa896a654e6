import type { Placement } from '../math/rigid-transform.ts';
import type { SceneEvent } from '../scene/animation/simulate.ts';
import type { Child } from '../scene/graph/node-types.ts';
import { type Clip, type ClipInput, checkTime, compile, isClip } from '../scene/runtime/clip.ts';
import { appendEvent } from '../scene/runtime/events.ts';
import type { Role } from './interaction/role.ts';
import { PlacementController, type Placements } from './placements.ts';

/** The user's changes to a scene. */
export interface Edits extends ClipInput {
  readonly placements?: Placements;
}

/** A scene compiled to flat arrays. It holds the scene's functions, so it stays on the thread that built it. */
export interface WorldClip extends Clip {
  /** The user's placements, on top of those stored in the scene. */
  readonly placements: Placements;
  /** The nodes that any placement moves, and their carriers. */
  readonly placed: readonly number[];
  /** By node index. */
  readonly roles: ReadonlyMap<number, Role>;
  /** Replaces all events, all placements, or both. */
  edit(edits: Edits): void;
  /** The world placement of a movable node as of the last seek, excluding its own animation. */
  placementOf(node: number): Placement;
}

/** The event type of a hinge drag. Its value is an absolute angle. */
export const HINGE_DRAG = 'turn';

/** Like `appendEvent`, but a hinge drag replaces one for the same hinge and time, as happens while paused. */
export function coalesceEvent(events: readonly SceneEvent[], event: SceneEvent): SceneEvent[] {
  const recorded = appendEvent(events, event);
  const previous = recorded.at(-2);
  const isSuperseded =
    event.type === HINGE_DRAG &&
    previous?.type === HINGE_DRAG &&
    previous.target === event.target &&
    previous.time === event.time;
  return isSuperseded ? recorded.toSpliced(-2, 1) : recorded;
}

/** Compiles a scene, a node or a mesh to a clip. `edits` are those of a saved run. */
export function compileWorld(content: Child, edits: Edits = {}): WorldClip {
  let controller!: PlacementController;
  const clip = compile(content, edits, (...context) => {
    controller = new PlacementController(...context);
    return controller;
  });
  let placements = edits.placements ?? {};
  controller.set(placements);
  return {
    ...clip,
    get events(): readonly SceneEvent[] {
      return clip.events;
    },
    get placements(): Placements {
      return placements;
    },
    get placed(): readonly number[] {
      return controller.overriddenNodes;
    },
    roles: clip.extensions,
    record(event: SceneEvent): void {
      checkTime(event.time);
      clip.edit({ events: coalesceEvent(clip.events, event) });
    },
    edit(replacement: Edits): void {
      if (replacement.placements) {
        placements = replacement.placements;
        controller.set(placements);
      }
      clip.edit(replacement);
    },
    placementOf: (node) => controller.getPlacement(node),
  };
}

/** Returns a clip unchanged, and compiles any other content. */
export function toWorldClip(content: WorldClip | Child): WorldClip {
  return isClip(content) ? content : compileWorld(content);
}
