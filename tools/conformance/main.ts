import { existsSync } from 'node:fs';
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { runVectors } from './run.ts';
import type { SuiteFactory } from './suite.ts';

const FAILURES_SHOWN = 40;

const { processor, folder, engine, every } = await yargs(hideBin(process.argv))
  .scriptName('npm run conformance --')
  .command('$0 <processor> <folder>', 'Runs a folder of single-instruction vectors')
  .positional('processor', { choices: ['80286', 'arm2', 'saturn'], type: 'string', demandOption: true })
  .positional('folder', { type: 'string', demandOption: true })
  .option('engine', { choices: ['interpreter', 'jit'] as const, default: 'interpreter' as const })
  .option('every', { type: 'number', default: 1, describe: 'Run only one case in so many' })
  .check((args) => existsSync(args.folder) || `There is no folder ${args.folder}`)
  .strict()
  .parse();

const { createSuite } = (await import(`./${processor}.ts`)) as { createSuite: SuiteFactory };
const suite = createSuite(folder, engine);
const { passed, failures } = runVectors(suite, folder, every);

for (const failure of failures.slice(0, FAILURES_SHOWN)) console.log(failure);
if (engine === 'jit') console.log(`${suite.compiled ?? 0} ran as compiled code`);
console.log(`${passed} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 || passed === 0 ? 1 : 0;
