import { isInputError } from '../../base/errors.ts';
import { renderOutputs } from '../../render/output/capture.ts';
import { encodeVideo } from '../../render/output/video.ts';
import { WebGlImageRenderer } from '../../render/three/image-renderer.ts';
import type { HeadlessBridge, HeadlessJob } from '../headless-protocol.ts';

/** Runs in the headless browser. The clip stays in Node, which sends frame deltas and receives the files. */
export async function start(job: HeadlessJob): Promise<{ problem: string; hint?: string } | undefined> {
  const bridge = globalThis as unknown as HeadlessBridge;
  try {
    if ('video' in job) {
      const bytes = await encodeVideo(
        { renderPixels: bridge.kineformRenderPixels },
        job.video,
        bridge.kineformProgress,
      );
      await bridge.kineformSaveFile({ jobIndex: 0, bytes, isLast: true });
    } else {
      const renderer = new WebGlImageRenderer({ ...job, getDelta: bridge.kineformGetDelta });
      for await (const file of renderOutputs(renderer, job.jobs, job.options, encodeVideo, bridge.kineformProgress))
        await bridge.kineformSaveFile(file);
    }
    return undefined;
  } catch (error) {
    if (isInputError(error)) return { problem: error.problem, hint: error.hint };
    throw error;
  }
}
