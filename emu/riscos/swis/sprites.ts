import type { Archimedes } from '../archimedes.ts';
import { bufferOverflow, OsError } from '../errors.ts';
import { stampedAddresses } from '../kernel/file-names.ts';
import type { Point } from '../vdu/graphics.ts';
import { colourOf, pixelFor } from '../vdu/modes.ts';
import { nameAt } from './files.ts';
import { byReason, type Service, type Services } from './service.ts';
import { Sprite, SpriteArea } from './sprite-area.ts';

/** In R0: R1 is a user's area, and R2 a name or else the sprite's address. */
const [BY_NAME, BY_ADDRESS] = [0x100, 0x200];
/** In a plot action. */
const USE_MASK = 8;
const SPRITE_FILE = 0xff9;

function areaOf(os: Archimedes, r: Int32Array): SpriteArea {
  // The system sprite area has no memory, as on a machine that was not configured to give it any.
  if (!(r[0] & (BY_NAME | BY_ADDRESS))) throw new OsError(0x80, 'No sprite memory');
  return new SpriteArea(os.memory, r[1]);
}

function spriteOf(os: Archimedes, r: Int32Array): Sprite {
  const address = r[0] & BY_ADDRESS ? r[2] : areaOf(os, r).find(nameAt(os, r[2]));
  if (address === undefined) throw new OsError(0x86, "Sprite doesn't exist");
  return new Sprite(os.memory, address);
}

/** `scales` points to two multipliers and two divisors, and `table` to a pixel for each of the sprite's. Zero is none. */
function put(os: Archimedes, sprite: Sprite, [left, bottom]: Point, action: number, scales = 0, table = 0): void {
  const { memory, vdu } = os;
  const { graphics } = vdu;
  const [xTimes, yTimes, xOver, yOver] = [0, 4, 8, 12].map((at) => (scales ? memory.word(scales + at) : 1));
  if (Math.min(xTimes, yTimes, xOver, yOver) < 1) throw new OsError(0x169, 'Division by zero');
  const right = Math.min(graphics.state.right, left + Math.floor((sprite.width * xTimes) / xOver) - 1);
  const top = Math.min(graphics.state.top, bottom + Math.floor((sprite.height * yTimes) / yOver) - 1);
  const isMasked = action & USE_MASK && sprite.hasMask;
  for (let y = Math.max(bottom, graphics.state.bottom); y <= top; y++) {
    const row = Math.floor(((y - bottom) * yOver) / yTimes);
    for (let x = Math.max(left, graphics.state.left); x <= right; x++) {
      const column = Math.floor(((x - left) * xOver) / xTimes);
      if (isMasked && !sprite.get(column, row, true)) continue;
      const stored = sprite.get(column, row);
      const pixel = (table ? memory.byte(table + stored) : stored) & ((1 << vdu.mode.bitsPerPixel) - 1);
      graphics.span(x, x, y, { pixel, action: action & 7 });
    }
  }
}

/** Makes a sprite of the part of the screen between two corners. */
function grab(os: Archimedes, r: Int32Array, [x0, y0]: Point, [x1, y1]: Point): void {
  const { graphics, mode } = os.vdu;
  const sprite = areaOf(os, r).create(nameAt(os, r[2]), Math.abs(x1 - x0) + 1, Math.abs(y1 - y0) + 1, mode.number);
  const background = graphics.background.pixel;
  for (let y = 0; y < sprite.height; y++) {
    for (let x = 0; x < sprite.width; x++) {
      sprite.set(x, y, graphics.pixel(Math.min(x0, x1) + x, Math.min(y0, y1) + y) ?? background);
    }
  }
  if (r[0] & BY_ADDRESS) r[2] = sprite.address;
}

const toPixels = (os: Archimedes, x: number, y: number): Point => os.vdu.graphics.toPixels(x, y);
const cursorOf = ({ vdu: { graphics } }: Archimedes): Point => [graphics.state.cursorX, graphics.state.cursorY];

const REASONS: Services = {
  8: (os, r) => r.set(areaOf(os, r).header, 2),
  9: (os, r) => areaOf(os, r).clear(),
  10: (os, r) => areaOf(os, r).load(os.filing.files.read(os.filing.findFile(nameAt(os, r[2])))),
  12: (os, r) =>
    void os.filing.save(nameAt(os, r[2]), areaOf(os, r).file.slice(), ...stampedAddresses(SPRITE_FILE, os.time.date)),
  13(os, r) {
    const area = areaOf(os, r);
    const sprite = [...area.all()][r[4] - 1];
    if (sprite === undefined) throw new OsError(0x86, "Sprite doesn't exist");
    const name = area.nameOf(sprite);
    if (name.length >= r[3]) throw bufferOverflow();
    r[3] = os.memory.setText(r[2], name) - r[2];
  },
  14: (os, r) => grab(os, r, [os.vdu.graphics.state.oldX, os.vdu.graphics.state.oldY], cursorOf(os)),
  15: (os, r) => void areaOf(os, r).create(nameAt(os, r[2]), r[4], r[5], r[6]),
  16: (os, r) => grab(os, r, toPixels(os, r[4], r[5]), toPixels(os, r[6], r[7])),
  24: (os, r) => void (r[2] = spriteOf(os, r).address),
  25: (os, r) => areaOf(os, r).remove(spriteOf(os, r).address),
  28: (os, r) => put(os, spriteOf(os, r), cursorOf(os), r[5]),
  29: (os, r) => areaOf(os, r).addMask(spriteOf(os, r)),
  34: (os, r) => put(os, spriteOf(os, r), toPixels(os, r[3], r[4]), r[5]),
  40(os, r) {
    const { width, height, hasMask, mode } = spriteOf(os, r);
    r.set([width, height, +hasMask, mode.number], 3);
  },
  41(os, r) {
    const sprite = spriteOf(os, r);
    r.set(colourOf(sprite.get(r[3], r[4]), sprite.mode), 5);
  },
  42(os, r) {
    const sprite = spriteOf(os, r);
    sprite.set(r[3], r[4], pixelFor(r[5], r[6] & 0xff, sprite.mode));
  },
  43(os, r) {
    const sprite = spriteOf(os, r);
    r[5] = sprite.get(r[3], r[4], true) || !sprite.hasMask ? 1 : 0;
  },
  44(os, r) {
    const sprite = spriteOf(os, r);
    if (sprite.hasMask) sprite.set(r[3], r[4], r[5] ? 0xff : 0, true);
  },
  52: (os, r) => put(os, spriteOf(os, r), toPixels(os, r[3], r[4]), r[5], r[6], r[7]),
};

export const OS_SpriteOp: Service = byReason(
  'OS_SpriteOp',
  REASONS,
  () => new OsError(0x709, 'Bad sprite reason code'),
  0xff,
);
