import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput, sceneInput } from '../../scene/params/inputs.ts';
import { optional, toggle } from '../../scene/params/params.ts';
import { furnished } from '../../world/associations/furnish.ts';
import { readFacts, readRoster } from '../../world/interaction/tables.ts';
import { walkable } from '../../world/walkable.ts';
import { gallery } from './gallery/gallery.ts';

export { type GalleryOptions, gallery } from './gallery/gallery.ts';

const TABLE_EXTENSIONS = ['.csv', '.tsv', '.txt'];

/**
 * A walkable building with portal culling, after Berkeley's WALKTHRU in R. Keller, "Interactive Kinematic Objects in
 * Virtual Environments" (1997).
 */
export const walkthrough = defineGenerator({
  summary: 'A walkable building with portal culling.',
  params: {
    building: optional(sceneInput({ default: 'cube', doc: 'Any scene or model, in metres. Default: the gallery.' })),
    roster: optional(
      fileInput({ default: '', accept: TABLE_EXTENSIONS, doc: 'CSV file of the occupants of each room, for queries.' }),
    ),
    facts: optional(
      fileInput({ default: '', accept: TABLE_EXTENSIONS, doc: 'CSV file of facts and links for the objects.' }),
    ),
    fire: toggle({ default: false, doc: "Whether the gallery's fire is burning at time 0." }),
    heatView: toggle({ default: false, doc: 'Whether the gallery starts in its heat view.' }),
  },
  build: async ({ building, roster, facts, fire, heatView }) =>
    walkable(
      furnished(building ?? (await gallery({ fire, heatView })), {
        roster: roster && readRoster(roster),
        facts: facts && readFacts(facts),
      }),
    ),
});

export default walkthrough;
