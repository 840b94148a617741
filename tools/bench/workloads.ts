// Other people's programs, each set up in a folder of its own to do a fixed amount of work.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { zipSync } from 'fflate';
import { packagePath } from '../../src/node/package.ts';
import { nasm } from '../roms/nasm.ts';

/** A folder with a GO.BAT, whose output holds `proof` if the work was done. */
export interface Batch {
  readonly name: string;
  readonly folder: string;
  readonly proof: string;
}

/**
 * The passes of each intro's main loop that take about 300 million instructions. These are the first, by name in each
 * folder, of those that read the keyboard's port once a pass, and wait for neither the retrace nor the timer.
 */
const INTRO_PASSES = {
  'demo-com-16bit': {
    1: 837,
    '165plasm': 744,
    '244b': 43,
    beziesux: 698,
    blah: 377,
    julia: 12067,
    lava: 418,
    luminous: 155,
  },
  'demo-com-32bit': { enchante: 262, fire3d: 269, fractal: 114, glasenapy: 27 },
  'demo-fpu': { blur: 306, bump: 166, chekerz: 51, circle: 359, cubzfade: 11, desolate: 326, dna: 76, flower: 93 },
};
const READ_KEYBOARD = Buffer.of(0xe4, 0x60);
const CALL_COUNTER = Buffer.of(0xcd, 0x60);
const C_FILES = 'BGIDEMO MCALC MCDISPLY MCINPUT MCOMMAND MCPARSER MCUTIL';
const DOOM_SOUND = 'snd_musicdevice 3\nsnd_sfxdevice 3\nsnd_sbport 544\nsnd_sbirq 7\nsnd_sbdma 1\n';
const ASSEMBLED_ROUTINES = 900;

export class Workloads {
  constructor(
    private readonly programs: string | undefined,
    private readonly scratch: string,
  ) {}

  /** A path in the folder of other people's programs, if it is there. */
  find(path: string): string | undefined {
    return this.programs && existsSync(join(this.programs, path)) ? join(this.programs, path) : undefined;
  }

  turboC(times = 1): Batch | undefined {
    const command = `TCC -c -ml -IINCLUDE ${C_FILES}`;
    return this.batch(`Turbo C${times}`, ['dos/compilers/tc2'], Array(times).fill(command), 'Available memory');
  }

  turboPascal(): Batch | undefined {
    const command = 'TPC /B /Q /ISRC /USRC SRC\\ZZT.PAS';
    return this.batch('Turbo Pascal', ['dos/compilers/tp7', 'dos/zzt'], [command], 'bytes code');
  }

  masm(): Batch | undefined {
    const batch = this.batch('MASM', ['dos/compilers/masm5'], ['MASM WORK,,WORK;'], ' 0 Severe');
    if (batch) writeFileSync(join(batch.folder, 'WORK.ASM'), assemblySource());
    return batch;
  }

  doom(): Batch | undefined {
    return this.batch('Doom', ['dos/doom'], ['DOOMD -nosound -nomouse -timedemo demo1'], 'timed 1531 gametics');
  }

  /** A zip for the player, in which Doom plays its own demos with music and effects. */
  doomWithSound(): string | undefined {
    const folder = this.find('dos/doom');
    if (!folder) return undefined;
    const files = Object.fromEntries(['DOOMD.EXE', 'DOOM.WAD'].map((name) => [name, readFileSync(join(folder, name))]));
    const path = join(this.scratch, 'doom.zip');
    writeFileSync(path, zipSync({ ...files, 'DEFAULT.CFG': Buffer.from(DOOM_SOUND) }, { level: 0 }));
    return path;
  }

  /** `share` shortens them. */
  intros(share = 1): Batch[] {
    return Object.entries(INTRO_PASSES).flatMap(([group, intros]) =>
      Object.entries(intros).flatMap(([name, passes]) => {
        const file = this.find(`dos/intros/${group}/${name}/${name}.com`);
        if (!file) return [];
        const batch = this.batch(`${name} ${share}`, [], ['PASSES', 'INTRO'], 'all passes done')!;
        const bytes = readFileSync(file);
        CALL_COUNTER.copy(bytes, bytes.indexOf(READ_KEYBOARD));
        writeFileSync(join(batch.folder, 'INTRO.COM'), bytes);
        addPassCounter(batch.folder, Math.ceil(passes * share));
        return [{ ...batch, name }];
      }),
    );
  }

  /** From the part with the glass polyhedron on. It runs until it is stopped. */
  secondReality(): Batch | undefined {
    const batch = this.batch('Second Reality', ['dos/second-reality'], ['MENU', 'SECOND 2'], '');
    if (batch) writeFileSync(join(batch.folder, 'MENU.COM'), nasm(packagePath('bench/dos/menu.asm')));
    return batch;
  }

  private batch(name: string, sources: readonly string[], lines: readonly string[], proof: string): Batch | undefined {
    if (!sources.every((source) => this.find(source))) return undefined;
    const folder = join(this.scratch, name.replaceAll(' ', '-'));
    mkdirSync(folder, { recursive: true });
    // The manuals and help files would only be read for nothing.
    const filter = (path: string): boolean => !/\.(pdf|tch)$|^\.git$/i.test(basename(path));
    for (const source of sources) cpSync(this.find(source)!, folder, { recursive: true, filter });
    const redirect = proof ? ' > OUT.TXT' : '';
    writeFileSync(
      join(folder, 'GO.BAT'),
      ['@echo off', ...lines.map((line) => line + redirect), proof && 'type OUT.TXT', ''].join('\r\n'),
    );
    return { name, folder, proof };
  }
}

function addPassCounter(folder: string, passes: number): void {
  const source = join(folder, 'passes.asm');
  writeFileSync(source, `%define PASSES ${passes}\n${readFileSync(packagePath('bench/dos/passes.asm'), 'utf8')}`);
  writeFileSync(join(folder, 'PASSES.COM'), nasm(source));
}

/** About 12,000 lines, with macros, equates and labels. */
function assemblySource(): string {
  const routine = (number: number): string => `
size${number} equ ${number} * 3 + 1
work${number} proc near
        save <bx,cx,si>
        mov cx,size${number}
        lea si,table[2 * (${number} mod 64)]
again${number}: lodsw
        add bx,ax
        cmp bx,size${number >> 1}
        jb done${number}
        call work${number >> 1}
        loop again${number}
done${number}: ret
work${number} endp`;
  const routines = Array.from({ length: ASSEMBLED_ROUTINES }, (_, number) => routine(number));
  const text = `
save macro list
        irp register,<list>
        push register
        endm
        endm
code segment
        assume cs:code,ds:code
table dw 64 dup (0)${routines.join('')}
code ends
        end
`;
  return text.replaceAll('\n', '\r\n');
}
