import { checkKeys } from '../base/suggest.ts';
import type { Child, Scene } from '../scene/graph/node-types.ts';
import { SCENE_KEYS, type SceneProps, scene } from '../scene/graph/scene.ts';
import { type Building, checkBuilding } from './building.ts';

declare module '../scene/graph/node-types.ts' {
  interface Scene {
    readonly building?: Building;
  }
}

/** The properties of `scene`. */
export interface WorldSceneProps extends SceneProps {
  /** The cells, portals and start position for a walker. Only those of the outermost scene apply. */
  readonly building?: Building;
}

const WORLD_SCENE_KEYS = SCENE_KEYS.union(new Set(['building']));

/** Creates a scene graph with a timeline. Nested in another scene, it loops or holds its last frame. */
export function createWorldScene(children: readonly Child[]): Scene;
export function createWorldScene(props: WorldSceneProps, children: Child): Scene;
export function createWorldScene(first: WorldSceneProps | readonly Child[], children?: Child): Scene {
  if (Array.isArray(first)) return scene(first);
  checkKeys(first, WORLD_SCENE_KEYS, 'a scene');
  const { building, ...props } = first as WorldSceneProps;
  if (building) checkBuilding(building);
  return { ...scene(props, children), building };
}
