import { Emulation } from '../../emu/core/emulation.ts';
import { InputError } from '../../emu/core/errors.ts';
import { isPlainName } from '../../emu/core/files.ts';
import { checkSize, LIMITS } from '../../emu/core/limits.ts';
import type { MachineOptions, MachineType, ProgramFile } from '../../emu/core/machine.ts';
import { END_OF_INPUT, type ByteSource } from '../../emu/core/piped-input.ts';
import type { Engine } from '../../emu/core/processor.ts';
import type { BootOptions, ResumeOptions } from '../api.ts';
import { findOnDisk, mountDisk, type Disk } from '../formats/disk.ts';
import { parseClock, parseSeed } from '../formats/quantities.ts';
import { blaming, choose, encodeText } from '../formats/text.ts';
import { isZip, readZip } from '../formats/zip.ts';
import {
  checkProgram,
  identify,
  machineForRom,
  machineNamed,
  pickProgram,
  strictCpuOf,
  type ProgramSource,
} from './program.ts';

export const ENGINES: readonly Engine[] = ['auto', 'interpreter', 'jit'];

/** All that decides a run but its input, checked and with the defaults filled in. */
export interface Setup extends MachineOptions {
  readonly program?: ProgramSource;
  readonly type: MachineType;
  readonly clockHz: number;
  /** The guest's files. The program joins them when the machine starts. */
  readonly disk: Disk;
  readonly stdin?: ByteSource;
}

/** Checks what a user asked for. With no program, the ROM boots alone. */
export function prepareBoot(source: ProgramSource | undefined, options: BootOptions, given: Disk = new Map()): Setup {
  const disk = new Map(given);
  for (const [path, content] of Object.entries(options.files ?? {})) disk.set(path, toBytes(content));
  const romIsProgram = source && !options.rom && machineForRom(source.bytes);
  const rom = romIsProgram ? source.bytes : options.rom;
  const program =
    source && !romIsProgram ? blaming(source.name, () => openProgram(source, options.name, disk)) : undefined;
  const type = chooseMachine(program, rom, options.machine);
  const cpus = type.cpus.map((model) => model.name);
  const cpu = choose(String(options.cpu ?? strictCpuOf(program) ?? cpus[0]), cpus, `${type.id} processor`);
  return {
    ...hostChoices({ ...options, rom }),
    type,
    program,
    disk,
    cpu,
    clockHz: parseClock(options.clock ?? type.cpus[cpus.indexOf(cpu)].clockHz),
    seed: parseSeed(options.seed ?? 0),
    args: (options.args ?? []).map(String),
  };
}

/** The options that a saved state leaves to the host that opens it. */
export function hostChoices({ engine = 'auto', rom, stdin }: ResumeOptions): Pick<Setup, 'engine' | 'rom' | 'stdin'> {
  const bytes = stdin === undefined ? undefined : toBytes(stdin);
  return {
    engine: choose(engine, ENGINES, 'engine'),
    rom,
    stdin: bytes && ((position) => bytes[position] ?? END_OF_INPUT),
  };
}

export function startEmulation(setup: Setup): Emulation {
  const { type, program, args, cpu, seed, rom, engine } = setup;
  const disk = new Map(setup.disk);
  // Programs open their own files, for overlays and data.
  if (program?.name) disk.set(findOnDisk(disk, program.name) ?? program.name, program.bytes);
  const files = mountDisk(disk);
  const options = { program, args, cpu, seed, rom, engine };
  const emulation = blaming(program?.name ?? '', () => new Emulation(type, options, setup.clockHz, files));
  emulation.stdin.source = setup.stdin;
  return emulation;
}

/** A zip adds its files to the disk, and gives one of them as the program. */
function openProgram(source: ProgramSource, name: string | undefined, disk: Disk): ProgramSource {
  let program = { ...source, name: guestName(name ?? source.name), bytes: source.bytes };
  if (isZip(source.bytes)) {
    const zipped = readZip(source.bytes);
    for (const [path, bytes] of zipped) if (!findOnDisk(disk, path)) disk.set(path, bytes);
    program = pickProgram(zipped, source.name, name);
  }
  checkProgram(program);
  return { ...program, bytes: toBytes(program.bytes) };
}

function chooseMachine(program: ProgramFile | undefined, rom: Uint8Array | undefined, id?: string): MachineType {
  if (rom) checkSize('the ROM', rom.length, LIMITS.programBytes);
  const romMachine = rom && machineForRom(rom);
  if (rom && !romMachine) throw new InputError('the ROM is not an HP 49G ROM, packed (2 MiB) or unpacked (4 MiB)');
  const type = id ? machineNamed(id) : program ? blaming(program.name, () => identify(program)) : romMachine;
  if (!type || !(program ?? rom)) throw new InputError('name a program to run');
  if (romMachine && romMachine !== type) throw new InputError(`the ${type.id} machine takes no ROM`);
  return type;
}

/** A host's file name may hold characters that no guest's can. */
function guestName(path: string): string {
  return [...path].map((character) => (/[./]/.test(character) || isPlainName(character) ? character : '_')).join('');
}

/** A private copy, so that a caller who reuses its buffer changes nothing. */
function toBytes(content: Uint8Array | string): Uint8Array {
  return typeof content === 'string' ? encodeText(content) : new Uint8Array(content);
}
