import { InputError, type InputErrorDetails, type Place } from './errors.ts';

const MB = 2 ** 20;

/** The sizes above which a job is rejected. The manual's page on limits explains each. */
export const LIMITS = {
  inputBytes: 256 * MB,
  textBytes: 4 * MB,
  partBytes: 1536 * MB,
  includes: 10_000,
  directives: 1_000_000,
  nesting: 256,
  nodes: 5_000_000,
  triangles: 50_000_000,
  gridCellsPerSide: 512,
  imagePixels: 8192 * 8192,
  stereoCells: 1_000_000_000,
  frames: 1_000_000,
  glbBytes: 512 * MB,
  bakeSampleBytes: 2048 * MB,
  macroCharacters: 16 * MB,
  scriptSteps: 20_000_000,
  scriptNumbers: 4_000_000,
  simulationSteps: 10_000_000,
  checkpointBytes: 256 * MB,
} as const;

/**
 * Throws if `amount` exceeds `LIMITS[limit]`. Call it before allocating. `template` describes the amount, with `#` as
 * its placeholder.
 */
export function checkLimit(
  limit: keyof typeof LIMITS,
  amount: number,
  template: string,
  details: InputErrorDetails,
): void {
  if (amount <= LIMITS[limit]) return;
  const format = limit.endsWith('Bytes') ? formatBytes : formatCount;
  const amountText = format(amount);
  const limitText = format(LIMITS[limit]);
  throw new InputError(
    `${template.replace('#', amountText === limitText ? `over ${limitText}` : amountText)}, and the limit is ${limitText}`,
    details,
  );
}

/** Accumulates the estimated heap size of one file's parts, for readers that allocate an object per part. */
export class MemoryBudget {
  private bytes = 0;

  add(bytes: number, getLocation: () => Place, hint = 'Merge parts into larger meshes.'): void {
    this.bytes += bytes;
    if (this.bytes > LIMITS.partBytes)
      checkLimit('partBytes', this.bytes, 'the parts read so far need # of memory', { at: getLocation(), hint });
  }
}

export function formatCount(count: number): string {
  return Math.round(count).toLocaleString('en-US');
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < MB) return `${Math.round(bytes / 1024)} kB`;
  return `${bytes < 10 * MB ? (bytes / MB).toFixed(1) : formatCount(bytes / MB)} MB`;
}
