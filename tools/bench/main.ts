// Runs Tercet beside each peer that is installed, and prints a Markdown table.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { spread } from './measure.ts';
import { buildPrograms } from './programs.ts';
import { rows } from './rows.ts';

const { rounds, grep } = await yargs(hideBin(process.argv))
  .scriptName('npm run bench --')
  .option('rounds', { type: 'number', default: 3, describe: 'How often to take each measure' })
  .option('grep', { type: 'string', default: '', describe: 'Only the measures that match this pattern' })
  .strict()
  .parse();

const folder = mkdtempSync(join(tmpdir(), 'tercet-bench-'));
try {
  buildPrograms(folder);
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
  console.log(`| Measure | Target | Median of ${rounds} (range) |\n|---|---|---|`);
  for (const { name, target, sample } of rows(folder)) {
    if (!new RegExp(grep, 'i').test(name)) continue;
    const result = sample ? spread(Array.from({ length: rounds }, sample)) : 'the peer is not installed';
    console.log(`| ${name} | ${target} | ${result} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
