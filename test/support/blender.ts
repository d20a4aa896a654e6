import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createWorkspace, ROOT } from './command.ts';

/**
 * Plays GLBs in Blender. Returns, per job and frame, the vertices of every mesh (with `boxesOnly`, its AABB's min and
 * max), and the origin of every object.
 */
export function playInBlender(jobs) {
  const workspace = createWorkspace(Object.fromEntries(jobs.map(({ glb }, i) => [`${i}.glb`, glb])));
  workspace.write(
    'job.json',
    JSON.stringify(jobs.map(({ frames, boxesOnly }, i) => ({ path: workspace.path(`${i}.glb`), frames, boxesOnly }))),
  );
  const script = [
    '--python',
    join(ROOT, 'test/support/blender.py'),
    '--',
    workspace.path('job.json'),
    workspace.path('result.json'),
  ];
  // Blender looks for its Python on the PATH, where another may come first.
  const env = { ...process.env, PATH: `/usr/bin:${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync('blender', ['--background', '--python-exit-code', '1', ...script], {
    encoding: 'utf8',
    env,
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`Blender failed:\n${stdout?.slice(-1000)}${stderr?.slice(-2000)}`);
  return JSON.parse(workspace.text('result.json'));
}
