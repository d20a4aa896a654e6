// Valid inputs of every parser. A seed is a job, its files as Latin-1 text, and the name of the file to mutate.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { memoryFiles } from '../../dist/base/files.js';
import { buildJob, loadParamInfos } from '../../dist/catalog/build.js';
import { writeData } from '../../dist/catalog/outputs.js';
import { MODELS } from '../../dist/generators/origami/index.js';
import { SPECIES } from '../../dist/generators/plant/index.js';
import { toClip } from '../../dist/scene/runtime/clip.js';

const resolveLocalPath = (path) => fileURLToPath(new URL(path, import.meta.url));
const toLatin1 = (content) => Buffer.from(content).toString('latin1');
const host = { files: memoryFiles() };

/** The files under `directory`, keyed by relative path. */
function readFilesRecursively(directory, maxBytes = Number.POSITIVE_INFINITY) {
  const isEligible = (stats) => stats.isFile() && stats.size <= maxBytes;
  const paths = readdirSync(directory, { recursive: true }).filter((path) =>
    isEligible(statSync(join(directory, path))),
  );
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(directory, path), 'latin1')]));
}

const CAMERAS = [-5, 5].map((x) => ({ position: [x, 0, 0], plane: 10 }));
const createPlantJob = (grammar) => ({ source: 'plant', params: { grammar, steps: 3, joints: 60 } });

/** The job that reads a file, or undefined if it is a side file. */
function createJob(path) {
  const extension = extname(path).toLowerCase();
  if (path.startsWith('parts')) return undefined;
  if (extension === '.l') return createPlantJob(path);
  if (extension === '.w') return { source: path, params: { steps: 2 } };
  const table = /^(roster|facts)\./.exec(path)?.[1];
  if (table) return { source: 'walkthrough', params: { building: 'cube', [table]: path } };
  if (extension === '.csv' || path === 'ties.json')
    return { source: 'stereo', params: { tiePoints: path, cameras: CAMERAS } };
  if (['.pfm', '.png', '.jpg'].includes(extension)) return { source: 'terrain', params: { heights: path } };
  if (/^plan\./.test(path)) return { source: 'stairs', params: { plan: path, railings: false } };
  if (extension === '.svg' && /crease|fold/.test(path))
    return { source: 'origami', params: { file: path, amount: 0.1 } };
  if (extension === '.svg' && /contour|heart|gear/.test(path))
    return { source: 'loft', params: { contours: [{ svg: path }, { height: 1 }], segments: 12, rows: 2 } };
  if (extension === '.svg') return { source: 'morph', params: { from: path } };
  if (extension === '.fold') return { source: path, params: { amount: 0.1 } };
  return /\.(obj|stl|ply|glb|gltf|ug|origami|kineform\.json)$/i.test(path) ? { source: path } : undefined;
}

/** One seed per file. A side file is read by the job of a file that references it or shares its stem. */
function createSeeds(files, prefix = '') {
  const paths = Object.keys(files);
  const getStem = (path) => path.slice(0, -extname(path).length);
  const collectSideFiles = (path, collected = new Set([path])) => {
    for (const other of paths) {
      const isCompanion =
        path.endsWith('.l') &&
        dirname(other) === dirname(path) &&
        (getStem(other) === getStem(path) || other.endsWith('.mat'));
      const isNamed = other.startsWith(dirname(path).replace(/^\.$/, '')) && files[path].includes(basename(other));
      if (!collected.has(other) && (isCompanion || isNamed)) collectSideFiles(other, collected.add(other));
    }
    return collected;
  };
  const seeds = new Map();
  for (const path of paths) {
    const job = createJob(path);
    if (!job) continue;
    const jobFiles = Object.fromEntries(Array.from(collectSideFiles(path), (side) => [side, files[side]]));
    for (const target of Object.keys(jobFiles))
      if (target === path || !seeds.has(target))
        seeds.set(target, { name: prefix + target, job, files: jobFiles, target });
  }
  return [...seeds.values()];
}

const getSmallParams = (source) => {
  const path = resolveLocalPath(`../contract/${source}.json`);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).small : {};
};

/** A flag's text is mutated as if it were a file. */
function createFlagSeed([source, flag, text, params], i) {
  const job =
    source === 'juggle' ? { source } : { source, params: { ...getSmallParams(source), ...params }, duration: 0.2 };
  return { name: `${source} --${flag} ${i}`, job, flag, files: { [flag]: text }, target: flag };
}

