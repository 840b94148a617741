// From what the command line and a script's header say, to a session.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { InputError } from '../../emu/core/errors.ts';
import { LIMITS } from '../../emu/core/limits.ts';
import { sha256Hex } from '../formats/bytes.ts';
import { findOnDisk, hashDisk, type Disk } from '../formats/disk.ts';
import { parseClock, parseSeed } from '../formats/quantities.ts';
import { blaming } from '../formats/text.ts';
import { isZip } from '../formats/zip.ts';
import { parseScript } from '../script/parse.ts';
import type { Script } from '../script/script.ts';
import { findGame } from '../session/games.ts';
import { identify, type ProgramSource } from '../session/program.ts';
import { MachineSession } from '../session/session.ts';
import { prepareBoot, type Setup } from '../session/setup.ts';
import { readDisk } from './folder.ts';
import { readProgram } from './host.ts';
import { atMost, readInput } from './read.ts';

/** Paths are relative to the current folder. */
export interface Launch {
  readonly program?: string;
  readonly args?: readonly string[];
  readonly dir?: string;
  readonly rom?: string;
  readonly loadState?: string;
  readonly machine?: string;
  readonly cpu?: string;
  readonly clock?: string | number;
  readonly seed?: string | number;
  readonly engine?: Setup['engine'];
  readonly stdin?: string;
}

type Warn = (message: string) => void;

export function readScript(path: string): Script {
  return parseScript(path, readInput(path, atMost('the script', LIMITS.scriptBytes)));
}

/** A script's header, under whatever the command line gives. */
export function withHeader(given: Launch, { name, header }: Script): Launch {
  const near = (file?: { path: string }): string | undefined =>
    file && (isAbsolute(file.path) ? file.path : join(dirname(name), file.path));
  const dir = given.dir ?? near(header.dir);
  const named = header.program?.path;
  const isElsewhere = named && (findGame(named) || (dir && !existsSync(near(header.program)!)));
  const nearProgram = near(header.program);
  const fromHeader: Launch = {
    ...header,
    // A file beside the script must not be taken for the bundled game of the same name.
    program: isElsewhere ? named : nearProgram && findGame(nearProgram) ? `.${sep}${nearProgram}` : nearProgram,
    dir,
    rom: near(header.rom),
    loadState: near(header['load-state']),
  };
  return { ...fromHeader, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

export function prepareLaunch(launch: Launch, warn: Warn): Setup {
  const disk = launch.dir === undefined ? new Map() : readDisk(launch.dir, warn);
  const program = launch.program === undefined ? undefined : findProgram(launch.program, launch.dir, disk);
  const seed = parseSeed(launch.seed ?? 0);
  return prepareBoot(program, { ...launch, seed, rom: readRom(launch.rom) }, disk);
}

export function launchSession(launch: Launch, warn: Warn): MachineSession {
  const { loadState, engine, stdin } = launch;
  if (loadState === undefined) return MachineSession.boot(prepareLaunch(launch, warn));
  const state = readState(loadState);
  const rom = readRom(launch.rom);
  return blaming(loadState, () => {
    const session = MachineSession.resume(state, { engine, stdin, rom });
    checkAgreement(launch, session.setup);
    return session;
  });
}

/** Says where this run is not made of what a recording was made of. */
export function checkRecording({ name, header }: Script, launch: Launch, setup: Setup, warn: Warn): void {
  const hashes = {
    program: () => setup.program && sha256Hex(setup.program.bytes),
    rom: () => setup.rom && sha256Hex(setup.rom),
    dir: () => (launch.loadState ? undefined : hashDisk(setup.disk)),
    'load-state': () => launch.loadState && sha256Hex(readState(launch.loadState)),
  };
  for (const [word, hash] of Object.entries(hashes)) {
    const recorded = header[word as keyof typeof hashes]?.sha256;
    const actual = recorded && hash();
    if (actual && !actual.startsWith(recorded)) {
      warn(`${name} was recorded with another ${word} (SHA-256 ${recorded.slice(0, 12)}, now ${actual.slice(0, 12)})`);
    }
  }
  const { timingRevision } = setup.type;
  if (header.timing !== undefined && header.timing !== timingRevision) {
    warn(`${name} was recorded with timing model revision ${header.timing}, but this is ${timingRevision}`);
  }
}

/** On the host, or else on the guest's disk. One that lies in the guest's folder keeps its place there. */
function findProgram(path: string, dir: string | undefined, disk: Disk): ProgramSource {
  const onDisk = findGame(path) || existsSync(path) ? undefined : findOnDisk(disk, path);
  if (onDisk) return { name: onDisk, bytes: disk.get(onDisk)! };
  const source = readProgram(path);
  const inside = dir && !source.game && !isZip(source.bytes) && relative(dir, path).split(sep).join('/');
  return inside && disk.has(inside) ? { ...source, name: inside } : source;
}

/** A state holds its own machine. Options may repeat what it says, but cannot change it. */
function checkAgreement(launch: Launch, { type, cpu, clockHz }: Setup): void {
  const program = launch.program && !launch.dir && !launch.machine ? readProgram(launch.program) : undefined;
  const programMachine = program && !isZip(program.bytes) ? identify(program).id : undefined;
  const facts = [
    ['machine', launch.machine?.toLowerCase() ?? programMachine, type.id],
    ['processor', launch.cpu?.toLowerCase(), cpu],
    ['clock', launch.clock && parseClock(launch.clock), clockHz],
  ];
  for (const [what, wanted, saved] of facts) {
    if (wanted !== undefined && wanted !== saved)
      throw new InputError(`the state's ${what} is ${saved}, not ${wanted}`);
  }
}

function readRom(path: string | undefined): Uint8Array | undefined {
  return path === undefined ? undefined : readInput(path, atMost('the ROM', LIMITS.programBytes));
}

function readState(path: string): Uint8Array {
  return readInput(path, atMost('the saved state', LIMITS.stateBytes));
}
