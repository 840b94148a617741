import { parseSeed } from '../formats/quantities.ts';
import { prepareLaunch, type Launch } from '../node/launch.ts';
import { packParcel } from '../session/parcel.ts';
import { startEmulation } from '../session/setup.ts';
import { warn } from './console.ts';

/** Packs what the command line names, having made sure that it loads. */
export function parcelFor(launch: Launch): { title: string; bytes: Uint8Array } {
  const setup = prepareLaunch(launch, warn);
  startEmulation(setup);
  const { program, rom, disk, args, type, cpu, clockHz } = setup;
  const bytes = packParcel({
    ...(program?.game ? { game: program.game } : { program: program && { name: program.name, bytes: program.bytes } }),
    rom,
    files: [...disk],
    args: [...args],
    machine: type.id,
    cpu,
    clock: clockHz,
    seed: launch.seed === undefined ? undefined : parseSeed(launch.seed),
  });
  return { title: program?.game ?? program?.name ?? type.title, bytes };
}
