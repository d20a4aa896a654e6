/** Convex decomposition, GJK distance queries, continuous collision detection and rigid-body dynamics. */
export type Physics = Omit<typeof import('./engine.ts'), 'init'>;

let loading: Promise<Physics> | undefined;

/** Loads Rapier, which is 4 MB of WebAssembly, on the first call. */
export function loadPhysics(): Promise<Physics> {
  loading ??= import('./engine.ts').then(async ({ init, ...physics }) => {
    await init();
    return physics;
  });
  return loading;
}
