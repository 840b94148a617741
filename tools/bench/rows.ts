// What is measured. Every ratio is taken within one round, from runs made one after the other.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { GAMES } from '../../src/session/games.ts';
import { median, type Measurement } from './measure.ts';
import { ARM_CHECKSUMS, DOS_CHECKSUMS } from './programs.ts';
import { dosbox, jsDos, mame, qemu, tercet, type Runner } from './runners.ts';

export interface Row {
  readonly name: string;
  readonly target: string;
  /** Absent where the peer is not installed. */
  readonly sample: (() => number) | undefined;
}

const LONG_ENOUGH = ['--time', '100000s'];
/** Instructions in a pass of the Saturn loop, from the count of passes in its expected.json. */
const SATURN_PASS = 50e6 / 41_699;
const SATURN_INSTRUCTIONS = 200e6;
const IDLE_SECONDS = 600;
const TRACED = 3e6;

export function rows(folder: string): Row[] {
  const ours = (file: string, ...options: string[]): Measurement => tercet(folder, ['run', file, ...options]);
  const compiled: Runner = (file) => ours(file, ...LONG_ENOUGH);
  const interpreted: Runner = (file) => ours(file, ...LONG_ENOUGH, '--engine', 'interpreter');
  /** Processor time, less that of starting and stopping. */
  const net = (runner: Runner, file: string, checksum: string, idle: () => number): number => {
    const { cpu, output } = runner(file);
    if (!output.includes(checksum)) throw new Error(`${file} did not print ${checksum}, but:\n${output}`);
    return cpu - idle();
  };
  const dos = (runner: Runner, name: keyof typeof DOS_CHECKSUMS): number =>
    net(runner, `${name}.com`, DOS_CHECKSUMS[name], () => runner('null.com').cpu);
  const startOnly = (file: string): number => ours(file, '--instructions', '1').cpu;
  const [dynamic, wasm, arm, saturn] = [dosbox(folder), jsDos(folder), qemu(folder), mame(folder)];
  const dosNames = Object.keys(DOS_CHECKSUMS) as (keyof typeof DOS_CHECKSUMS)[];
  const megabytes = (words: string[]): number =>
    Number(/rss (\d+)/.exec(tercet(folder, ['run', ...words], true).output)?.[1]) / 1024;

  return [
    ...dosNames.map((name) => ({
      name: `DOS ${name}, × DOSBox \`core=dynamic\``,
      target: { smc: '1', x87: 'none', wide: 'none' }[name as string] ?? '3',
      sample: dynamic && (() => dos(dynamic, name) / dos(compiled, name)),
    })),
    ...Object.entries(ARM_CHECKSUMS).map(([name, checksum]) => ({
      name: `ARM ${name}, × qemu-arm`,
      target: name === 'mem' ? '0.3' : '1',
      sample:
        arm &&
        (() =>
          net(arm, `${name}.elf`, checksum, () => 0) /
          net(compiled, `${name},ff8`, checksum, () => startOnly(`${name},ff8`))),
    })),
    {
      name: 'Saturn loop, × MAME',
      target: '5',
      sample:
        saturn &&
        (() => {
          const seconds = ours('loop.hp', '--instructions', String(SATURN_INSTRUCTIONS)).cpu - startOnly('loop.hp');
          return SATURN_INSTRUCTIONS / SATURN_PASS / seconds / saturn();
        }),
    },
    ...dosNames.slice(0, 4).map((name) => ({
      name: `x86 interpreter on ${name}, × js-dos`,
      target: '0.75',
      sample: wasm && (() => dos(wasm, name) / dos(interpreted, name)),
    })),
    {
      name: "Start to the first instruction, × js-dos's time",
      target: 'at most 0.6',
      sample:
        wasm &&
        (() =>
          median(
            Array.from({ length: 5 }, () => ours('null.com', '--instructions', '1').wall / wasm('null.com').wall),
          )),
    },
    ...Object.keys(GAMES).map((game) => ({
      name: `${game} waiting for input, × real time`,
      target: '200',
      // A script that presses a key keeps the console on the keyboard.
      sample: () =>
        IDLE_SECONDS / (ours(game, '--script', 'wait.tercet', '--time', `${IDLE_SECONDS}s`).cpu - startOnly(game)),
    })),
    {
      name: 'Tracing to a file, × the interpreter',
      target: '0.05',
      sample: () => {
        const traced = tercet(folder, ['trace', 'alu.com', '--instructions', String(TRACED), '--out', 'alu.trace']);
        if (!readFileSync(join(folder, 'alu.trace')).length) throw new Error('Nothing was traced');
        rmSync(join(folder, 'alu.trace'));
        const plain = ours('alu.com', '--instructions', String(50 * TRACED), '--engine', 'interpreter');
        const start = startOnly('alu.com');
        return (plain.cpu - start) / 50 / (traced.cpu - start);
      },
    },
    ...['vga.com', 'mem,ff8', 'loop.hp'].flatMap((file) =>
      [40e6, 400e6].map((count) => ({
        name: `Memory for ${count / 1e6} million instructions of ${file}, MB`,
        target: 'under 150',
        sample: () => megabytes([file, '--instructions', String(count)]),
      })),
    ),
  ];
}
