import { roundToSignificant } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { SceneEvent } from '../../scene/animation/simulate.ts';
import { getAncestry, getNearestName, pathOf } from '../../scene/graph/paths.ts';
import { getRayPoint, intersectRayPlane } from '../associations/association.ts';
import { HingeDrag } from '../associations/hinge-drag.ts';
import { ObjectDrag } from '../associations/object-drag.ts';
import { type Ray, SceneQuery } from '../associations/scene-query.ts';
import type { Placements } from '../placements.ts';
import { HINGE_DRAG, type WorldClip } from '../world-clip.ts';
import {
  computeInteractionFlags,
  getDragType,
  INTERACTION,
  type InteractionFlags,
  type InteractionMode,
} from './interaction-flags.ts';
import { createQueryResult, type QueryResult } from './query.ts';

/** A node under the pointer. */
export interface PickResult {
  readonly mode: InteractionMode;
  /** Its node path. */
  readonly target: string;
  /** The hit point in world space. */
  readonly point: Vec3;
  readonly ray: Ray;
}

/** A pointer gesture. A drag is a `grab`, any number of `move`s, and a `release`. */
export type Gesture =
  | ({ readonly type: 'click' | 'grab' } & PickResult)
  | { readonly type: 'move'; readonly ray: Ray }
  | { readonly type: 'release' }
  /** Rotates the object last selected in `move` mode, anticlockwise from above. */
  | { readonly type: 'rotate'; readonly degrees: number }
  | { readonly type: 'pointer'; readonly shares: Vec2 };

/** The result of a gesture. The clip has already been changed. */
export interface Answer {
  /** The event that was recorded. */
  readonly event?: SceneEvent;
  /** All placements, if any has changed. */
  readonly placements?: Placements;
  /** Whether this change starts an undo step. */
  readonly beginsStep?: boolean;
  /** Whether playback must run for the change to be visible. */
  readonly needsTime?: boolean;
  readonly card?: QueryResult;
  /** The name of the object that `rotate` now applies to. */
  readonly chosen?: string;
  /** The name of the clicked node, if the click had no effect. */
  readonly name?: string;
}

interface ActiveDrag {
  move(t: number, ray: Ray): Answer;
  release?(t: number): Answer;
}

function roundPoint(point: Vec3): number[] {
  return point.map((value) => roundToSignificant(value, 7));
}

/**
 * The interaction event manager of R. Keller, "Interactive Kinematic Objects in Virtual Environments" (1997). It
 * dispatches each pick by mode, to use, query or move an object.
 */
export class EventManager {
  private readonly clip: WorldClip;
  private readonly flags: InteractionFlags;
  private cachedQuery: SceneQuery | undefined;
  private activeDrag: ActiveDrag | undefined;
  private selection: { readonly node: number; readonly pick: PickResult } | undefined;

  constructor(clip: WorldClip, flags: InteractionFlags = computeInteractionFlags(clip)) {
    this.clip = clip;
    this.flags = flags;
  }

  /** Handles a gesture at the clip's time `t`. */
  handle(t: number, gesture: Gesture): Answer {
    const { activeDrag, selection } = this;
    if (gesture.type === 'move') return activeDrag?.move(t, gesture.ray) ?? {};
    if (gesture.type === 'pointer')
      return this.record({ time: t, target: '', type: 'pointer', value: [...gesture.shares] });
    if (gesture.type === 'rotate') {
      const objectDrag =
        selection && new ObjectDrag(this.query, t, selection.node, selection.pick.point, selection.pick.ray);
      return objectDrag?.rotate(t, gesture.degrees) ? { placements: this.clip.placements, beginsStep: true } : {};
    }
    this.activeDrag = undefined;
    if (gesture.type === 'release') return activeDrag?.release?.(t) ?? {};
    const node = this.clip.nodeAt(gesture.target);
    if (node < 0) return {};
    return gesture.type === 'click' ? this.click(t, node, gesture) : this.grab(t, node, gesture);
  }

  private get query(): SceneQuery {
    this.cachedQuery ??= new SceneQuery(this.clip);
    return this.cachedQuery;
  }

  private record(event: SceneEvent): Answer {
    this.clip.record(event);
    return { event };
  }

  private click(t: number, node: number, pick: PickResult): Answer {
    const { mode, target, point, ray } = pick;
    if (mode === 'query') {
      this.query.seek(t);
      return { card: createQueryResult(this.query, node, point, ray) };
    }
    if (mode === 'move') return this.select(node, pick);
    const needsTime = (this.flags.nodes[node] & INTERACTION.clickable) !== 0;
    if (!needsTime && !this.clip.hears.has('click')) return { name: getNearestName(this.clip.layout, node) };
    return { ...this.record({ time: t, target, type: 'click', value: roundPoint(point) }), needsTime };
  }

  private select(node: number, pick: PickResult): Answer {
    const { layout, roles } = this.clip;
    const owner = this.query.owners[node];
    const role = roles.get(owner);
    this.selection = role && role.rests !== 'wall' ? { node: owner, pick } : undefined;
    return { chosen: this.selection ? layout.names[owner] || role?.definition || 'it' : '' };
  }

  private grab(t: number, node: number, pick: PickResult): Answer {
    const { clip } = this;
    const { point, ray } = pick;
    const dragType = getDragType(pick.mode, this.flags.nodes[node]);
    let changeCount = 0;
    if (dragType === 'move') {
      const objectDrag = new ObjectDrag(this.query, t, this.query.owners[node], point, ray);
      this.activeDrag = {
        move: (time, to) =>
          objectDrag.follow(time, to) ? { placements: clip.placements, beginsStep: changeCount++ === 0 } : {},
      };
      return this.select(node, pick);
    }
    if (dragType === 'hinge') {
      const hingeNode = getAncestry(clip.layout, node).find((ancestor) => clip.roles.get(ancestor)?.hinge) as number;
      const hingeDrag = new HingeDrag(clip, t, hingeNode, point);
      const target = pathOf(clip.layout, hingeNode);
      let lastAngle = NaN;
      const move = (time: number, to: Ray): Answer => {
        const value = hingeDrag.follow(time, to);
        if (value === lastAngle) return {};
        lastAngle = value;
        return { ...this.record({ time, target, type: HINGE_DRAG, value }), beginsStep: changeCount++ === 0 };
      };
      this.activeDrag = { move };
    }
    return dragType === 'pull' ? this.startPull(t, pick) : {};
  }

  /** The band's free end moves in the vertical plane that faces the camera or, seen from above, in a horizontal one. */
  private startPull(t: number, { target, point, ray }: PickResult): Answer {
    const [x, y, z] = ray.direction;
    const normal: Vec3 = Math.abs(y) > 0.9 ? [0, 1, 0] : vec3.normalize([x, 0, z]);
    const recordDrag = (time: number, to: Vec3): Answer =>
      this.record({ time, target, type: 'drag', value: roundPoint(to) });
    this.activeDrag = {
      move: (time, to) => {
        const distance = intersectRayPlane(to, point, normal);
        return distance < Infinity ? recordDrag(time, getRayPoint(to, distance)) : {};
      },
      release: (time) => this.record({ time, target, type: 'drop' }),
    };
    return { ...recordDrag(t, point), needsTime: true };
  }
}
