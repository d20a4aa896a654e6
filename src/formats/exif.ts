import { createReader } from 'exifreader/core';
import { jpeg } from 'exifreader/formats';
import { FocalLengthIn35mmFilm, Orientation } from 'exifreader/tags/exif';

/** Reads the Exif tags of a JPEG that `decodePhoto` needs. A missing or corrupt tag is NaN. */
export async function readExifTags(bytes: Uint8Array): Promise<{ orientation: number; focalLength35mm: number }> {
  const reader = createReader({ formats: [jpeg], tags: [Orientation, FocalLengthIn35mmFilm] });
  const tags = await reader.load(bytes).catch(() => undefined);
  return {
    orientation: Number(tags?.exif?.Orientation?.value),
    focalLength35mm: Number(tags?.exif?.FocalLengthIn35mmFilm?.value),
  };
}
