import { formatValue, InputError } from '../../base/errors.ts';
import type { SceneEvent } from '../animation/simulate.ts';
import type { NodeExtension, PoseOverrideFactory } from '../graph/extension.ts';
import type { Child, Scene, SceneNode } from '../graph/node-types.ts';
import { createNodeFinder } from '../graph/paths.ts';
import { toScene } from '../graph/scene.ts';
import { Components } from './components.ts';
import { appendEvent, EventRouter } from './events.ts';
import { type FlatScene, flattenScene } from './flatten.ts';
import type { Frame, Layout } from './layout.ts';
import { Transforms } from './transforms.ts';
import { createUpdateFilter } from './update-filter.ts';

/** The recorded input of a run. */
export interface ClipInput {
  readonly events?: readonly SceneEvent[];
}

/** A scene compiled to flat arrays. It holds the scene's functions, so it stays on the thread that built it. */
export interface Clip {
  readonly scene: Scene;
  readonly layout: Layout;
  /** The recorded events, sorted by time. */
  readonly events: readonly SceneEvent[];
  /** @internal The extension data of the nodes that have any, by node index. */
  readonly extensions: ReadonlyMap<number, NodeExtension>;
  /** The event types that the scene's `listeners` subscribe to. */
  readonly hears: ReadonlySet<string>;
  /**
   * The frame at `t` seconds. It depends only on `t` and the recorded input, never on earlier seeks, and is valid until
   * the next seek. With `cells`, nodes in other cells may be stale, and so may those whose entry in `activeNodes` is 0.
   */
  seek(t: number, cells?: Iterable<string>, activeNodes?: Uint8Array): Frame;
  /** Delivers this clip's events to the scene's simulations, as a seek does, so that they can be read without one. */
  hear(): void;
  /** Records an event, and drops those that are later. */
  record(event: SceneEvent): void;
  /** Replaces the recorded input. */
  edit(input: ClipInput): void;
  /** The node index at a path, or -1. */
  nodeAt(path: string): number;
  /** The local time of a node at `t`. */
  timeAt(node: number, t: number): number;
}

export function checkTime(t: number): void {
  if (!Number.isFinite(t)) throw new InputError(`time is ${formatValue(t)}`, { hint: 'Expected a number of seconds.' });
}

function sortEvents(events: readonly SceneEvent[]): SceneEvent[] {
  return events.toSorted((a, b) => a.time - b.time);
}

function findPoseOverrideFactory(root: Scene, { nodes }: FlatScene): PoseOverrideFactory | undefined {
  const hasOverride = (node: SceneNode): node is Scene =>
    node.kind === 'scene' && node.createPoseOverride !== undefined;
  return root.createPoseOverride ?? nodes.find(hasOverride)?.createPoseOverride;
}

/** Compiles a scene, a node or a mesh to a clip. `createPoseOverride` defaults to that of any scene in `content`. */
export function compile(content: Child, input: ClipInput = {}, createPoseOverride?: PoseOverrideFactory): Clip {
  const scene = toScene(content);
  const flat = flattenScene(scene);
  const findNode = createNodeFinder(flat.tree);
  const router = new EventRouter(scene, flat, findNode);
  let events = sortEvents(input.events ?? []);
  let routes = router.route(events);
  const notifyListeners = (): void => {
    for (const [listener, routedEvents] of routes) listener.listen(routedEvents);
  };
  notifyListeners();
  const times = flat.clocks.read(0);
  const transforms = new Transforms(flat, times);
  const components = new Components(flat, transforms, times);
  const { duration, loops, markers, extent } = scene;
  const { poses, worlds, visible, worldVisible } = transforms;
  const frame = { time: 0, poses, worlds, visible, shown: worldVisible, ...components.frame };
  const getUpdateFilter = createUpdateFilter(flat);
  const poseOverride = (createPoseOverride ?? findPoseOverrideFactory(scene, flat))?.(scene, flat, frame, findNode);

  function edit(replacement: ClipInput): void {
    if (!replacement.events) return;
    events = sortEvents(replacement.events);
    routes = router.route(events);
    components.invalidate();
  }

  return {
    scene,
    layout: { duration, loops, markers, interactive: extent.interactive, ...flat.tree, ...components.layout },
    get events(): readonly SceneEvent[] {
      return events;
    },
    extensions: flat.extensions,
    hears: router.types,
    seek(t: number, cells?: Iterable<string>, activeNodes?: Uint8Array): Frame {
      checkTime(t);
      notifyListeners();
      const shouldUpdate = cells && getUpdateFilter(cells, activeNodes);
      flat.clocks.read(t, 0, times);
      poseOverride?.restore();
      transforms.update(times, shouldUpdate);
      poseOverride?.apply();
      components.update(times, shouldUpdate);
      frame.time = t;
      return frame;
    },
    hear: notifyListeners,
    record(event: SceneEvent): void {
      checkTime(event.time);
      edit({ events: appendEvent(events, event) });
    },
    edit,
    nodeAt: findNode,
    timeAt: (node, t) => flat.clocks.read(t)[flat.nodeClocks[node]],
  };
}

/** Returns a clip unchanged, and compiles any other content. */
export function toClip(content: Clip | Child): Clip {
  return isClip(content) ? content : compile(content);
}

export function isClip(content: Clip | Child): content is Clip {
  return Boolean(content && 'seek' in content);
}
