import { z } from 'zod';
import { formatValue, InputError, isInputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { decodeText, readJson } from '../base/text.ts';
import { arraysEqual } from '../math/arrays.ts';
import type { SceneEvent } from '../scene/animation/simulate.ts';
import { SOURCE_FIELDS } from '../scene/params/inputs.ts';
import { checkValue, type SourceReference } from '../scene/params/params.ts';
import { PLACEMENTS_SCHEMA, type Placements } from '../world/placements.ts';
import { RECORDING_SCHEMA, type Recording } from '../world/walking/recording.ts';
import { VIEW_SCHEMA, type View } from './view.ts';

export const PRESET_EXTENSION = '.kineform.json';
export const PRESET_FORMAT = 1;

/** The content of an embedded file. */
export type FileContent = { readonly text: string } | { readonly base64: string };

/** Everything that determines a scene and a view of it: a source, its parameters and the user's recorded input. */
export interface Job extends Omit<SourceReference, 'time'> {
  readonly view?: View;
  readonly events?: readonly SceneEvent[];
  /** The user's placements of movable objects. */
  readonly placements?: Placements;
  /** The time at which a run was saved, and at which it reopens. */
  readonly resumeAt?: number;
  /** A recorded walk, which becomes the scene's camera. */
  readonly walk?: Recording;
  /** Embedded files, by path. They take precedence over files on disk. */
  readonly files?: Readonly<Record<string, FileContent>>;
}

/** A stored job. Its paths are relative to the preset file. */
export interface Preset extends Job {
  readonly format: typeof PRESET_FORMAT;
}

const PRESET_SCHEMA = z.strictObject({
  format: z.literal(PRESET_FORMAT, `A preset begins with "format": ${PRESET_FORMAT}`),
  ...SOURCE_FIELDS,
  view: VIEW_SCHEMA.optional(),
  events: z
    .array(z.strictObject({ time: z.number(), target: z.string(), type: z.string(), value: z.json().optional() }))
    .optional(),
  placements: PLACEMENTS_SCHEMA.optional(),
  resumeAt: z.number().min(0).optional(),
  walk: RECORDING_SCHEMA.optional(),
  files: z
    .record(z.string(), z.union([z.strictObject({ text: z.string() }), z.strictObject({ base64: z.base64() })]))
    .optional(),
});

/** Seconds added after the last event of a run, so that its effect is visible. */
const RUN_TAIL_SECONDS = 1;

/** The time by which all of a job's events have happened, or 0. */
export function getRunEndTime({ events = [], resumeAt = -1 }: Job): number {
  const lastEventTime = events.reduce((latest, { time }) => Math.max(latest, time), -1);
  if (lastEventTime < 0) return 0;
  return resumeAt >= lastEventTime ? resumeAt : lastEventTime + RUN_TAIL_SECONDS;
}

/** The time at which a job opens, so that a run resumes where it was saved. */
export function getOpeningTime(job: Job): number {
  return job.events?.length ? (job.resumeAt ?? getRunEndTime(job)) : 0;
}

export function parsePreset(file: InputFile): Job {
  const json = readJson(file);
  const format = (json as Partial<Preset> | null)?.format;
  if (typeof format === 'number' && format > PRESET_FORMAT) {
    throw new InputError(`preset format ${formatValue(format)} is from a newer Kineform`, {
      at: { file: file.path },
      hint: 'Update Kineform to open it.',
    });
  }
  try {
    const { format: _, ...job } = checkValue(PRESET_SCHEMA, json, 'preset');
    return job;
  } catch (error) {
    throw isInputError(error) ? error.within({ file: file.path }) : error;
  }
}

/** Serializes a preset. Unset and empty fields are omitted, and numeric arrays stay on one line. */
export function formatPreset(job: Job): string {
  const fields = Object.entries(job).filter(
    ([, value]) => value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0),
  );
  const text = JSON.stringify({ format: PRESET_FORMAT, ...Object.fromEntries(fields) }, undefined, 2);
  return `${text.replace(/\[\n[-+.\de,\s]*\]/g, (list) => JSON.stringify(JSON.parse(list)).replaceAll(',', ', '))}\n`;
}

/** Encodes bytes as text if they round-trip, and as base64 otherwise. */
export function encodeFileContent(bytes: Uint8Array): FileContent {
  const text = decodeText(bytes);
  const isLossless = arraysEqual(new TextEncoder().encode(text), bytes);
  return isLossless && !text.includes('\0') ? { text } : { base64: bytes.toBase64() };
}
