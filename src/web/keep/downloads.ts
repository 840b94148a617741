// The files and links that the player makes of a run.
import { zipSync } from 'fflate';
import { InputError } from '../../../emu/core/errors.ts';
import type { Frame } from '../../../emu/core/frame.ts';
import { joinBytes, toBase64Url } from '../../formats/bytes.ts';
import type { Disk } from '../../formats/disk.ts';
import { encodeText } from '../../formats/text.ts';
import { GifWriter } from '../../image/gif.ts';
import { recordHeader, recordInput } from '../../script/recording.ts';
import { packParcel, parcelOf, type Parcel } from '../../session/parcel.ts';
import type { MachineSession } from '../../session/session.ts';
import type { Task } from '../../session/task.ts';
import { toImageData } from '../play/screen.ts';

export const GIF_SECONDS = 10;
/** Browsers take longer addresses, but chat programs and mail do not. */
const LONGEST_LINK = 64 * 1024;
const URL_LIFETIME_MS = 60_000;

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MS);
}

export async function encodePng(frame: Frame): Promise<Uint8Array> {
  const canvas = new OffscreenCanvas(frame.width, frame.height);
  canvas.getContext('2d')!.putImageData(toImageData(frame), 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

export function zipDisk(disk: Disk): Uint8Array {
  return zipSync(Object.fromEntries(disk));
}

/** Films the last few seconds, by playing them again. */
export function* filmRecentPlay(session: MachineSession): Task<Uint8Array> {
  const { timeline } = session;
  const { now } = timeline;
  const chunks: Uint8Array[] = [];
  const gif = new GifWriter((chunk) => chunks.push(chunk.slice()));
  const comeBack = timeline.bookmark();
  const start = Math.max(timeline.start, session.cycleAfter(-GIF_SECONDS));
  const seconds = (): number => (timeline.now - start) / session.setup.clockHz;
  timeline.seek(start);
  do {
    timeline.advance({ cycle: now, frames: session.frames + 1 });
    gif.add(session.frame(), seconds());
    yield;
  } while (timeline.now < now);
  gif.finish(seconds());
  comeBack();
  return joinBytes(chunks);
}

/** A zip of the play so far as a script, with its golden frame and all that it needs. */
export async function packTest(session: MachineSession, name: string, startState?: Uint8Array): Promise<Uint8Array> {
  const { setup, timeline } = session;
  const { program, disk, rom } = setup;
  const files: Disk = new Map([...disk].map(([path, bytes]) => [`files/${path}`, bytes]));
  const paths = {
    dir: disk.size > 0 ? 'files' : undefined,
    program: program && `${disk.has(program.name) ? 'files' : 'program'}/${program.name}`,
    rom: 'machine.rom',
    state: startState && { path: 'start.state', bytes: startState },
  };
  if (program) files.set(paths.program!, program.bytes);
  if (rom) files.set(paths.rom, rom);
  if (paths.state) files.set(paths.state.path, paths.state.bytes);
  const lines = [
    `# Recorded in the player. It ends with the state hash ${session.stateHash()}.`,
    ...recordHeader(setup, paths),
    '',
    ...recordInput(timeline.past, timeline.now),
    `expect frame "${name}.png"`,
    '',
  ];
  files.set(`${name}.tercet`, encodeText(lines.join('\n')));
  files.set(`${name}.png`, await encodePng(session.frame()));
  return zipDisk(files);
}

/** The whole run travels in the fragment, which a browser never sends to a server. */
export function shareLink(page: string, session: MachineSession, withReplay: boolean): string {
  const { setup, timeline } = session;
  if (setup.rom) throw new InputError('a link cannot carry a ROM');
  if (!setup.program) throw new InputError('a link cannot carry a saved state; restart first');
  const inputs = timeline.past as NonNullable<Parcel['replay']>['inputs'];
  const replay = withReplay ? { timing: setup.type.timingRevision, end: timeline.now, inputs } : undefined;
  const link = `${page.split('#')[0]}#play=${toBase64Url(packParcel({ ...parcelOf(setup), seed: setup.seed, replay }))}`;
  if (link.length > LONGEST_LINK)
    throw new InputError('the link would be over the limit of 64 KiB; use "Save as test"');
  return link;
}
