#!/usr/bin/env node
import { main } from '../dist/cli/main.js';

// A reader such as `head` may close the pipe early, which is not an error.
process.stdout.on('error', (error) => {
  if (error.code === 'EPIPE') return;
  console.error(`error: cannot print the result (${error.message})\n  Free some space, or redirect it elsewhere.`);
  process.exit(2);
});
process.exitCode = await main(process.argv.slice(2));
