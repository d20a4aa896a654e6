import { checkPositive } from '../../base/checks.ts';
import { InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { paintTexture } from '../../formats/image.ts';
import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import { wrap } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Child, GroupNode } from '../../scene/graph/node-types.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { type PrivateClock, privateClock } from './clocks.ts';
import { type ThingProps, thing } from './thing.ts';

/** The properties of `screen`. */
export interface ScreenProps extends ThingProps {
  /** An image sequence, or an MP4 or WebM file from a `fileInput` parameter. Both loop. */
  readonly shows: readonly Texture[] | InputFile;
  /** Images per second. Default: 12. */
  readonly fps?: number;
  /** Width and height. Default: 1.6 by 0.9. */
  readonly size?: Vec2;
  /** It plays while this clock runs. Default: a new, running clock. */
  readonly clock?: PrivateClock;
}

/** A video texture, with a play icon as its still image. The format is identified by signature, not by extension. */
function createVideoTexture({ path, bytes }: InputFile, [width, height]: Vec2): Texture {
  const signature = String.fromCharCode(...bytes.subarray(0, 8));
  if (!signature.startsWith('\x1aE\xdf\xa3') && !/(ftyp|moov|mdat|wide)$/.test(signature))
    throw new InputError('the file is not an MP4 or WebM video', {
      at: { file: path },
      hint: 'Export it as MP4 or WebM.',
    });
  const isInIcon = (x: number, y: number): boolean => x > -0.1 && x + 1.7 * Math.abs(y) < 0.16;
  const still = paintTexture(128, (u, v) => (isInIcon(((u - 0.5) * width) / height, v - 0.5) ? '#dfe3ea' : '#20242c'));
  return { ...still, video: bytes };
}

/** Creates an emissive video screen that faces +Z and toggles on a click. `content` is its casing, behind z = 0. */
export function screen(props: ScreenProps, content?: Child): GroupNode {
  const { shows, fps = 12, size = [1.6, 0.9], clock = privateClock(), ...rest } = props;
  checkPositive(fps, 'screen fps');
  const images = Array.isArray(shows) ? (shows as Texture[]) : [createVideoTexture(shows as InputFile, size)];
  if (images.length === 0)
    throw new InputError('`shows` is empty: a screen needs an image or a video', {
      at: { item: rest.name },
      hint: 'Pass at least one image.',
    });
  const x = size[0] / 2;
  const y = size[1] / 2;
  const face = createMesh({
    points: [
      [-x, -y, 0],
      [x, -y, 0],
      [x, y, 0],
      [-x, y, 0],
    ],
    faces: [[0, 1, 2, 3]],
    uvs: [
      [0, 1],
      [1, 1],
      [1, 0],
      [0, 0],
    ],
  });
  const display = shape(face, {
    color: '#050608',
    roughness: 0.3,
    emissiveTexture: (t) =>
      clock.isRunning(t) ? images[wrap(Math.floor(fps * clock.at(t) + 1e-6), images.length)] : undefined,
    videoTime: images[0].video && clock.at,
  });
  return thing({ use: clock.toggle, ...rest }, [display, content]);
}
