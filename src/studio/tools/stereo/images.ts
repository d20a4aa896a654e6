import { effect, signal } from '@preact/signals';
import { isInputError } from '../../../base/errors.ts';
import type { InputFile } from '../../../base/files.ts';
import { decodePhoto } from '../../../formats/photo.ts';
import type { TiePoint } from '../../../generators/stereo/cameras.ts';
import { type GrayImage, toGrayImage } from '../../../generators/stereo/images.ts';
import { tiePointsInput } from '../../../generators/stereo/tie-points.ts';
import { decodeInlineFile, imageInput } from '../../../scene/params/inputs.ts';
import { fetchBytes } from '../../fetch-bytes.ts';
import { paramBindings } from '../../state/bindings.ts';
import { job } from '../../state/document.ts';
import { SERVER, SITE_URL } from '../../state/server.ts';

export interface DisplayedImage extends GrayImage {
  readonly url: string;
}

export const stereoImages = signal<readonly [DisplayedImage, DisplayedImage] | undefined>(undefined);
export const tiePoints = signal<readonly TiePoint[]>([]);

const loader = {
  files: {
    async read(path: string): Promise<InputFile['bytes']> {
      const embeddedFile = job.peek()?.files?.[path];
      return embeddedFile
        ? decodeInlineFile(embeddedFile)
        : SERVER
          ? fetchBytes(SITE_URL, 'file', { path })
          : new Uint8Array();
    },
  },
};

async function loadImage(value: unknown): Promise<DisplayedImage | undefined> {
  const texture = await imageInput().parse(value as string, '', loader);
  if (!texture) return undefined;
  const grayImage = toGrayImage(await decodePhoto(texture));
  return { ...grayImage, url: URL.createObjectURL(new Blob([texture.bytes.slice()], { type: texture.mimeType })) };
}

/**
 * Calls `load` with the values of the parameters `ids` whenever they change, and passes the latest result to
 * `onResult`.
 */
function watchParams<T>(
  ids: readonly string[],
  load: (values: unknown[]) => Promise<T>,
  onResult: (result?: T) => void,
): () => void {
  let latestValues: unknown[] = [];
  return effect(() => {
    const values = ids.map((id) => paramBindings.value.find((binding) => binding.id === id && binding.isSet)?.value);
    if (latestValues.length > 0 && values.every((value, i) => value === latestValues[i])) return;
    latestValues = values;
    load(values).then(
      (result) => latestValues === values && onResult(result),
      (error) => {
        // The viewport displays the error.
        if (!isInputError(error)) throw error;
        if (latestValues === values) onResult();
      },
    );
  });
}

/** Keeps `stereoImages` and `tiePoints` in sync with the parameters. Returns a function that stops watching. */
export function watchStereoParams(): () => void {
  const disposers = [
    watchParams(
      ['left', 'right'],
      (values) => Promise.all(values.map(loadImage)),
      (pair) => {
        const [left, right] = pair ?? [];
        for (const { url } of stereoImages.peek() ?? []) URL.revokeObjectURL(url);
        stereoImages.value = left && right && [left, right];
      },
    ),
    watchParams(
      ['tiePoints'],
      ([value]) => tiePointsInput({ doc: '' }).parse(value as string, '', loader),
      (parsedPoints = []) => {
        tiePoints.value = parsedPoints;
      },
    ),
  ];
  return () => {
    for (const dispose of disposers) dispose();
  };
}
