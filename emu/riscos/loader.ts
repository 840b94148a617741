import { InputError } from '../core/errors.ts';
import { nameOf, parentOf } from '../core/files.ts';
import type { ProgramFile } from '../core/machine.ts';
import { LR, SP, USR } from '../cpu/arm2/registers.ts';
import type { Archimedes } from './archimedes.ts';
import { unwrap, UTILITY } from './formats.ts';
import { guestName } from './kernel/file-names.ts';
import { COMMAND_LINE, Stub, stubAddress } from './kernel/stubs.ts';
import { APPLICATION_END, APPLICATION_START } from './memory.ts';

const LONGEST_COMMAND = 1023;
const UTILITY_WORKSPACE = 1024;
/** What an Absolute finds in R12 and R13: it has no workspace and no stack. */
const NO_MEMORY = 0x80000000;

/** Starts a program as `*Run` does. */
export function load(os: Archimedes, file: ProgramFile, args: readonly string[]): void {
  const { cpu, memory } = os;
  const { type, bytes, refusal } = unwrap(file);
  if (refusal) throw new InputError(refusal);
  const name = guestName(nameOf(file.name)) || 'Program';
  const command = [name, ...args].join(' ');
  if (command.length > LONGEST_COMMAND) throw new InputError(`the command line is over ${LONGEST_COMMAND} characters`);
  memory.setText(COMMAND_LINE, command);
  os.filing.directory = os.filing.home = parentOf(file.name);

  cpu.psr = USR;
  cpu.r[0] = COMMAND_LINE;
  cpu.r[1] = COMMAND_LINE + Math.min(name.length + 1, command.length);
  let start: number | undefined = APPLICATION_START;
  if (type === UTILITY) {
    start = os.moduleArea.claim(bytes.length + 3 + UTILITY_WORKSPACE);
    if (start === undefined) throw new InputError('this Utility is too large for the module area');
    cpu.r[12] = (start + bytes.length + 3) & ~3;
    cpu.r[SP] = cpu.r[12] + UTILITY_WORKSPACE;
    cpu.r[LR] = stubAddress(Stub.UtilityReturn);
  } else {
    if (start + bytes.length > APPLICATION_END) throw new InputError('this program is too large for a 4 MiB machine');
    cpu.r[12] = cpu.r[SP] = NO_MEMORY;
    cpu.r[LR] = stubAddress(Stub.ProgramReturn);
  }
  memory.ram.writeBytes(start, bytes);
  cpu.jump(start);
  os.code = [{ location: start, length: bytes.length & ~3 }];
}
