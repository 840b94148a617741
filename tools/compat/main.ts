// Runs every program in a folder, and writes a contact sheet and a table.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { MACHINES } from '../../emu/machines.ts';
import { packagePath } from '../../src/node/package.ts';
import { encodePng } from '../../src/node/png.ts';
import { contactSheet, listing, PER_SHEET, summary } from './report.ts';
import { survey, type Result } from './survey.ts';

/** A file counts as a program if its name or a signature says so. */
const SURE = 2;

const { folder, time, out, cpu, both } = await yargs(hideBin(process.argv))
  .scriptName('npm run compat --')
  .command('$0 <folder>', 'Runs every program in a folder and the folders below it')
  .positional('folder', { type: 'string', demandOption: true })
  .option('time', { type: 'string', default: '4s', describe: 'How long each runs, in emulated time' })
  .option('out', { type: 'string', default: 'tercet-results/compat', describe: 'Where to write the results' })
  .option('cpu', { type: 'string' })
  .option('both', {
    type: 'boolean',
    default: false,
    describe: 'Also check that the interpreter gives the same frames',
  })
  .check((args) => existsSync(args.folder) || `There is no folder ${args.folder}`)
  .strict()
  .parse();

// The built library is several times quicker than its source.
const library = await import(pathToFileURL(packagePath('dist/index.js')).href);
const isProgram = (path: string): boolean =>
  statSync(path).isFile() &&
  MACHINES.some((type) => type.recognise({ name: basename(path), bytes: readFileSync(path) }) >= SURE);

mkdirSync(join(out, 'frames'), { recursive: true });
const results: Result[] = [];
for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
  const path = join(folder, name);
  if (!isProgram(path)) continue;
  const result = await survey(library, path, name, time, { cpu }, both);
  results.push(result);
  if (result.frame) writeFileSync(join(out, 'frames', `${name.replace(/[\\/]/g, '-')}.png`), encodePng(result.frame));
  const check = both ? await survey(library, path, name, time, { cpu, engine: 'interpreter' }, both) : result;
  if (String(check.hashes) === String(result.hashes)) continue;
  console.error(`${name}: the engines differ`);
  process.exitCode = 1;
}

for (let first = 0; first < results.length; first += PER_SHEET) {
  writeFileSync(
    join(out, `sheet-${first / PER_SHEET + 1}.png`),
    encodePng(contactSheet(results.slice(first, first + PER_SHEET))),
  );
}
writeFileSync(join(out, 'report.md'), `${summary(results)}\n${listing(results)}`);
console.log(`${summary(results)}\nThe table and the pictures are in ${out}.`);
