import { MODEL_EXTENSIONS, readModel } from '../../formats/models.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput } from '../../scene/params/inputs.ts';
import { optional, text } from '../../scene/params/params.ts';
import { GEM } from './gem.ts';

/** Opens a mesh file or a glTF scene. */
export const model = defineGenerator({
  summary: 'An OBJ, STL, PLY, glTF or GLB file.',
  params: {
    file: fileInput({ default: { name: 'gem.obj', text: GEM }, accept: MODEL_EXTENSIONS, doc: 'The file to open.' }),
    animation: optional(
      text({ default: '1', doc: 'The one animation of a glTF file to play: its name, or its number.' }),
    ),
  },
  build: ({ file, animation }, context) => readModel(file, { ...context, animation }),
});

export default model;
