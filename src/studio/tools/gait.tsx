import { GaitOverlay } from './gait/overlay.tsx';
import { GaitPanel } from './gait/panel.tsx';
import type { Tool } from './tool.ts';

export default { Panel: GaitPanel, Overlay: GaitOverlay } satisfies Tool;
