import { writeFileSync } from 'node:fs';
import { format, parse, resolve } from 'node:path';
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { InputError } from '../../emu/core/errors.ts';
import { packNibbles } from '../../emu/hp49/nibbles.ts';
import { assemble, readSource } from './assemble.ts';
import { formatSymbols, transferFile } from './output.ts';

const args = await yargs(hideBin(process.argv))
  .scriptName('npm run sasm --')
  .command('$0 <source>', 'Assembles Saturn source into an HP 49G transfer file')
  .positional('source', { type: 'string', demandOption: true })
  .option('out', { alias: 'o', type: 'string', describe: 'The file to write (default: the source, ending in .hp)' })
  .option('listing', { alias: 'l', type: 'string', describe: 'Write a listing to this file' })
  .option('symbols', { alias: 's', type: 'string', describe: 'Write the symbols to this file' })
  .option('define', { alias: 'D', type: 'string', array: true, nargs: 1, describe: 'Define NAME, or NAME=NUMBER' })
  .option('raw', { type: 'boolean', describe: 'Leave out the HPHP49- header' })
  .version(false)
  .strict()
  .parse();

function definition(text: string): [string, number] {
  const match = /^([^=]+)(?:=(-?\d+|#[\dA-F]+))?$/i.exec(text);
  if (!match) throw new InputError(`--define takes NAME or NAME=NUMBER, not ${text}`);
  return [match[1], Number((match[2] ?? '1').replace('#', '0x')) | 0];
}

function withFile<Result>(verb: string, path: string, action: (path: string) => Result): Result {
  try {
    return action(path);
  } catch (error) {
    throw new InputError(`Cannot ${verb} ${path}: ${(error as Error).message}`);
  }
}

function write(path: string, content: string | Uint8Array): void {
  if (resolve(path) === resolve(args.source)) throw new InputError(`Cannot write ${path}: it is the source`);
  withFile('write', path, () => writeFileSync(path, content));
}

try {
  const symbols = Object.fromEntries((args.define ?? []).map(definition));
  const assembly = assemble(withFile('read', args.source, readSource), { file: args.source, symbols });
  for (const warning of assembly.warnings) console.warn(warning);
  const out = args.out ?? format({ ...parse(args.source), base: undefined, ext: '.hp' });
  write(out, (args.raw ? packNibbles : transferFile)(assembly.nibbles));
  if (args.listing) write(args.listing, assembly.listing());
  if (args.symbols) write(args.symbols, formatSymbols(assembly.symbols));
  console.log(`${out}: ${assembly.nibbles.length / 2} bytes`);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
