import { compile } from 'kineform';
import { EventManager } from 'kineform/world';

/** Simulates a user at `eye` who points at world positions. */
export function createUser(content, eye = [0, 4, 6]) {
  const clip = compile(content);
  const manager = new EventManager(clip);
  const getRay = (point) => {
    const offset = point.map((value, k) => value - eye[k]);
    return { origin: eye, direction: offset.map((component) => component / Math.hypot(...offset)) };
  };
  const pick = (type, mode, target, point, t) => manager.handle(t, { type, mode, target, point, ray: getRay(point) });
  return {
    clip,
    manager,
    click: (mode, target, point, t = 0) => pick('click', mode, target, point, t),
    drag(mode, target, from, ...stops) {
      pick('grab', mode, target, from, 0);
      const results = stops.map((point) => manager.handle(0, { type: 'move', ray: getRay(point) }));
      manager.handle(0, { type: 'release' });
      return results.at(-1);
    },
    getPosition: (path, t = 0) => [
      ...clip.seek(t).worlds.slice(12 * clip.nodeAt(path) + 9, 12 * clip.nodeAt(path) + 12),
    ],
  };
}

export const interpolatePoints = (from, to, count = 20) =>
  Array.from({ length: count }, (_, i) => from.map((value, k) => value + ((to[k] - value) * (i + 1)) / count));
