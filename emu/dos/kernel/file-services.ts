import { END_OF_INPUT } from '../../core/piped-input.ts';
import { CARRIAGE_RETURN, LINE_FEED } from '../bios/terminal.ts';
import { table, type Functions, type ServiceTable } from '../services.ts';
import { END_OF_FILE } from './console.ts';
import { Attribute, attributesOf, DRIVE_C, packTime, unpackTime, type Place } from './drive.ts';
import { ErrorCode, fail } from './errors.ts';
import { deviceNamed, Mode, type OpenFile } from './handles.ts';
import type { Kernel } from './kernel.ts';
import { encodeText } from './names.ts';

const LONGEST_LINE = 127;
const IS_CONSOLE = 0x80d3;
const IS_NULL = 0x8084;
const RAW = 0x20;

/** The functions of INT 21h that work on handles. */
export function fileServices(kernel: Kernel): Functions {
  const { drive, handles } = kernel;
  const { cpu, memory } = kernel.pc;
  const create = (place: Place, mode: number = Mode.Both): number =>
    handles.open(mode, () => deviceNamed(place.name) ?? drive.create(place, cpu.cx));
  const open = (place: Place, mode: number): number =>
    handles.open(mode, () => {
      if ((mode & Mode.AccessMask) > Mode.Both) fail(ErrorCode.InvalidAccess);
      const device = deviceNamed(place.name);
      if (device) return device;
      const file = drive.find(place) ?? fail(ErrorCode.FileNotFound);
      const forbidden = Attribute.Directory | (mode & Mode.AccessMask ? Attribute.ReadOnly : 0);
      return attributesOf(file) & forbidden ? fail(ErrorCode.AccessDenied) : file;
    });

  return {
    0x3c: kernel.fallible('Create file', 'CX DS:DX', () => (cpu.ax = create(kernel.place))),
    0x3d: kernel.fallible('Open file', 'AL DS:DX', () => (cpu.ax = open(kernel.place, cpu.al))),
    0x3e: kernel.fallible('Close file', 'BX', () => handles.close(cpu.bx)),
    0x3f: kernel.fallible('Read', 'BX CX DS:DX', () => {
      const bytes = read(kernel, handles.get(cpu.bx), cpu.cx);
      if (!bytes) return;
      memory.setBytes(cpu.ds, cpu.dx, bytes);
      cpu.ax = bytes.length;
    }),
    0x40: kernel.fallible('Write', 'BX CX DS:DX', () => {
      cpu.ax = write(kernel, handles.get(cpu.bx), memory.bytes(cpu.ds, cpu.dx, cpu.cx)) ?? cpu.ax;
    }),
    0x42: kernel.fallible('Seek', 'AL BX CX DX > AX DX', () => {
      const file = handles.get(cpu.bx);
      const origin =
        [0, file.position, file.device ? 0 : handles.entryOf(file).size][cpu.al] ?? fail(ErrorCode.InvalidFunction);
      file.position = file.device ? 0 : (origin + ((cpu.cx << 16) | cpu.dx)) >>> 0;
      [cpu.dx, cpu.ax] = [file.position >>> 16, file.position];
    }),
    0x44: controlServices(kernel),
    0x45: kernel.fallible('Duplicate handle', 'BX', () => (cpu.ax = handles.duplicate(cpu.bx))),
    0x46: kernel.fallible('Redirect handle', 'BX CX', () => handles.duplicate(cpu.bx, cpu.cx)),
    0x57: table('al', {
      0x00: kernel.fallible('Get file time', 'BX > CX DX', () => {
        const file = handles.get(cpu.bx);
        const stamp = packTime(file.device ? kernel.pc.calendar.time : handles.entryOf(file).modified);
        [cpu.dx, cpu.cx] = [stamp >>> 16, stamp];
      }),
      0x01: kernel.fallible('Set file time', 'BX CX DX', () => {
        const file = handles.get(cpu.bx);
        if (!file.device) handles.entryOf(file).modified = unpackTime(cpu.dx, cpu.cx);
      }),
    }),
    0x5a: kernel.fallible('Create temporary file', 'CX DS:DX', () => {
      const directory = kernel.text(cpu.ds, cpu.dx).replace(/[^\\/:]$/, '$&\\');
      const taken = new Set(drive.list(drive.locate(`${directory}X`).directory).map((entry) => entry.name));
      let number = 10_000_000;
      while (taken.has(`${number}   `)) number++;
      cpu.ax = create(drive.locate(directory + number));
      memory.setBytes(cpu.ds, cpu.dx, encodeText(`${directory}${number}\0`));
    }),
    0x5b: kernel.fallible('Create new file', 'CX DS:DX', () => {
      cpu.ax = drive.find(kernel.place) ? fail(ErrorCode.FileExists) : create(kernel.place);
    }),
    0x68: kernel.fallible('Commit file', 'BX', () => handles.get(cpu.bx)),
    0x6c: kernel.fallible('Open or create', 'BX CX DX DS:SI > AX CX', () => {
      const place = drive.locate(kernel.text(cpu.ds, cpu.si));
      const exists = drive.find(place) ?? deviceNamed(place.name);
      const action = exists ? cpu.dl & 15 : cpu.dl >> 4;
      if (action === 0) fail(exists ? ErrorCode.FileExists : ErrorCode.FileNotFound);
      const [opened, created, replaced] = [1, 2, 3];
      const done = !exists ? created : action === 1 ? opened : replaced;
      cpu.ax = done === opened ? open(place, cpu.bl) : create(place, cpu.bl);
      cpu.cx = done;
    }),
  };
}

