import { readUnigrafix } from '../../formats/unigrafix/read.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput } from '../../scene/params/inputs.ts';

const FLOWER = `{ A flower that opens and closes. \`open\` is a slider in the studio. }
(vardef open 38 - 30 * cosd(3.6 * t) 0 90)

c rose 0.95 345 0.72;
c blush 1 20 0.45;
c gold 1 45 0.8;
c leaf 0.62 150 0.65;

def petal;
  v root 0 0 0;  v tip 0 1 0.12;  v keel 0 0.6 -0.08;
  v left -0.24 0.62 0.04;  v right 0.24 0.62 0.04;
  f (root right keel);  f (keel right tip);  f (root keel left);  f (keel tip left);
end;

(meval
  a outer (petal rose -rx $-open$ -tz -0.1) 9 -ry 40;
  a inner (petal blush -sa 0.75 -rx $-0.65 * open$ -tz -0.06 -ry 20) 9 -ry 40;
  a heart (petal gold -sa 0.4 -rx $-0.25 * open$ -tz -0.03) 6 -ry 60;
)
a leaves (petal leaf -sa 1.15 -rx -88 -ty -0.02) 5 -ry 72;
`;

/** Opens a UniGrafix file, with the BUMP and WALK-KIN extensions. */
export const unigrafix = defineGenerator({
  summary: 'A UniGrafix scene, with BUMP and WALK-KIN animation.',
  params: {
    file: fileInput({ default: { name: 'flower.ug', text: FLOWER }, accept: ['.ug'], doc: 'The file to open.' }),
  },
  hasVariables: true,
  build: ({ file }, context) => readUnigrafix(file, context),
});

export default unigrafix;
