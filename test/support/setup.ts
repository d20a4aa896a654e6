import { globSync } from 'node:fs';
import * as fc from 'fast-check';

fc.configureGlobal({ seed: 20270102, numRuns: 60 });

// Mesa renders WebGL on the CPU about twice as fast as Chromium's SwiftShader, and caches shaders on disk.
if (globSync('/usr/lib/*/libEGL_mesa.so.0').length > 0)
  process.env.KINEFORM_BROWSER_ARGS ??= '--use-angle=gl-egl --ignore-gpu-blocklist --disable-gpu-compositing';
