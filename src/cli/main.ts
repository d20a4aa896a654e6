import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import type * as Commands from './commands.ts';
import {
  createOutputFlags,
  createSceneFlags,
  createStudioFlags,
  createTimeFlag,
  createViewFlags,
  type Flags,
} from './flags.ts';
import type { Session } from './session.ts';

const SOURCE_DESCRIPTION = "a generator's name, a .ts or .js file, a preset, or a data file such as .obj or .ug";

const EXAMPLES = `
Examples:
  kineform build scene.ts --count 40 -o scene.glb -o scene.mp4
  kineform build model.obj --up z --scale 0.001 -o model.glb
  kineform build scene.ts --help
  kineform studio scene.ts`;

/** Finds the source among a command's arguments. It must be found first, because it determines the other flags. */
function findSource(command: Command, args: readonly string[]): string | undefined {
  const takesValue = (arg = ''): boolean => {
    const option = command.options.find(({ long, short }) => arg === long || arg === short);
    return option ? option.required : /^--(?!help$|no-)[^=]+$/.test(arg);
  };
  const positionals = args.flatMap((arg, i) => (arg.startsWith('-') ? [] : [{ arg, previous: args[i - 1] }]));
  // One of the source's flags may be a boolean, in which case the word after it is the source.
  const isCommon = (arg: string): boolean => command.options.some(({ long, short }) => arg === long || arg === short);
  return (
    positionals.find(({ previous }) => !takesValue(previous)) ??
    positionals.findLast(({ previous }) => !isCommon(previous))
  )?.arg;
}

/** Runs the CLI, and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  let session: Session | undefined;
  const startSession = async (): Promise<Session> => {
    session ??= new (await import('./session.ts')).Session(args.includes('--allow-scripts'));
    return session;
  };
  const program = new Command('kineform')
    .description('Procedural 3D modelling and animation: from a few parameters to glTF, video or a web page.')
    .version(createRequire(import.meta.url)('kineform/package.json').version)
    .addHelpText('after', EXAMPLES)
    .exitOverride();
  const addCommand = (
    usage: string,
    description: string,
    run: keyof typeof Commands,
    options: readonly Option[],
  ): void => {
    const [name, argument] = usage.split(' ');
    const command = program.command(name).description(description);
    if (argument) command.argument(argument, SOURCE_DESCRIPTION);
    for (const option of options) command.addOption(option);
    command.action(async () =>
      (await import('./commands.ts'))[run](await startSession(), command.args[0], command.opts<Flags>()),
    );
  };
  const createJsonFlag = (): Option => new Option('--json', 'print JSON');
  addCommand('build <source>', 'Write a source as 3D files, images, video or a page.', 'runBuild', [
    ...createOutputFlags(),
    ...createSceneFlags(),
    ...createViewFlags(),
  ]);
  addCommand('info <source>', "Print a source's duration, size and report.", 'runInfo', [
    createJsonFlag(),
    createTimeFlag(),
    ...createSceneFlags(),
  ]);
  addCommand('studio [source]', 'Open the studio in a browser.', 'runStudio', [
    ...createStudioFlags(),
    ...createSceneFlags(),
    ...createViewFlags(),
  ]);
  addCommand('list', 'List the generators.', 'runList', [createJsonFlag()]);

  try {
    const command = program.commands.find(
      (candidate) => candidate.name() === args[0] && candidate.registeredArguments.length > 0,
    );
    const source = command && findSource(command, args.slice(1));
    if (command && source !== undefined)
      await (await startSession()).addFlags(command, source, command.name() === 'studio');
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    return (await startSession()).reportError(error);
  }
}
