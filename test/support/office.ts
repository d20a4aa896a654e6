// A UniGrafix building in inches with +Z up, its tables, and a preset that opens them.

export const cuboid = (name, x, y, z) => `def ${name};
    ${[0, 1, 2, 3, 4, 5, 6, 7].map((i) => `v v${i} ${i & 1 ? x : 0} ${i & 2 ? y : 0} ${i & 4 ? z : 0};`).join(' ')}
    ${['0 2 3 1', '4 5 7 6', '0 1 5 4', '2 6 7 3', '0 4 6 2', '1 3 7 5'].map((face) => `f (${face.replace(/\d/g, 'v$&')});`).join(' ')}
    end;`;
export const files = {
  'floor.ug': `${cuboid('slab', 400, 400, 4)} ${cuboid('partition', 400, 4, 120)} ${cuboid('desk', 60, 30, 30)}
      ${cuboid('mug', 4, 4, 4)} ${cuboid('poster', 30, 1, 20)}
      i room_521 (slab -tz -4); i (partition -ty 200);
      i desk1 (desk -tx 100 -ty 100); i (mug -tx 110 -ty 110 -tz 30); i art (poster -tx 50 -ty 199 -tz 60);`,
  'roster.csv': 'Room,Name\n0521,A. Tenant\n1,Nobody\n',
  'facts.csv': 'Object,Wood,Legs,Link\ndesk,Oak,4,https://example.com/desks\ndesk1,Pine,,\n',
};
const params = { building: 'floor.ug', roster: 'roster.csv', facts: 'facts.csv' };
export const preset = (overrides) =>
  JSON.stringify({ format: 1, source: 'walkthrough', params, up: 'z', scale: 0.025, ...overrides });
