import { rmSync } from 'node:fs';
import { chmod, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { formatValue, getErrorMessage, InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { checkLimit } from '../base/limits.ts';
import { suggestName } from '../base/suggest.ts';
import { withSignalCleanup } from './signal-cleanup.ts';

const ERRNO_MESSAGES: Readonly<Record<string, readonly [problem: string, hint: string]>> = {
  EACCES: ['permission is denied', 'Check its permissions, or choose another path.'],
  EPERM: ['permission is denied', 'Close any program that has it open, or choose another path.'],
  EROFS: ['the disk is read-only', 'Choose another path.'],
  ENOSPC: ['the disk is full', 'Free some space, or choose another path.'],
  EDQUOT: ['the disk quota is exceeded', 'Free some space, or choose another path.'],
  EFBIG: ['the file is larger than this disk or account allows', 'Make it smaller, or choose another path.'],
  EISDIR: ['the path is a directory', 'Name a file.'],
};

export function createDiskError(error: unknown, verb: string, path: string): InputError {
  const [problem, hint] = ERRNO_MESSAGES[(error as NodeJS.ErrnoException).code ?? ''] ?? [
    getErrorMessage(error),
    'Check the path.',
  ];
  return new InputError(`cannot ${verb} ${JSON.stringify(path)}: ${problem}`, { hint, cause: error });
}

/** Reads an input file. A pipe or a device is rejected, because it may never end. */
export async function readInput(path: string): Promise<Uint8Array> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) {
    const siblings = await readdir(dirname(path)).catch(() => []);
    const suggestion = suggestName(basename(path), siblings);
    throw new InputError(`file ${JSON.stringify(path)} not found`, {
      hint: suggestion?.startsWith('Did') ? suggestion : 'Check the path.',
    });
  }
  if (!stats.isFile()) throw new InputError(`${formatValue(path)} is not a file`, { hint: 'Name a regular file.' });
  if (stats.size === 0) return new Uint8Array(0);
  checkLimit('inputBytes', stats.size, 'the file is #', {
    at: { file: path },
    hint: 'Split it, or export it with less detail.',
  });
  const { buffer, byteOffset, length } = await readFile(path).catch((error) =>
    Promise.reject(createDiskError(error, 'read', path)),
  );
  return new Uint8Array(buffer, byteOffset, length);
}

async function getFileId(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Throws if an output is also an input, through any path or link. */
export async function checkNotInputs(outputs: readonly string[], inputs: Iterable<string>): Promise<void> {
  const inputIds = new Set(await Promise.all(Array.from(inputs, getFileId)));
  for (const path of outputs) {
    const fileId = await getFileId(path);
    if (fileId && inputIds.has(fileId))
      throw new InputError(`${JSON.stringify(path)} is both an input and an output`, {
        hint: 'Choose another output path.',
      });
  }
}

interface PendingWrite {
  readonly path: string;
  readonly target: string;
  readonly temporaryPath: string;
}

/**
 * Writes files atomically: each goes to a temporary file next to its target, and all are then renamed, so that a
 * failure or Ctrl-C leaves the old ones intact.
 */
export function writeAtomically(files: readonly InputFile[]): Promise<void> {
  const pending: PendingWrite[] = [];
  const removeTemporaryFiles = (): void => {
    for (const { temporaryPath } of pending) rmSync(temporaryPath, { force: true });
  };
  return withSignalCleanup(removeTemporaryFiles, () => writeAndRename(files, pending));
}

async function writeAndRename(files: readonly InputFile[], pending: PendingWrite[]): Promise<void> {
  let currentPath = '';
  try {
    for (const { path, bytes } of files) {
      currentPath = path;
      const target = await realpath(path).catch(() => path);
      const existing = await stat(target).catch(() => undefined);
      if (existing && !existing.isFile())
        throw Object.assign(new Error('the path is not a regular file'), {
          code: existing.isDirectory() ? 'EISDIR' : '',
        });
      const temporaryPath = join(
        dirname(target),
        `.kineform-${process.pid}-${Math.random().toString(36).slice(2)}.part`,
      );
      await mkdir(dirname(target), { recursive: true });
      pending.push({ path, target, temporaryPath });
      await writeFile(temporaryPath, bytes, { flag: 'wx' });
      if (existing) await chmod(temporaryPath, existing.mode);
    }
    for (const { path, target, temporaryPath } of pending.toReversed()) {
      currentPath = path;
      await rename(temporaryPath, target);
    }
  } catch (error) {
    await Promise.allSettled(pending.map(({ temporaryPath }) => rm(temporaryPath, { force: true })));
    throw createDiskError(error, 'write', currentPath);
  }
}
