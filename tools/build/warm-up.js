// Runs the built command on each machine, and keeps the bytecode that V8 made meanwhile.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Script } from 'node:vm';

// V8 refuses bytecode that was made under other flags than it starts with.
createRequire(import.meta.url)('node:v8').setFlagsFromString = () => {};

const filename = resolve('dist/command.cjs');
const script = new Script(readFileSync(filename, 'latin1'), { filename });
const runs = [
  ...['msweep', 'mswep', 'sweeper', 'diamonds'].map((game) => [game, '--frames', '3', '--engine', 'jit']),
  [resolve(import.meta.dirname, 'warm-up.bat'), '--frames', '30'],
];
for (const words of runs) {
  process.argv.splice(2, Infinity, 'run', ...words);
  process.exitCode = undefined;
  script.runInThisContext()(createRequire(filename), filename);
  while (process.exitCode === undefined) await setImmediate();
}
writeFileSync('dist/command.cache', script.createCachedData());
