// Tercet and its peers, each as a function that runs one program.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packagePath } from '../../src/node/package.ts';
import { measure, type Measurement } from './measure.ts';

export type Runner = (file: string) => Measurement;

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error("rss",process.resourceUsage().maxRSS))';
const MAME_SECONDS = 280;

const isInstalled = (command: string): boolean => spawnSync('bash', ['-c', `command -v ${command}`]).status === 0;

export function tercet(folder: string, words: string[], withMemory = false): Measurement {
  const flags = withMemory ? ['--import', REPORT_MEMORY] : [];
  return measure([process.execPath, ...flags, packagePath('dist/cli.cjs'), ...words], folder);
}

export function dosbox(folder: string): Runner | undefined {
  if (!isInstalled('dosbox')) return undefined;
  writeFileSync(join(folder, 'dosbox.conf'), '[cpu]\ncore=dynamic\ncycles=max\n[mixer]\nnosound=true\n');
  return (file) => {
    const commands = ['mount c .', 'c:', `${file} > OUT.TXT`, 'exit'].flatMap((command) => ['-c', command]);
    const measurement = measure(['dosbox', '-conf', 'dosbox.conf', ...commands], folder);
    return { ...measurement, output: readFileSync(join(folder, 'OUT.TXT'), 'latin1') };
  };
}

/** The npm package `emulators`, in the folder that TERCET_JSDOS names or in node_modules. */
export function jsDos(folder: string): Runner | undefined {
  const home = resolve(process.env.TERCET_JSDOS ?? packagePath('node_modules/emulators'));
  if (!existsSync(join(home, 'dist/emulators.js'))) return undefined;
  return (file) => measure([process.execPath, packagePath('tools/bench/js-dos.js'), home, file], folder);
}

export function qemu(folder: string): Runner | undefined {
  return isInstalled('qemu-arm') ? (file) => measure(['qemu-arm', file], folder) : undefined;
}

/** Gives the passes of the Saturn loop in a second of processor time. The loop counts them in R0, in decimal. */
export function mame(folder: string): (() => number) | undefined {
  const command = ['mame', '/usr/games/mame'].find(isInstalled);
  if (!command) return undefined;
  mkdirSync(join(folder, 'hp49g'), { recursive: true });
  copyFileSync(join(folder, 'loop.rom'), join(folder, 'hp49g/hp49gv100.rom'));
  const onStop = 'print("R0=" .. tostring(manager.machine.devices[":maincpu"].state["R0"])); io.stdout:flush()';
  writeFileSync(join(folder, 'count.lua'), `emu.register_stop(function() ${onStop} end)`);
  const options = '-rompath . -video none -sound none -nothrottle -autoboot_script count.lua'.split(' ');
  const run = (seconds: number): Measurement & { passes: number } => {
    const measurement = measure([command, 'hp49g', ...options, '-seconds_to_run', String(seconds)], folder);
    return { ...measurement, passes: Number(/R0=.* (\d{5})$/m.exec(measurement.output)?.[1]) };
  };
  return () => {
    const [short, long] = [run(1), run(MAME_SECONDS)];
    return (long.passes - short.passes) / (long.cpu - short.cpu);
  };
}
