import { createCliCase } from '../harness.js';

// Generators that have no peer, at their default size and at ten times that or more.
export default [
  createCliCase('hoberman-command-small', 'hoberman'),
  createCliCase('hoberman-command-large', 'hoberman', '--units', '30'),
  createCliCase('terrain-command-small', 'terrain'),
  createCliCase('terrain-command-large', 'terrain', '--levels', '10'),
];
