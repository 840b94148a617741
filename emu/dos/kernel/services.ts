import { offsetOf, segmentOf } from '../far-memory.ts';
import { INT, IRET, RETF, Stub, stubAddress } from '../firmware.ts';
import { service, table } from '../services.ts';
import { consoleServices } from './console-services.ts';
import { BREAK_VECTOR } from './console.ts';
import { directoryServices } from './directory-services.ts';
import { ErrorCode } from './errors.ts';
import { fcbServices } from './fcb-services.ts';
import { fileServices } from './file-services.ts';
import type { Kernel } from './kernel.ts';
import { processServices, stayResident } from './process-services.ts';
import { Ending } from './processes.ts';
import { systemServices } from './system-services.ts';

const JUMP_FAR = 0xea;
/** CP/M's entry is a jump that lies in the vector table, over this vector and the next. */
const CPM_VECTOR = 0x30;
/** It is reached by a near call and then a far one, and returns past both. The function is in CL. */
const CPM_ENTRY = [
  [0x58, 0x55, 0x89, 0xe5], // pop ax; push bp; mov bp,sp
  [0x8b, 0x46, 0x02, 0x87, 0x46, 0x04], // mov ax,[bp+2]; xchg ax,[bp+4]
  [0x89, 0x46, 0x02, 0x5d], // mov [bp+2],ax; pop bp
  [0x88, 0xcc, INT, 0x21, RETF], // mov ah,cl
].flat();

/** Installs the interrupts of DOS. */
export function installDos(kernel: Kernel): void {
  const { processes, console } = kernel;
  const { cpu, memory, firmware } = kernel.pc;
  const functions = {
    ...consoleServices(kernel),
    ...fcbServices(kernel),
    ...fileServices(kernel),
    ...directoryServices(kernel),
    ...processServices(kernel),
    ...systemServices(kernel),
  };
  // DOS clears AL for a function that it has never heard of, and gives an error for an unknown subfunction.
  const unknown = (): void => {
    if (!(cpu.ah in functions)) return void (cpu.al = 0);
    cpu.ax = kernel.lastError = ErrorCode.InvalidFunction;
    firmware.returnCarry(true);
  };
  firmware.install(
    0x20,
    service('Terminate', '', () => processes.terminate(Ending.Normal, 0)),
  );
  firmware.install(0x21, table('ah', functions, unknown));
  firmware.install(
    BREAK_VECTOR,
    service('Break', '', () => processes.terminate(Ending.Break, 0)),
  );
  firmware.install(
    0x27,
    service('Stay resident', 'DX', () => stayResident(kernel, (cpu.dx + 15) >> 4, 0)),
  );
  firmware.handler(0x28, [IRET]);
  firmware.install(
    0x29,
    service('Write character', 'AL', () => console.show(cpu.al)),
  );
  // Nothing is installed on the multiplex interrupt, which an unchanged AL tells those who ask.
  firmware.install(0x2f, table('ax', { 0x1680: service('Yield', '', () => {}) }));

  const jumpTo = (stub: number): number[] => {
    const [segment, offset] = [segmentOf(stubAddress(stub)), offsetOf(stubAddress(stub))];
    return [JUMP_FAR, offset & 0xff, offset >> 8, segment & 0xff, segment >> 8];
  };
  firmware.routine(Stub.AfterBreak, jumpTo(0x21));
  firmware.routine(CPM_VECTOR, CPM_ENTRY);
  memory.setBytes(0, 4 * CPM_VECTOR, jumpTo(CPM_VECTOR));
}
