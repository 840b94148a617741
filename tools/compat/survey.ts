import type { Frame } from '../../emu/core/frame.ts';
import type { BootOptions, Session } from '../../src/api.ts';

export type Verdict = 'ran' | 'blank' | 'faulted' | 'unsupported' | 'refused';

export interface Result {
  readonly name: string;
  readonly verdict: Verdict;
  readonly details: readonly string[];
  readonly frame?: Frame;
  /** Of every frame, in order, and then of the final state. */
  readonly hashes: readonly string[];
}

type Library = typeof import('../../src/index.ts');

/** Runs one program with no input. */
export async function survey(
  library: Library,
  path: string,
  name: string,
  time: string,
  options: BootOptions,
  hashesFrames: boolean,
): Promise<Result> {
  let session: Session;
  try {
    session = await library.boot(path, options);
  } catch (error) {
    if (!(error instanceof library.InputError)) throw error;
    return { name, verdict: 'refused', details: [error.message], hashes: [] };
  }
  const hashes: string[] = [];
  const until = (): boolean => hashesFrames && !hashes.push(session.frameHash());
  session.run({ time, until });
  const frame = session.frame();
  const details = session.fault ? [session.fault.message] : session.unsupported.map((service) => service.name);
  const pixels = new Uint32Array(frame.pixels.buffer);
  const isBlank = pixels.every((pixel) => pixel === pixels[0]);
  const verdict = session.fault ? 'faulted' : details.length > 0 ? 'unsupported' : isBlank ? 'blank' : 'ran';
  return { name, verdict, details, frame, hashes: [...hashes, session.stateHash()] };
}
