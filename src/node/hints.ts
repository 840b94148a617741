import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { unlessRefused } from '../../emu/core/errors.ts';
import { findGame } from '../session/games.ts';
import type { MachineSession } from '../session/session.ts';
import { HostFolder } from './host-folder.ts';
import { diskPathOf, type Launch } from './launch.ts';

/** Advice for a program that looked in vain for a file which is only just out of its reach. */
export function missingFileHints({ emulation }: MachineSession, launch: Launch): string[] {
  const { program } = launch;
  const { files, monitor } = emulation;
  const missing = [...monitor.missingFiles].filter((path) => !files.find(path));
  const folders = files.list('').filter((entry) => entry.isDirectory);
  const inFolder = folders.length === 1 ? missing.find((path) => files.find(`${folders[0].path}/${path}`)) : undefined;
  if (inFolder) return [`the program looked for ${inFolder}, which is in ${folders[0].path}; --cwd starts it there`];
  if (diskPathOf(launch) !== undefined || !program || findGame(program) || !existsSync(program)) return [];
  return unlessRefused(() => {
    const home = new HostFolder(dirname(program));
    const beside = missing.find((path) => home.find(path).kind === 'file');
    return beside
      ? [`the program looked for ${beside}, which lies beside it; to let it see that, give --dir ${home.root}`]
      : [];
  }, []);
}
