import { LoftOverlay } from './loft/overlay.tsx';
import { LoftPanel } from './loft/panel.tsx';
import type { Tool } from './tool.ts';

export default { Panel: LoftPanel, Overlay: LoftOverlay, handledParams: ['contours'] } satisfies Tool;
