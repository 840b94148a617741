import type { Archimedes } from '../archimedes.ts';
import { fiveBytes, stampOf } from '../kernel/time.ts';
import { bytesOf } from '../memory.ts';
import { formatDate } from './conversions.ts';
import { readPalette, readPoint } from './screen.ts';
import { byReason, type Service, type Services } from './service.ts';

function readFiveBytes({ memory }: Archimedes, block: number): number {
  return (memory.word(block) >>> 0) + memory.byte(block + 4) * 2 ** 32;
}

/** Shape, width in bytes, height, the active point, and the address of the pixels at two bits each. */
function definePointer({ memory, pointer }: Archimedes, block: number): void {
  const [number, widthBytes, height, activeX, activeY] = memory.bytes(block, 5);
  const data = memory.bytes(memory.word(block + 5), widthBytes * height);
  const pixels = Uint8Array.from({ length: 4 * data.length }, (_, at) => (data[at >> 2] >> (2 * (at & 3))) & 3);
  pointer.define(number, { width: 4 * widthBytes, height, activeX, activeY, pixels });
}

/** OS_Word 21. Its coordinates are taken from the graphics origin. */
function pointerAndMouse(os: Archimedes, r: Int32Array): void {
  const { memory, mouse, pointer } = os;
  const { originX, originY } = os.vdu.graphics.state;
  const block = r[1] + 1;
  const pointAt = (at: number): [number, number] => [memory.short(at) + originX, memory.short(at + 2) + originY];
  const reason = memory.byte(r[1]);
  switch (reason) {
    case 0:
      return definePointer(os, block);
    case 1:
      return mouse.setBounds(...pointAt(block), ...pointAt(block + 4));
    case 2:
      [mouse.state.stepX, mouse.state.stepY] = Int8Array.from(memory.bytes(block, 2));
      return;
    case 3:
      mouse.buffer = [];
      return mouse.moveTo(...pointAt(block));
    case 5:
      return pointer.moveTo(...pointAt(block));
    case 4:
    case 6: {
      const [x, y] = (reason === 4 ? mouse : pointer).position;
      memory.setShort(block, x - originX);
      memory.setShort(block + 2, y - originY);
    }
  }
}

/** OS_Word 14: as text, in binary-coded decimal, or as five bytes. */
function readClock(os: Archimedes, r: Int32Array): void {
  const { memory, time } = os;
  const form = memory.byte(r[1]);
  const decimal = (): number[] =>
    formatDate(time.date, '%YR %MN %DY %WN %24 %MI %SE')
      .split(' ')
      .map((field) => parseInt(field, 16));
  if (form === 0) memory.setBytes(r[1], bytesOf(formatDate(time.date, '%W3,%DY %M3 %CE%YR.%24:%MI:%SE\r')));
  else if (form === 1) memory.setBytes(r[1], decimal());
  else if (form === 3) memory.setBytes(r[1], fiveBytes(stampOf(time.date)));
  else os.unsupported(`OS_Word 14,${form}`);
}

const REASONS: Services = {
  1: ({ memory, time }, r) => memory.setBytes(r[1], fiveBytes(time.system)),
  2: (os, r) => void (os.time.system = readFiveBytes(os, r[1])),
  3: ({ memory, time }, r) => memory.setBytes(r[1], fiveBytes(time.interval)),
  4: (os, r) => void (os.time.interval = readFiveBytes(os, r[1])),
  7({ memory, speaker }, r) {
    const [channel, amplitude, pitch, duration] = [0, 2, 4, 6].map((at) => memory.short(r[1] + at));
    speaker.play(channel & 15, amplitude, pitch & 0xffff, duration & 0xffff);
  },
  9(os, r) {
    const [colour] = readPoint(os, os.memory.short(r[1]), os.memory.short(r[1] + 2));
    os.memory.setByte(r[1] + 4, colour);
  },
  10: ({ memory, vdu }, r) => memory.setBytes(r[1] + 1, vdu.font.glyph(memory.byte(r[1]))),
  11: (os, r) => os.memory.setWord(r[1] + 1, readPalette(os, os.memory.byte(r[1]), 16)[0]),
  12: ({ memory, vdu }, r) => vdu.definePalette(memory.bytes(r[1], 5)),
  14: readClock,
  21: pointerAndMouse,
  /** Sets the start of the displayed screen, as an offset into screen memory. */
  22(os, r) {
    const which = os.memory.byte(r[1]);
    if (which & 1) os.unsupported('OS_Word 22 for the VDU drivers');
    if (which & 2) os.video.displayOffset = (os.memory.word(r[1] + 1) >>> 0) % os.memory.screenSize;
  },
};

export const OS_Word: Service = byReason('OS_Word', REASONS, null, 0xff);
