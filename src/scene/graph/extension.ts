import type { Listener, SceneEvent } from '../animation/simulate.ts';
import type { FlatScene } from '../runtime/flatten.ts';
import type { Frame } from '../runtime/layout.ts';
import type { Scene } from './node-types.ts';
import type { NodeFinder } from './paths.ts';

/**
 * Delivers the events of one type that target a node or its descendants to a listener. Of nested nodes, the innermost
 * handles them.
 */
export interface EventHandler {
  readonly type: string;
  readonly listener: Listener;
}

/** An event with the handler that delivered it. */
export interface RoutedEvent extends SceneEvent {
  readonly handler?: EventHandler;
}

/**
 * Typed data that a higher layer attaches to a node. That layer adds its fields by declaration merging, and the core
 * reads only `handlers` and `overridesPose`.
 */
export interface NodeExtension {
  /** The name of the definition that the node instantiates. */
  readonly definition?: string;
  readonly handlers?: readonly EventHandler[];
  /** Whether a `PoseOverride` may move the node, which then counts as animated. */
  readonly overridesPose?: boolean;
}

/** Replaces the poses of some nodes on each seek, after their own animation is evaluated. */
export interface PoseOverride {
  /** Puts the animated poses back. A clip calls it before it updates them. */
  restore(): void;
  /** Writes the overriding poses, and the world matrices that depend on them. */
  apply(): void;
}

/** Creates the pose override of one clip. `frame` is at time 0, and the clip updates its arrays in place. */
export type PoseOverrideFactory = (
  root: Scene,
  flat: FlatScene,
  frame: Pick<Frame, 'poses' | 'worlds'>,
  findNode: NodeFinder,
) => PoseOverride;
