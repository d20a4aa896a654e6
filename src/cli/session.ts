import { type Command, Option } from 'commander';
import { formatValue, InputError, isInputError } from '../base/errors.ts';
import { expandPresets } from '../catalog/build.ts';
import { describeDefault, describeValues, getPlaceholder, parseFlag, parseNumberOrText } from '../catalog/flags.ts';
import { withEmbeddedFiles } from '../catalog/host.ts';
import type { Job } from '../catalog/preset.ts';
import { isModule, resolveSource } from '../catalog/sources.ts';
import { VIEW_SCHEMA, type View } from '../catalog/view.ts';
import { NodeHost } from '../node/host.ts';
import { toKebabCase } from '../scene/params/generator.ts';
import { checkValue, getParamInfos, type ParamInfo } from '../scene/params/params.ts';
import type { Flags } from './flags.ts';
import { Terminal } from './terminal.ts';

function parseCamera(text: string): View['camera'] {
  const numbers = text.split(',').map(parseNumberOrText) as number[];
  if (!numbers.every((value) => typeof value === 'number') || numbers.length === 1) return text;
  const [a, b, c, d, e, f] = numbers;
  if (numbers.length === 2) return { azimuth: a, elevation: b };
  if (numbers.length === 5) return { feet: [a, b, c], heading: d, pitch: e };
  if (numbers.length === 6) return { position: [a, b, c], target: [d, e, f] };
  throw new InputError(`${formatValue(text)} has ${numbers.length} numbers`, {
    at: { item: '--camera' },
    hint: 'Expected azimuth,elevation in degrees, x,y,z,heading,pitch or x,y,z,tx,ty,tz.',
  });
}

function parseView(flags: Flags): View {
  const { camera, floor } = flags;
  const viewFlags = {
    ...flags,
    camera: camera === undefined ? undefined : parseCamera(camera),
    floor: floor ? undefined : floor,
  };
  return checkValue(
    VIEW_SCHEMA,
    Object.fromEntries(
      Object.entries(viewFlags).filter(([name, value]) => name in VIEW_SCHEMA.shape && value !== undefined),
    ),
    'view',
  );
}

/** One invocation of a command with a source: it adds a flag per parameter, and converts the flags to a job. */
export class Session {
  readonly terminal = new Terminal();
  readonly host: NodeHost;
  private infos: Record<string, ParamInfo> = {};
  private readonly flagValues = new Map<string, string>();

  constructor(allowScripts: boolean) {
    this.host = new NodeHost({ allowScripts, notice: this.terminal.notice, progress: this.terminal.progress });
  }

  /**
   * Adds a flag for each of a source's parameters. A common flag keeps its name. With `allowsInvalidModule`, a module
   * with an error adds no flags, so that the studio can still open it for editing.
   */
  async addFlags(command: Command, source: string, allowsInvalidModule: boolean): Promise<void> {
    const job = await expandPresets({ source }, this.host);
    const resolved = await resolveSource(job.source, withEmbeddedFiles(this.host, job.files)).catch((error) => {
      if (!allowsInvalidModule || !isInputError(error) || !error.at || !isModule(job.source)) throw error;
    });
    if (!resolved) return;
    const { generator, params: sourceParams } = resolved;
    this.infos = getParamInfos(generator.params);
    if (generator.summary) command.description(generator.summary);
    const reservedFlags = new Set(['help', ...command.options.map((option) => option.name().replace(/^no-/, ''))]);
    for (const [name, info] of Object.entries(this.infos)) {
      const flag = toKebabCase(name);
      if (name in sourceParams || !/^[\p{L}\d][\p{L}\d_-]*$/u.test(flag)) continue;
      const notes = [describeValues(info), describeDefault(info) && `default ${describeDefault(info)}`]
        .filter(Boolean)
        .join('; ');
      const description = [info.doc, notes && `(${notes})`].filter(Boolean).join(' ');
      if (reservedFlags.has(flag)) {
        command.addHelpText('after', `\n  --set ${flag}=<${getPlaceholder(info)}>  ${description}`);
        command.on(`option:${flag}`, () =>
          this.terminal.notice(`--${flag} is a common flag. For the parameter of that name, write --set ${flag}=…`),
        );
        continue;
      }
      const isToggle = info.kind === 'toggle';
      command.addOption(
        new Option(`--${flag} ${isToggle ? '[true|false]' : `<${getPlaceholder(info)}>`}`, description).helpGroup(
          'Parameters:',
        ),
      );
      command.on(`option:${flag}`, (text: string | null) => this.flagValues.set(name, text ?? 'true'));
      if (!isToggle) continue;
      command.addOption(new Option(`--no-${flag}`).hideHelp());
      command.on(`option:no-${flag}`, () => this.flagValues.set(name, 'false'));
    }
  }

  createJob(source: string, flags: Flags): Job {
    for (const pair of flags.set ?? []) {
      const [, key, text] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
      if (key === undefined)
        throw new InputError(`${formatValue(pair)} has no "="`, {
          at: { item: '--set' },
          hint: 'Write --set name=value.',
        });
      this.flagValues.set(Object.keys(this.infos).find((name) => toKebabCase(name) === key) ?? key, text);
    }
    const params = Array.from(this.flagValues, ([name, text]) => [
      name,
      parseFlag(Object.hasOwn(this.infos, name) ? this.infos[name] : undefined, text, `--${toKebabCase(name)}`),
    ]);
    const { seed, duration, up, scale } = flags;
    return { source, params: Object.fromEntries(params), seed, duration, up, scale, view: parseView(flags) };
  }

  /** Prints an error, and returns the exit code: 2 for invalid input, and 1 for a bug. */
  reportError(thrown: unknown): number {
    const isOutOfMemory = thrown instanceof RangeError && /allocation failed|could not allocate/i.test(thrown.message);
    const error = isOutOfMemory
      ? new InputError('out of memory', { hint: 'Lower the detail, or free some memory.' })
      : this.host.attributeError(thrown);
    if (isInputError(error)) this.terminal.writeLine(`error: ${error.message}`);
    else
      this.terminal.writeLine(
        `Kineform has a bug. Please report it, with the command that you ran.\n${(error as Error)?.stack ?? error}`,
      );
    return isInputError(error) ? 2 : 1;
  }
}
