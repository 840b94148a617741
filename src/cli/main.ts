import { InputError } from '../../emu/core/errors.ts';
import { parseArguments } from './arguments.ts';
import { COMMANDS } from './commands.ts';
import { complain, STATUS, warn } from './console.ts';
import { tuneV8 } from './v8-flags.ts';

async function main(): Promise<number> {
  const invocation = parseArguments(process.argv.slice(2));
  if (!invocation) return STATUS.done;
  const command = await COMMANDS[invocation.command].load();
  tuneV8();
  return command(invocation.args as never, invocation.plan);
}

function report(error: unknown): number {
  if (error instanceof InputError) {
    warn(error.message);
    return STATUS.badInput;
  }
  complain('tercet: this is a bug in Tercet; please report it.');
  const causes = new Set([error]);
  for (const cause of causes) {
    complain((cause instanceof Error && cause.stack) || String(cause));
    if (cause instanceof Error && cause.cause !== undefined) causes.add(cause.cause);
  }
  return STATUS.bug;
}

// Left to itself, Node would give 1 for an error in a callback, and 0 for a command that never came to an end.
process.exitCode = STATUS.bug;
process.on('uncaughtException', (error) => process.exit(report(error)));
void main()
  .catch(report)
  .then((status) => (process.exitCode = status));
