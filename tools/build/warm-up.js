// Runs the built command on each machine, and keeps the bytecode that V8 made meanwhile.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Script } from 'node:vm';

const filename = resolve('dist/command.cjs');
const script = new Script(readFileSync(filename, 'utf8'), { filename });
for (const game of ['msweep', 'mswep', 'sweeper', 'diamonds']) {
  process.argv.splice(2, Infinity, 'run', game, '--frames', '3');
  process.exitCode = undefined;
  script.runInThisContext()(createRequire(filename), filename);
  while (process.exitCode === undefined) await setImmediate();
}
writeFileSync('dist/command.cache', script.createCachedData());
