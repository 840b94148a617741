import { Emulation } from '../../../emu/core/emulation.ts';
import { C, V } from '../../../emu/cpu/arm2/registers.ts';
import { RISCOS } from '../../../emu/riscos/index.ts';
import { swiNumber, X_BIT } from '../../../emu/riscos/kernel/swi-names.ts';
import { bytesOf, textOf } from '../../../emu/riscos/memory.ts';
import { assembleArm } from '../../../tools/arm/assemble.ts';

export const BUFFER = 0x20000;
const ARGUMENTS = 0x30000;
const ENTRY = 0x8000;
const LOOP = 0xeafffffe;

export const wordsToBytes = (...words) => new Uint8Array(Int32Array.from(words).buffer);

/** A machine whose SWIs a test calls one at a time, or which runs a program. */
export class TestMachine extends Emulation {
  printed = '';

  constructor(
    bytes = wordsToBytes(LOOP),
    { name = 'Test,ff8', args = [], cpu = 'arm2', seed = 0, engine = 'interpreter' } = {},
  ) {
    const { clockHz } = RISCOS.cpus.find((model) => model.name === cpu);
    super(RISCOS, { program: { name, bytes }, args, cpu, seed, engine }, clockHz);
    this.monitor.onPrint = (text) => (this.printed += text);
  }

  /** Runs assembly source that has a stack, and may name SWIs. */
  static running(source, options) {
    const named = source.replace(/\bX?(OS|Wimp)_\w+/g, (name) => swiNumber(name));
    return new TestMachine(assembleArm(`mov sp, #0x10000\n${named}`), options);
  }

  get unsupported() {
    return this.monitor.unsupportedServices.map(({ name }) => name);
  }

  frames(count) {
    const last = this.monitor.frames + count;
    while (this.monitor.frames < last && !this.monitor.finished) this.runSlice(Infinity);
    return this;
  }

  /** Sets up the X form of a SWI. A string or an array of bytes is put in memory, and passed by address. */
  begin(swi, ...registers) {
    const { cpu, memory } = this.machine;
    registers.forEach((value, index) => {
      cpu.r[index] = typeof value === 'number' ? value : ARGUMENTS + 0x1000 * index;
      if (typeof value !== 'number')
        memory.setBytes(cpu.r[index], typeof value === 'string' ? bytesOf(`${value}\0`) : value);
    });
    memory.setWords(ENTRY, [0xef000000 | X_BIT | (swiNumber(`${swi}`) ?? swi), LOOP]);
    cpu.jump(ENTRY);
    cpu.wake();
  }

  get returned() {
    return this.machine.cpu.pc === ENTRY + 4;
  }

  /** Runs until the SWI returns, and gives its registers, its carry flag, and any error. */
  finish(mostFrames = 500) {
    const { cpu, memory } = this.machine;
    const last = this.monitor.frames + mostFrames;
    while (!this.returned && !this.monitor.finished && this.monitor.frames < last) this.step(Infinity);
    const error =
      this.returned && cpu.flags & V ? `${memory.word(cpu.r[0]).toString(16)} ${this.text(cpu.r[0] + 4)}` : undefined;
    return { r: [...cpu.r], carry: (cpu.flags & C) !== 0, error };
  }

  swi(swi, ...registers) {
    this.begin(swi, ...registers);
    return this.finish();
  }

  /** Numbers are bytes, and a number in an array is two. */
  vdu(...items) {
    const bytes = items.flatMap((item) =>
      typeof item === 'string' ? [...bytesOf(item)] : item.map ? item.flatMap((n) => [n, n >> 8]) : item,
    );
    this.swi('OS_WriteN', bytes, bytes.length);
    return this;
  }

  text(address) {
    return textOf(this.machine.memory.terminated(address));
  }

  bytes(address, length) {
    return [...this.machine.memory.bytes(address, length)];
  }

  press(...keys) {
    for (const key of keys) this.machine.input({ kind: 'key', key, down: true });
    for (const key of keys) this.machine.input({ kind: 'key', key, down: false });
  }

  /** The colour shown at a pixel of the last frame, as `rrggbb`. */
  colourAt(x, y, blinking = false) {
    const { pixels, width } = this.machine.display.render(blinking);
    return Buffer.from(pixels.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)).toString('hex');
  }

  /** The bottom left of the screen being drawn on, a hexadecimal digit or a dot for each pixel. */
  picture(width, height) {
    const { canvas, mode } = this.machine.vdu;
    const row = (y) => Array.from({ length: width }, (_, x) => canvas.pixel(x, mode.height - height + y).toString(16));
    return Array.from({ length: height }, (_, y) => row(y).join('').replaceAll('0', '.'));
  }
}

/** Unix `compress`, 12 bits at most, written apart from the expander that it tests. */
export function compress(bytes) {
  const bits = [];
  let [table, width, groupStart] = [new Map(), 9, 0];
  const put = (code) => {
    for (let bit = 0; bit < width; bit++) bits.push((code >> bit) & 1);
  };
  const setWidth = (newWidth) => {
    while ((bits.length - groupStart) % (8 * width) !== 0) bits.push(0);
    [width, groupStart] = [newWidth, bits.length];
  };
  let prefix = bytes[0];
  for (const byte of bytes.subarray(1)) {
    const key = prefix * 256 + byte;
    if (table.has(key)) {
      prefix = table.get(key);
      continue;
    }
    put(prefix);
    prefix = byte;
    if (257 + table.size === 4096) {
      put(256);
      setWidth(9);
      table = new Map();
      continue;
    }
    if (257 + table.size === 1 << width) setWidth(width + 1);
    table.set(key, 257 + table.size);
  }
  put(prefix);
  const packed = new Uint8Array(3 + Math.ceil(bits.length / 8));
  packed.set([0x1f, 0x9d, 0x8c]);
  bits.forEach((bit, at) => (packed[3 + (at >> 3)] |= bit << (at & 7)));
  return packed;
}

export function squashFile(bytes, type) {
  return Uint8Array.from([
    ...bytesOf('SQSH'),
    ...wordsToBytes(bytes.length, 0xfff00000 | (type << 8), 0, 0),
    ...compress(bytes),
  ]);
}
