import { TICKS_PER_DAY } from '../bios/system-services.ts';
import { MS_PER_DAY } from '../devices/real-time-clock.ts';
import { far, offsetOf, segmentOf, type FarPointer } from '../far-memory.ts';
import { RETF, Stub } from '../firmware.ts';
import { service, table, type Functions } from '../services.ts';
import { FIRST_BLOCK } from './arena.ts';
import { DRIVE_C } from './drive.ts';
import { ErrorCode } from './errors.ts';
import type { Kernel } from './kernel.ts';
import { decodeText, encodeText, upperCase } from './names.ts';
import { DOS_VERSION } from './psp.ts';

const DOS_SEGMENT = 0x0080;
/** Only the word in front of it is filled in: the first memory control block. */
const LIST_OF_LISTS = far(DOS_SEGMENT, 0x26);
/** Always zero, since no interrupt ever finds DOS half way through its own work. */
const BUSY_FLAG = far(DOS_SEGMENT, 0x321);
const UNITED_STATES = 1;
const CODE_PAGE = 437;
/** The date order, the currency sign, the separators, and the currency and time formats. */
const COUNTRY = '\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0';

/** The functions of INT 21h for vectors, the time, and facts about the system. */
export function systemServices(kernel: Kernel): Functions {
  const { cpu, memory, data, calendar, firmware } = kernel.pc;
  const give = (pointer: FarPointer): void => void ([cpu.es, cpu.bx] = [segmentOf(pointer), offsetOf(pointer)]);
  const toUpperCase = firmware.trap(Stub.CaseMap, () => (cpu.al = encodeText(upperCase(decodeText([cpu.al])))[0]));
  const caseMap = firmware.routine(Stub.CaseMap, [...toUpperCase, RETF]);
  memory.setWord(DOS_SEGMENT, offsetOf(LIST_OF_LISTS) - 2, FIRST_BLOCK);

  return {
    0x1a: service('Set transfer address', 'DS:DX', () => (kernel.transferAddress = far(cpu.ds, cpu.dx))),
    0x25: service('Set vector', 'AL DS:DX', () => memory.setVector(cpu.al, far(cpu.ds, cpu.dx))),
    0x2a: service('Get date', '> AL CX DH DL', () => {
      const { date } = calendar;
      [cpu.al, cpu.cx, cpu.dh, cpu.dl] = [
        date.getUTCDay(),
        date.getUTCFullYear(),
        date.getUTCMonth() + 1,
        date.getUTCDate(),
      ];
    }),
    0x2b: service('Set date', 'CX DH DL > AL', () => {
      const date = new Date(Date.UTC(cpu.cx, cpu.dh - 1, cpu.dl));
      const valid = cpu.cx >= 1980 && cpu.cx < 2100 && date.getUTCMonth() + 1 === cpu.dh;
      if (valid) calendar.setDate(cpu.cx, cpu.dh, cpu.dl);
      cpu.al = valid ? 0 : 0xff;
    }),
    0x2c: service('Get time', '> CH CL DH DL', () => {
      const time = new Date((data.ticks * MS_PER_DAY) / TICKS_PER_DAY);
      [cpu.ch, cpu.cl, cpu.dh, cpu.dl] = [
        time.getUTCHours(),
        time.getUTCMinutes(),
        time.getUTCSeconds(),
        time.getUTCMilliseconds() / 10,
      ];
    }),
    0x2d: service('Set time', 'CH CL DH DL > AL', () => {
      cpu.al = cpu.ch < 24 && cpu.cl < 60 && cpu.dh < 60 && cpu.dl < 100 ? 0 : 0xff;
      if (cpu.al) return;
      const time = ((cpu.ch * 60 + cpu.cl) * 60 + cpu.dh) * 1000 + cpu.dl * 10;
      calendar.timeOfDay = time;
      data.ticks = Math.ceil((time * TICKS_PER_DAY) / MS_PER_DAY);
    }),
    0x2e: service('Set verify flag', 'AL', () => (kernel.verifiesWrites = cpu.al & 1)),
    0x2f: service('Get transfer address', '> ES:BX', () => give(kernel.transferAddress)),
    0x30: service('Get version', '> AX', () => ([cpu.ax, cpu.bx, cpu.cx] = [DOS_VERSION, 0xff00, 0])),
    0x33: table(
      'al',
      {
        0x00: service('Get break flag', '> DL', () => (cpu.dl = kernel.checksBreak)),
        0x01: service('Set break flag', 'DL', () => (kernel.checksBreak = cpu.dl & 1)),
        0x05: service('Get boot drive', '> DL', () => (cpu.dl = DRIVE_C)),
        0x06: service('Get true version', '> BX DX', () => ([cpu.bx, cpu.dx] = [DOS_VERSION, 0])),
      },
      () => (cpu.al = 0xff),
    ),
    0x34: service('Get busy flag', '> ES:BX', () => give(BUSY_FLAG)),
    0x35: service('Get vector', 'AL > ES:BX', () => give(memory.vector(cpu.al))),
    0x37: service('Get switch character', '> DL', () => ([cpu.al, cpu.dl] = [0, 0x2f])),
    0x38: kernel.fallible('Get country', 'DS:DX > BX', () => {
      cpu.ax = cpu.bx = UNITED_STATES;
      if (cpu.dx === 0xffff) return;
      memory.setBytes(cpu.ds, cpu.dx, encodeText(`${COUNTRY}\0\0\0\0,\0`));
      memory.setDword(cpu.ds, cpu.dx + COUNTRY.length, caseMap);
    }),
    0x52: service('Get list of lists', '> ES:BX', () => give(LIST_OF_LISTS)),
    0x54: service('Get verify flag', '> AL', () => (cpu.al = kernel.verifiesWrites)),
    0x59: service('Get extended error', '> AX BX CH', () => {
      // The class, the advice and the place: either "not found, ask the user, on a disk", or "unknown, give up".
      const notFound = [ErrorCode.FileNotFound, ErrorCode.PathNotFound, ErrorCode.NoMoreFiles].includes(
        kernel.lastError,
      );
      [cpu.ax, cpu.bh, cpu.bl, cpu.ch] = notFound ? [kernel.lastError, 8, 3, 2] : [kernel.lastError, 13, 4, 1];
    }),
    0x66: table('al', { 0x01: kernel.fallible('Get code page', '> BX DX', () => (cpu.bx = cpu.dx = CODE_PAGE)) }),
  };
}
