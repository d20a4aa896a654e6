import { createMesh } from '../../../geometry/mesh/create-mesh.ts';
import type { Material } from '../../../geometry/mesh/material.ts';
import { painted } from '../../../geometry/mesh/merge.ts';
import { GLYPH_ADVANCE, layoutTextStrokes } from '../../../geometry/polygon/stroke-font.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import type { NodeProps, ShapeNode } from '../../../scene/graph/node-types.ts';
import { shape } from '../../../scene/graph/nodes.ts';

const HALF_STROKE_WIDTH = 0.36;

/** Creates a line of capital letters that faces +Z, centred on its origin. */
export function createSign(text: string, height: number, material: Material, props: NodeProps = {}): ShapeNode {
  const unit = height / 6;
  const left = (-GLYPH_ADVANCE * (text.length - 1)) / 2 - 2;
  // Each stroke is an octagon: a bar with a half hexagon as the cap at each end.
  const points = layoutTextStrokes(text).flatMap(([x0, y0, x1, y1]) =>
    Array.from({ length: 8 }, (_, vertexIndex): Vec3 => {
      const angle = Math.atan2(y1 - y0, x1 - x0) + (Math.PI / 3) * (vertexIndex - (vertexIndex < 4 ? 1.5 : 2.5));
      const [x, y] = vertexIndex < 4 ? [x1, y1] : [x0, y0];
      return [
        unit * (left + x + HALF_STROKE_WIDTH * Math.cos(angle)),
        unit * (y - 3 + HALF_STROKE_WIDTH * Math.sin(angle)),
        0,
      ];
    }),
  );
  const faces = Array.from({ length: points.length / 8 }, (_, strokeIndex) =>
    Array.from({ length: 8 }, (_, i) => 8 * strokeIndex + i),
  );
  return shape(painted(createMesh({ points, faces }), material), { doubleSided: false, ...props });
}
