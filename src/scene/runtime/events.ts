import type { Listener, SceneEvent } from '../animation/simulate.ts';
import type { RoutedEvent } from '../graph/extension.ts';
import type { Scene } from '../graph/node-types.ts';
import { getAncestry, type NodeFinder, pathOf } from '../graph/paths.ts';
import type { FlatScene } from './flatten.ts';

/** Appends `event` to a recording, and drops the events that are later than it. */
export function appendEvent(events: readonly SceneEvent[], event: SceneEvent): SceneEvent[] {
  return [...events.filter(({ time }) => time <= event.time), event];
}

/** Routes a clip's events to each listener, converted to the local time of the listener's scene. */
export class EventRouter {
  /** The event types that scene-level listeners subscribe to. */
  readonly types = new Set<string>();
  private readonly scenes: { listeners: readonly Listener[]; clock: number; path: string }[] = [];
  private readonly handlerListeners = new Set<Listener>();
  private readonly flat: FlatScene;
  private readonly findNode: NodeFinder;

  constructor(root: Scene, flat: FlatScene, findNode: NodeFinder) {
    this.flat = flat;
    this.findNode = findNode;
    this.scenes.push({ listeners: root.listeners, clock: flat.rootClock, path: '' });
    flat.nodes.forEach((source, node) => {
      if (source.kind === 'scene' && source.listeners.length > 0)
        this.scenes.push({ listeners: source.listeners, clock: flat.nodeClocks[node], path: pathOf(flat.tree, node) });
    });
    for (const { handlers = [] } of flat.extensions.values())
      for (const { listener } of handlers) this.handlerListeners.add(listener);
    for (const { hears = ['click'] } of this.scenes.flatMap(({ listeners }) => listeners))
      for (const type of hears) this.types.add(type);
  }

  /**
   * Node handlers come first, because a simulation may read their state. A scene's listeners receive paths relative to
   * that scene.
   */
  route(events: readonly SceneEvent[]): Map<Listener, RoutedEvent[]> {
    const routes = new Map<Listener, RoutedEvent[]>(Array.from(this.handlerListeners, (listener) => [listener, []]));
    if (routes.size > 0) for (const event of events) this.bubble(event, routes);
    for (const { listeners, clock, path } of this.scenes.filter((scene) => scene.listeners.length > 0)) {
      const localEvents = events
        .filter(({ target }) => path === '' || target === '' || `${target}/`.startsWith(`${path}/`))
        .map((event) => ({
          ...event,
          time: this.flat.clocks.read(event.time)[clock],
          target: event.target.slice(path ? path.length + 1 : 0),
        }));
      for (const listener of listeners) {
        const routedEvents = routes.getOrInsertComputed(listener, () => []);
        const added = localEvents.filter(({ target }) => target !== '' || routedEvents.length === 0);
        routes.set(listener, [...routedEvents, ...added]);
      }
    }
    for (const localEvents of routes.values()) localEvents.sort((a, b) => a.time - b.time);
    return routes;
  }

  private bubble(event: SceneEvent, routes: Map<Listener, RoutedEvent[]>): void {
    const { tree, extensions, nodes, nodeClocks, rootClock, clocks } = this.flat;
    const ancestors = getAncestry(tree, this.findNode(event.target));
    const handlers = ancestors
      .map((node) => extensions.get(node)?.handlers?.filter(({ type }) => type === event.type) ?? [])
      .find((matching) => matching.length > 0);
    if (!handlers) return;
    const handlerIndex = ancestors.findIndex((node) => extensions.get(node)?.handlers?.includes(handlers[0]));
    const scene = ancestors.slice(handlerIndex).find((node) => nodes[node].kind === 'scene');
    const time = clocks.read(event.time)[scene === undefined ? rootClock : nodeClocks[scene]];
    for (const handler of handlers) routes.get(handler.listener)?.push({ ...event, time, handler });
  }
}
