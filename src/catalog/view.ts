import { z } from 'zod';
import { parseColor } from '../math/color.ts';

const POINT_SCHEMA = z.tuple([z.number(), z.number(), z.number()]).readonly();

export const SHADINGS = ['shaded', 'flat', 'wireframe'] as const;
export const STEREO_MODES = ['parallel', 'cross', 'anaglyph'] as const;

/** How a scene is presented in images, video and the studio. None of it is exported to 3D files. */
export const VIEW_SCHEMA = z.strictObject({
  /**
   * `auto`, a side such as `front`, or a scene camera's name; azimuth and elevation; a position and target; or a
   * walker.
   */
  camera: z
    .union([
      z.string(),
      z.strictObject({ azimuth: z.number(), elevation: z.number().min(-90).max(90) }),
      z.strictObject({ position: POINT_SCHEMA, target: POINT_SCHEMA }),
      z.strictObject({
        feet: POINT_SCHEMA,
        heading: z.number().optional(),
        pitch: z.number().min(-85).max(85).optional(),
        indoors: z.boolean().optional(),
      }),
    ])
    .optional(),
  orthographic: z.boolean().optional(),
  /** Whether the camera orbits once during the clip. */
  turntable: z.boolean().optional(),
  shading: z.enum(SHADINGS).optional(),
  /** A stereo pair: side by side, swapped for cross-eyed viewing, or as a red-cyan anaglyph. */
  stereo: z.enum(STEREO_MODES).optional(),
  /** Default: `webgl`, or `raytrace` where there is no browser. A page always uses WebGL. */
  renderer: z.enum(['webgl', 'raytrace']).optional(),
  /** Samples per pixel, when ray tracing. */
  samples: z.int().min(1).max(4096).optional(),
  floor: z.boolean().optional(),
  /** A CSS colour. */
  background: z.string().refine(parseColor, 'Expected a CSS colour such as "white" or "#202428"').optional(),
});

/** The camera, renderer and presentation settings of images, video and the studio. */
export type View = z.infer<typeof VIEW_SCHEMA>;
