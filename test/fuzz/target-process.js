// The process under test. It builds each job that it receives, from files in memory, and reports the outcome.
import { isInputError } from '../../dist/base/errors.js';
import { memoryFiles } from '../../dist/base/files.js';
import { buildJob, expandPresets, loadParamInfos } from '../../dist/catalog/build.js';
import { parseFlag } from '../../dist/catalog/flags.js';
import { writeData } from '../../dist/catalog/outputs.js';
import { summarize } from '../../dist/catalog/summary.js';
import { toClip } from '../../dist/scene/runtime/clip.js';

async function runTrial({ job, files, flag, output }) {
  const bytes = Object.entries(files).map(([path, text]) => [path, new Uint8Array(Buffer.from(text, 'latin1'))]);
  const host = { files: memoryFiles(Object.fromEntries(bytes)) };
  const flagParams = flag && { [flag]: parseFlag((await loadParamInfos(job.source, host))[flag], files[flag], flag) };
  const expandedJob = await expandPresets({ ...job, params: { ...job.params, ...flagParams } }, host);
  const clip = toClip(await buildJob(expandedJob, host));
  const { duration, bounds } = summarize(clip, Math.min(clip.layout.duration, 1));
  if (![duration, ...bounds.min, ...bounds.max].every(Number.isFinite)) throw new Error('the result is not finite');
  if (output) await writeData(clip, `a${output}`, output, { time: Math.min(duration, 1), fps: 2 / (duration || 1) });
}

process.on('message', async (trial) => {
  const start = process.cpuUsage();
  const outcome = await runTrial(trial).then(
    () => ({ kind: 'result' }),
    (error) => ({ kind: isInputError(error) ? 'rejection' : 'crash', detail: String(error?.stack ?? error) }),
  );
  process.send({
    ...outcome,
    seconds: process.cpuUsage(start).user / 1e6,
    megabytes: process.resourceUsage().maxRSS / 1024,
  });
});
