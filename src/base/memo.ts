/** Memoizes `compute`, which runs on the first call. */
export function lazy<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

/** Memoizes `compute` for the most recent time, so that the nodes of one frame share one evaluation. */
export function memoizeLast<T>(compute: (t: number) => T): (t: number) => T {
  let cached: { readonly t: number; readonly value: T } | undefined;
  return (t) => {
    if (cached?.t !== t) cached = { t, value: compute(t) };
    return cached.value;
  };
}
