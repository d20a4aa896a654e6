// Bakes the showpiece into out/.
import { resolve } from 'node:path';
import { build } from 'kineform/node';

await build({ source: 'examples/toys.ts' }, ['out/demo.glb', 'out/demo.html']);
console.log(`${resolve('out/demo.html')}  plays in any browser, offline`);
console.log(`${resolve('out/demo.glb')}   plays in three.js, Blender and any glTF viewer`);