const FLAGS = [
  ['juggle', 'pattern', '531'],
  ['juggle', 'pattern', '(4,2x)*'],
  ['juggle', 'pattern', '[54]24'],
  ['juggle', 'pattern', '([44x],2)(2,[44x])'],
  ['blobs', 'formula', 'x^4 + y^4 + max(z, -z)^4 - 0.5 * (x < 0 ? 1 : cos(t))'],
  [
    'blobs',
    'balls',
    '[{"center":{"keys":[{"time":0,"value":[0,0,0]},{"time":1,"value":[1,0,0]}]},"radius":1,"weight":1}]',
  ],
  ['blobs', 'skeletons', '[{"points":[[0,0,0],[1,0,0],[0,1,0]],"filled":true}]', { balls: [] }],
  ['bricks', 'sizes', '2x4,1x2,1x1', { layers: 3, motion: 'straight' }],
  ['bricks', 'viaCurve', '[[-1,2,0],[0,3,1],[1,2,0]]', { layers: 2, motion: 'flock', via: 'curve' }],
  ['building', 'style', '{"roof":{"kind":"pyramid","overhang":1.2}}'],
  ['contact', 'balls', '[{"center":[0,1.5,0],"radius":0.4}]'],
  ['cord', 'guide', '[[-3,0,0],[0,2,0],[3,0,0]]', { obstacles: 'cube' }],
  ['gait', 'path', '[[0,0,0],[1,0,2],[3,0,2]]'],
  ['hoberman', 'opening', '{"keys":[{"time":0,"value":0,"ease":"linear"},{"time":1,"value":1}]}', { base: 'ring' }],
  ['levelset', 'velocity', '-y * hypot(x, y), x * hypot(x, y)', { flat: true }],
  ['levelset', 'outline', '[[[0,0],[1,0],[1,1],[0,1]]]'],
  ['loft', 'contours', '[{"scale":0.5,"color":"#f80"},{"height":1,"points":[[0,0],[1,0],[0,1]],"corners":[0]}]'],
  ['morph', 'from', 'M0 0h2v2a1 1 0 0 1-2 0q-1-1 0-1t0-1zm.5.5c.1 0 .5.1.5.5s-.2.3-.5 0z'],
  ['morph', 'to', '[[0,0],[2,0],[1,3]]'],
  ['morph', 'via', '["M0 0h2v2z",[[0,0],[2,0],[1,3]]]'],
  ['morph', 'pins', '[{"from":[0,0.5],"to":[0.2,0.5]}]'],
  ['morph', 'color', 'rgb(10 20 30)'],
  ['settle', 'bodies', '[{"shape":"cube","position":[0,2,0],"rotation":[20,0,10]}]'],
  ['stereo', 'cameras', JSON.stringify(CAMERAS), { tiePoints: [[-0.5, 2, 4.5, 2]] }],
  ['subdivide', 'mesh', '{"source":"cube","time":0,"scale":2}'],
  ['terrain', 'tile', '[2,-1]'],
  ['terrain', 'light', '-1,2,0.5'],
];

async function exportJob(name, job, options) {
  const files = await writeData(toClip(await buildJob(job, host)), name, extname(name), { fps: 2, ...options });
  return files.map(({ path, bytes }) => [path, toLatin1(bytes)]);
}

/** Seeds from the examples, the built-in models, the writers' output, and the directory `samples`. */
export async function loadBuiltInSeeds() {
  const grammars = ['dragon', 'fern', 'oak', 'topiary', 'vine'].map((name) => [`${name}.l`, toLatin1(SPECIES[name])]);
  const defaults = [
    ['model', 'file'],
    ['unigrafix', 'file'],
    ['gait', 'splines'],
  ].map(async ([source, param]) => {
    const { name, text } = (await loadParamInfos(source, host))[param].default;
    return [[name, toLatin1(text)]];
  });
  const generated = await Promise.all([
    ...defaults,
    exportJob('binary.stl', { source: 'cube' }),
    exportJob('binary.ply', { source: 'model' }),
    exportJob('flower.glb', { source: 'unigrafix' }),
    exportJob('meshopt.glb', { source: 'unigrafix' }, { compress: true }),
    exportJob('morphs.gltf', { source: 'morph' }),
    exportJob('skin.gltf', { source: 'plant', params: { species: 'fern', steps: 3, joints: 8 } }),
    exportJob('heights.pfm', { source: 'terrain', params: { levels: 3 } }),
  ]);
  const files = {
    ...readFilesRecursively(resolveLocalPath('../../examples')),
    ...readFilesRecursively(resolveLocalPath('samples')),
    ...Object.fromEntries([...grammars, ...generated.flat()]),
    ...Object.fromEntries(Object.entries(MODELS).map(([name, text]) => [`${name}.origami`, toLatin1(text)])),
  };
  // Reading a model does not decode its textures, but the bricks generator does.
  const [[target, text]] = await exportJob('leaves.glb', { source: 'plant', params: { steps: 4, grow: false } });
  const job = { source: 'bricks', params: { from: target, layers: 3, motion: 'jump' } };
  return [
    ...createSeeds(files),
    { name: target, job, files: { [target]: text }, target },
    ...FLAGS.map(createFlagSeed),
  ];
}

/** Seeds from the external files of `npm run test:corpus`, if they are available. */
export function loadCorpusSeeds() {
  const directory = process.env.KINEFORM_CORPUS ?? resolveLocalPath('../../../shared/data');
  if (!existsSync(directory)) return [];
  const files = Object.entries(readFilesRecursively(directory, 200_000)).filter(
    ([path]) => !/baseline|^stereo/.test(path),
  );
  return createSeeds(Object.fromEntries(files), 'corpus/');
}
