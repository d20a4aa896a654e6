import type { GLTF } from '@gltf-transform/core';
import type { TextureWrap } from '../../geometry/mesh/material.ts';

export const WRAP_MODES: Readonly<Record<TextureWrap, GLTF.TextureWrapMode>> = {
  repeat: 10497,
  clamp: 33071,
  mirror: 33648,
};
export const NEAREST = 9728;

export const LIGHTS_EXTENSION = 'KHR_lights_punctual';
