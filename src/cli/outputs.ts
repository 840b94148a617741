import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../emu/core/errors.ts';
import { copyDisk } from '../formats/disk.ts';
import { parseCount } from '../formats/quantities.ts';
import { isHostFolder, writeBack } from '../node/folder.ts';
import { onFile } from '../node/read.ts';
import { SAMPLE_RATE, WavWriter } from '../node/wav.ts';
import { OutputFile, writeOutput } from '../node/write.ts';
import type { MachineSession } from '../session/session.ts';
import { Synthesizer } from '../session/synthesizer.ts';

export interface OutputOptions {
  readonly png?: string;
  readonly dumpFrames?: string;
  readonly every?: string;
  readonly gif?: string;
  readonly wav?: string;
  readonly saveState?: string;
  readonly write?: boolean;
}

/** The files that a run leaves. They are opened before it starts, so that a bad path costs no waiting. */
export class Outputs {
  private readonly files: OutputFile[] = [];
  private readonly finishers: (() => void)[] = [];

  constructor(private readonly session: MachineSession) {}

  /** Opens a file that is committed, after `finish` has written its end, when the run is over. */
  open(path: string, finish: (file: OutputFile) => void): OutputFile {
    const file = new OutputFile(path);
    this.files.push(file);
    this.finishers.push(() => {
      finish(file);
      file.commit();
    });
    return file;
  }

  async start(options: OutputOptions, dir: string | undefined): Promise<void> {
    const { session } = this;
    const every = parseCount(options.every ?? 1, '--every');
    if (every === 0) throw new InputError('--every must be at least 1');
    const eachFrame = (action: () => void): void =>
      void session.watchers.add({ afterFrame: () => void (session.frames % every === 0 && action()) });

    if (options.write) this.keepChanges(dir);
    if (options.saveState !== undefined) this.open(options.saveState, (file) => file.write(session.save()));
    if (options.wav !== undefined) {
      const synthesizer = new Synthesizer(SAMPLE_RATE, (samples) => wav.add(samples));
      const file = this.open(options.wav, () => {
        synthesizer.flush();
        wav.finish();
      });
      const wav = new WavWriter(file);
      session.watchers.add(synthesizer);
    }
    if (options.gif !== undefined) {
      const { GifWriter } = await import('../image/gif.ts');
      const start = session.cycles;
      const seconds = (): number => (session.cycles - start) / session.setup.clockHz;
      const file = this.open(options.gif, () => {
        gif.add(session.frame(), seconds());
        gif.finish(seconds());
      });
      const gif = new GifWriter((chunk) => file.write(chunk));
      eachFrame(() => gif.add(session.frame(), seconds()));
    }
    const { png, dumpFrames } = options;
    if (png === undefined && dumpFrames === undefined) return;
    const { encodePng } = await import('../node/png.ts');
    if (png !== undefined) this.open(png, (file) => file.write(encodePng(session.frame())));
    if (dumpFrames !== undefined) {
      onFile(dumpFrames, () => mkdirSync(dumpFrames, { recursive: true }));
      const path = (): string => join(dumpFrames, `${String(session.frames).padStart(6, '0')}.png`);
      eachFrame(() => writeOutput(path(), encodePng(session.frame()), false));
    }
  }

  /** One file that cannot be written does not cost the others. */
  finish(): void {
    const errors: unknown[] = [];
    for (const finisher of this.finishers) {
      try {
        finisher();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  discard(): void {
    for (const file of this.files) file.discard();
  }

  private keepChanges(dir: string | undefined): void {
    if (dir === undefined) throw new InputError('--write needs --dir FOLDER');
    if (!isHostFolder(dir)) throw new InputError(`--write needs a folder, and ${dir} is a file`);
    const { session } = this;
    const before = copyDisk(session.emulation.files);
    this.finishers.push(() => writeBack(dir, before, copyDisk(session.emulation.files)));
  }
}