/** Gives nothing while it waits for the keyboard. */
function read(kernel: Kernel, open: OpenFile, length: number): ArrayLike<number> | undefined {
  const { console, drive, handles } = kernel;
  const { stdin, clock, firmware } = kernel.pc;
  if ((open.mode & Mode.AccessMask) === Mode.Write) fail(ErrorCode.AccessDenied);
  if (open.device === 'null' || length === 0) return [];
  if (!open.device) {
    const bytes = drive.read(handles.entryOf(open), open.position, length);
    open.position += bytes.length;
    return bytes;
  }
  if (console.isPiped(open)) {
    const bytes: number[] = [];
    while (bytes.length < length && stdin.peek() !== END_OF_INPUT) bytes.push(stdin.read());
    clock.spend(bytes.length);
    return bytes;
  }
  if (open.raw) {
    while (console.unread.length < length && console.keyReady) console.unread.push(console.readKey()!);
    if (console.unread.length < length) return void firmware.wait();
  } else if (console.unread.length === 0) {
    const line = console.readLine(LONGEST_LINE, [], true);
    if (!line) return undefined;
    console.show(LINE_FEED);
    console.unread = line.includes(END_OF_FILE)
      ? line.slice(0, line.indexOf(END_OF_FILE))
      : [...line, CARRIAGE_RETURN, LINE_FEED];
  }
  return console.unread.splice(0, length);
}

/** Returns how many bytes were written, or nothing if the call is to be made again. */
function write({ console, drive, handles, pc }: Kernel, open: OpenFile, bytes: Uint8Array): number | undefined {
  if ((open.mode & Mode.AccessMask) === 0) fail(ErrorCode.AccessDenied);
  pc.clock.spend(bytes.length);
  if (open.device) return open.device === 'null' || console.showAll(bytes) ? bytes.length : undefined;
  const count = drive.write(handles.entryOf(open), open.position, bytes);
  open.position += count;
  return count;
}

/** IOCTL. Piped input looks like a file, as it does under DOS. */
function controlServices(kernel: Kernel): ServiceTable {
  const { handles, console } = kernel;
  const { cpu, stdin } = kernel.pc;
  const onDrive = (answer: () => void) => (): void =>
    cpu.bl === 0 || cpu.bl === DRIVE_C ? answer() : fail(ErrorCode.InvalidDrive);
  const hasInput = (open: OpenFile): boolean => {
    if (!open.device) return open.position < handles.entryOf(open).size;
    return console.isPiped(open) ? stdin.peek() !== END_OF_INPUT : open.device !== 'null' && console.keyReady;
  };
  return table('al', {
    0x00: kernel.fallible('Get device information', 'BX > DX', () => {
      const open = handles.get(cpu.bx);
      const device = (open.device === 'null' ? IS_NULL : IS_CONSOLE) | (open.raw ? RAW : 0);
      cpu.ax = cpu.dx = !open.device || console.isPiped(open) ? DRIVE_C - 1 : device;
    }),
    0x01: kernel.fallible('Set device information', 'BX DX', () => (handles.get(cpu.bx).raw = (cpu.dl & RAW) !== 0)),
    0x06: kernel.fallible('Check for input', 'BX', () => (cpu.al = hasInput(handles.get(cpu.bx)) ? 0xff : 0)),
    0x07: kernel.fallible('Check for room', 'BX', () => {
      handles.get(cpu.bx);
      cpu.al = 0xff;
    }),
    0x08: kernel.fallible(
      'Check if removable',
      'BL',
      onDrive(() => (cpu.ax = 1)),
    ),
    0x09: kernel.fallible(
      'Check if remote',
      'BL > DX',
      onDrive(() => (cpu.dx = 0x0802)),
    ),
    0x0e: kernel.fallible(
      'Get drive map',
      'BL',
      onDrive(() => (cpu.al = 0)),
    ),
  });
}
