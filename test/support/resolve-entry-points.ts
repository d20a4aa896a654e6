// Preloaded in test workers, so that `kineform` and its subpaths resolve to src/ instead of dist/.
import { registerHooks } from 'node:module';
import { isOwnSpecifier, resolveEntryPoint } from '../../src/node/entry-points.ts';

registerHooks({
  resolve: (specifier, context, nextResolve) =>
    nextResolve(
      isOwnSpecifier(specifier) && !specifier.endsWith('.json') ? resolveEntryPoint(specifier) : specifier,
      context,
    ),
});
