import { InputError } from '../../emu/core/errors.ts';
import { BrokenPipe } from '../node/write.ts';
import { parseArguments } from './arguments.ts';
import { COMMANDS } from './commands.ts';
import { complain, STATUS, warn } from './console.ts';

async function main(): Promise<number> {
  try {
    const invocation = parseArguments(process.argv.slice(2));
    if (!invocation) return STATUS.done;
    const command = await COMMANDS[invocation.command].load();
    return await command(invocation.args as never);
  } catch (error) {
    if (error instanceof BrokenPipe) return STATUS.done;
    if (error instanceof InputError) {
      warn(error.message);
      return STATUS.badInput;
    }
    complain(`tercet: this is a bug in Tercet; please report it.\n${error instanceof Error ? error.stack : error}`);
    return STATUS.bug;
  }
}

void main().then((status) => (process.exitCode = status));
