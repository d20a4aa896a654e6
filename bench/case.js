// Runs one case in its own process, so that no other has warmed up or deoptimized the engine.
import { peakMegabytes, timeInterleaved } from './harness.js';

const [url, name] = process.argv.slice(2);
const { peer, goal, setUp } = (await import(url)).default.find((candidate) => candidate.name === name);
const { ours, theirs, check, ...options } = await setUp();
const [ourSample, theirSample] = await timeInterleaved(theirs ? [ours, theirs] : [ours], options);
const note = [await check?.(ourSample.result, theirSample?.result), peakMegabytes && `${peakMegabytes} MB at most`]
  .filter(Boolean)
  .join('; ');
const ratio = theirSample && Number((theirSample.milliseconds / ourSample.milliseconds).toPrecision(3));
console.log(
  JSON.stringify({
    name,
    peer,
    ratio,
    goal,
    milliseconds: ourSample.milliseconds,
    peerMilliseconds: theirSample?.milliseconds,
    note,
  }),
);
