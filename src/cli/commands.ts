import { InputError } from '../base/errors.ts';
import { getStem } from '../base/files.ts';
import { formatBytes, formatCount } from '../base/limits.ts';
import { CATALOG } from '../catalog/generators.ts';
import { summarize } from '../catalog/summary.ts';
import { PRIMITIVES } from '../geometry/primitives/primitives.ts';
import { roundToSignificant } from '../math/scalar.ts';
import { build, compileJob } from '../node/build.ts';
import { describeRange, getParamInfos } from '../scene/params/params.ts';
import type { Flags } from './flags.ts';
import type { Session } from './session.ts';
import { sanitizeText } from './terminal.ts';

function print(text: string): void {
  process.stdout.write(`${sanitizeText(text)}\n`);
}

function printTable(rows: readonly (readonly string[])[]): void {
  const width = Math.max(...rows.map(([name]) => name.length));
  print(rows.map(([name, value]) => `${name.padEnd(width)}  ${value}`).join('\n'));
}

export async function runBuild(session: Session, source: string, flags: Flags): Promise<void> {
  const { output = [], time, fps, frames, tolerance, compress, size, transparent } = flags;
  if (output.length === 0)
    throw new InputError('no output file is specified', { hint: `Add one, such as -o ${getStem(source)}.glb.` });
  const { terminal, host } = session;
  const saved = (path: string, byteCount: number, fileCount: number): void => {
    terminal.clear();
    print(`${path}  ${formatBytes(byteCount)}${fileCount > 1 ? ` in ${formatCount(fileCount)} files` : ''}`);
  };
  const { notice, progress } = terminal;
  await build(
    session.createJob(source, flags),
    output,
    { time, fps, frames, tolerance, compress, size, transparent, notice, progress, saved },
    host,
  );
}

export async function runInfo(session: Session, source: string, flags: Flags): Promise<void> {
  const { clip } = await compileJob(session.createJob(source, flags), session.host, flags.time);
  const summary = summarize(clip, flags.time);
  session.terminal.clear();
  if (flags.json) return print(JSON.stringify(summary));
  const { duration, loops, triangles, bounds, report } = summary;
  const roundValue = (value: number): number => roundToSignificant(value, 5);
  return printTable([
    ['duration', duration > 0 ? `${roundValue(duration)} s${loops ? ', loops' : ''}` : 'still'],
    ['triangles', formatCount(triangles)],
    ['bounds', `${bounds.min.map(roundValue).join(', ')} to ${bounds.max.map(roundValue).join(', ')}`],
    ...Object.entries(report).map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
    ...Object.entries(clip.scene.variables).map(([name, variable]) => [
      `--set ${name}`,
      `a variable ${describeRange(variable)}`,
    ]),
  ]);
}

export async function runList(_session: Session, _source: string, { json }: Flags): Promise<void> {
  const entries = await Promise.all(
    Object.entries(CATALOG).map(async ([name, entry]) => {
      const { summary, params } = (await entry.load()).default;
      return { name, summary, params: getParamInfos(params) };
    }),
  );
  if (json) return print(JSON.stringify(entries));
  printTable(entries.map(({ name, summary }) => [name, summary]));
  return print(
    `\nPrimitives: ${Object.keys(PRIMITIVES).join(', ')}\nRun kineform build <name> --help for a generator's parameters.`,
  );
}

export async function runStudio(session: Session, source: string | undefined, flags: Flags): Promise<void> {
  const [{ startStudio }, { default: open }] = await Promise.all([import('../node/server.ts'), import('open')]);
  const { url } = await startStudio({
    job: source === undefined ? undefined : session.createJob(source, flags),
    port: flags.port,
    host: session.host,
  });
  print(`The studio is at ${url}`);
  session.terminal.writeLine('Press Ctrl-C to stop it.');
  if (flags.open) (await open(url).catch(() => undefined))?.on('error', () => {});
}
