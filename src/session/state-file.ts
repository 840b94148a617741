import * as v from 'valibot';
import type { Emulation } from '../../emu/core/emulation.ts';
import { InputError } from '../../emu/core/errors.ts';
import { captureState, isTree, restoreState, type StateTree } from '../../emu/core/state.ts';
import { sha256Hex } from '../formats/bytes.ts';
import { readPacket, STATE, writePacket } from '../formats/packet.ts';
import { parseClock, parseSeed } from '../formats/quantities.ts';
import { choose } from '../formats/text.ts';
import { machineNamed } from './program.ts';
import { startEmulation, type Setup } from './setup.ts';

const StateFile = v.object({
  machine: v.string(),
  cpu: v.string(),
  clockHz: v.number(),
  seed: v.number(),
  /** The SHA-256 of the ROM, which may not be passed on. */
  rom: v.nullable(v.string()),
  state: v.custom<StateTree>(isTree),
});

export function writeStateFile(setup: Setup, emulation: Emulation): Uint8Array<ArrayBuffer> {
  const { type, cpu, clockHz, seed, rom } = setup;
  const file = { machine: type.id, cpu, clockHz, seed, rom: rom ? sha256Hex(rom) : null };
  return writePacket(STATE, { ...file, state: captureState(emulation) });
}

export function describeStateFile(bytes: Uint8Array): Record<string, string> {
  const { machine, cpu, clockHz, seed, rom } = readStateFile(bytes);
  return {
    machine,
    format: 'Tercet saved state',
    cpu,
    clock: `${clockHz} Hz`,
    seed: String(seed),
    ...(rom && { rom }),
  };
}

/** Builds a new machine from a state, so that a bad state spoils nothing. */
export function openStateFile(
  bytes: Uint8Array,
  host: Pick<Setup, 'engine' | 'rom' | 'stdin'>,
): { setup: Setup; emulation: Emulation } {
  const file = readStateFile(bytes);
  if (file.rom !== null && (!host.rom || sha256Hex(host.rom) !== file.rom)) {
    throw new InputError(`the state was saved with a ROM (SHA-256 ${file.rom.slice(0, 12)}…); give the same ROM`);
  }
  const type = machineNamed(file.machine);
  const cpus = type.cpus.map((model) => model.name);
  const setup: Setup = {
    engine: host.engine,
    stdin: host.stdin,
    rom: file.rom === null ? undefined : host.rom,
    type,
    cpu: choose(file.cpu, cpus, 'processor'),
    clockHz: parseClock(file.clockHz),
    seed: parseSeed(file.seed),
    args: [],
    disk: new Map(),
  };
  const emulation = startEmulation(setup);
  try {
    restoreState(emulation, file.state);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('the saved state is damaged: its fields do not agree');
  }
  return { setup, emulation };
}

function readStateFile(bytes: Uint8Array): v.InferOutput<typeof StateFile> {
  const parsed = v.safeParse(StateFile, readPacket(STATE, bytes));
  if (!parsed.success) throw new InputError('the saved state is damaged: it does not say what machine it is of');
  return parsed.output;
}
