import type { JSX } from 'preact';
import { DEFAULT_CORD } from '../../generators/cord/default-scene.ts';
import { Button } from '../components/controls.tsx';
import { editJob, job } from '../state/document.ts';
import type { Tool } from './tool.ts';

/** The default rope has no editable guide until its parameters are set explicitly. */
function Panel(): JSX.Element | null {
  const params = job.value?.params;
  if (params?.guide !== undefined) return null;
  const makeGuideEditable = (): void => editJob({ params: { ...DEFAULT_CORD, style: 'rope', ...params } });
  return <Button label="Edit this rope's guide" onClick={makeGuideEditable} />;
}

export default { Panel } satisfies Tool;
