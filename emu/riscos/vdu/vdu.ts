import type { Stateful, StateFields } from '../../core/state.ts';
import { PAGE_SIZE } from '../../cpu/arm2/memory-map.ts';
import type { Archimedes } from '../archimedes.ts';
import { badMode } from '../errors.ts';
import { Variable } from '../kernel/variables.ts';
import { bytesOf, LARGEST_SCREEN } from '../memory.ts';
import { syncNumbers } from '../state.ts';
import { Canvas } from './canvas.ts';
import { Font, unicodeOf } from './font.ts';
import { Graphics, signed16 } from './graphics.ts';
import { findMode, lastColour, modeOf, SHADOW, type Mode } from './modes.ts';
import { plot } from './plot.ts';
import { Text } from './text.ts';

const START_MODE = 12;
const BYTE_CYCLES = 40;
const [ENABLE, SET_MODE, DELETE] = [6, 22, 127];
const PARAMETER_COUNTS: Record<number, number> = {
  1: 1,
  17: 1,
  18: 2,
  19: 5,
  22: 1,
  23: 9,
  24: 8,
  25: 5,
  28: 4,
  29: 4,
  31: 2,
};
const BACKGROUND = 0x80;
const FULL_TINT = 0xc0;
const BELL_AMPLITUDE = -13;

/** The VDU drivers: a stream of bytes in, text and graphics out. */
export class Vdu implements Stateful {
  mode: Mode = modeOf(START_MODE);
  readonly font = new Font();
  readonly text = new Text(this);
  readonly graphics = new Graphics(this);
  readonly canvas: Canvas;
  /** A control code and the parameters that it has so far. */
  queue: number[] = [];
  private enabled = true;

  constructor(private readonly os: Archimedes) {
    this.canvas = new Canvas(os);
  }

  /** The next byte is a mode's number, and so may give an error. */
  get mayFail(): boolean {
    return this.queue[0] === SET_MODE;
  }

  get awaitedBytes(): number {
    return this.queue.length && PARAMETER_COUNTS[this.queue[0]] + 1 - this.queue.length;
  }

  reset(): void {
    this.setMode(START_MODE);
    const { right, top } = this.os.mouse.state;
    this.os.mouse.moveTo((right + 1) / 2, (top + 1) / 2);
  }

  write(byte: number): void {
    this.os.clock.spend(BYTE_CYCLES);
    if (this.queue.push(byte) <= (PARAMETER_COUNTS[this.queue[0]] ?? 0)) return;
    const [code, ...parameters] = this.queue;
    this.queue = [];
    if (code === ENABLE) this.enabled = true;
    if (!this.enabled) return;
    if (code < 32 || code === DELETE) return this.control(code, parameters);
    this.writer.print(code);
    this.os.monitor.print(unicodeOf(code));
  }

  /** Shows a message from the system on a line of its own, whatever state the program has left the stream in. */
  report(message: string): void {
    this.queue = [];
    for (const byte of [ENABLE, 4, ...bytesOf(`${this.text.state.column ? '\n\r' : ''}${message}\n\r`)])
      this.write(byte);
  }

  /** Banks count from 1, and 0 is the first too. One that screen memory cannot hold is ignored. */
  selectBank(which: Variable.DrawBank | Variable.ShownBank, bank: number): void {
    const { memory, variables, video } = this.os;
    if (bank * this.mode.size > memory.screenSize) return;
    variables[which] = bank || 1;
    if (which === Variable.ShownBank) video.displayOffset = (variables[which] - 1) * this.mode.size;
  }

  /** As VDU 19 and OS_Word 12 take it. */
  definePalette([logical, kind, red, green, blue]: Iterable<number>): void {
    const registers = kind >= 24 ? 4 : Math.min(16, 1 << this.mode.bitsPerPixel);
    this.os.palette.define(logical % registers, kind & 0x7f, red, green, blue);
  }

  syncState(state: StateFields): void {
    this.mode = modeOf(state.number('mode', this.mode.number));
    this.queue = state.data('queue', this.queue);
    this.enabled = state.boolean('enabled', this.enabled);
    state.child('font', this.font);
    state.child('text', { syncState: (fields) => syncNumbers(fields, this.text.state) });
    state.child('graphics', { syncState: (fields) => syncNumbers(fields, this.graphics.state) });
  }

  private get writer(): Text | Graphics {
    return this.text.state.atGraphicsCursor ? this.graphics : this.text;
  }

  /** Those left out concern the printer and paged scrolling, or do nothing. */
  private control(code: number, parameters: number[]): void {
    const { os, text, graphics, writer } = this;
    const [first, second, third, fourth] = parameters;
    const short = (index: number): number => signed16(parameters[index] | (parameters[index + 1] << 8));
    switch (code) {
      case 4:
      case 5:
        text.state.atGraphicsCursor = code - 4;
        return;
      case 7: {
        const { variables: bell } = os;
        return os.speaker.play(
          bell[Variable.BellChannel],
          BELL_AMPLITUDE,
          bell[Variable.BellPitch],
          bell[Variable.BellDuration],
        );
      }
      case 8:
        return writer.back();
      case 9:
        return writer.forward();
      case 10:
        os.monitor.print('\n');
        return writer.down();
      case 11:
        return writer.up();
      case 12:
        return writer.clear();
      case 13:
        return writer.startOfLine();
      case 16: {
        const { left, bottom, right, top } = graphics.state;
        return graphics.rectangle([left, bottom], [right, top], graphics.background);
      }
      case 17:
        text.state[first & BACKGROUND ? 'background' : 'foreground'] = first & lastColour(this.mode);
        return;
      case 18:
        if (first >= 16) os.unsupported('GCOL with a colour pattern');
        graphics.state[second & BACKGROUND ? 'background' : 'foreground'] = second & lastColour(this.mode);
        graphics.state[second & BACKGROUND ? 'backgroundAction' : 'foregroundAction'] = first;
        return;
      case 19:
        return this.definePalette(parameters);
      case 20:
        return this.resetColours();
      case 21:
        this.enabled = false;
        return;
      case SET_MODE:
        return this.setMode(first);
      case 23:
        return this.miscellaneous(first, parameters.slice(1));
      case 24:
        return graphics.setWindow(graphics.toPixels(short(0), short(2)), graphics.toPixels(short(4), short(6)));
      case 25:
        return plot(os, first, short(1), short(3));
      case 26:
        return this.resetWindows();
      case 28:
        return text.setWindow(first, second, third, fourth);
      case 29:
        graphics.state.x += graphics.state.originX - short(0);
        graphics.state.y += graphics.state.originY - short(2);
        [graphics.state.originX, graphics.state.originY] = [short(0), short(2)];
        return;
      case 30:
        return writer.moveTo(0, 0);
      case 31:
        return writer.moveTo(first, second);
      case DELETE:
        return writer.erase();
    }
  }

  /** VDU 23. */
  private miscellaneous(reason: number, parameters: number[]): void {
    const [first, second] = parameters;
    const text = this.text.state;
    if (reason >= 32) this.font.define(reason, parameters);
    else if (reason === 0 && first === 10) text.cursorOn = (second & 0x60) === 0x20 ? 0 : 1;
    else if (reason === 1) text.cursorOn = first === 0 ? 0 : 1;
    else if (reason === 6) this.graphics.state.dotPattern = first;
    else if (reason === 17 && first < 4) {
      (first & 2 ? this.graphics.state : text)[first & 1 ? 'backgroundTint' : 'foregroundTint'] = second & FULL_TINT;
    } else if (reason === 17 && first === 5) {
      [text.foreground, text.background] = [text.background, text.foreground];
      [text.foregroundTint, text.backgroundTint] = [text.backgroundTint, text.foregroundTint];
    } else this.os.unsupported(`VDU 23,${reason}`);
  }

  /** Screen memory grows if the mode needs more. */
  private setMode(number: number): void {
    const { memory, mouse, pointer } = this.os;
    const mode = findMode(number);
    const bank = number & SHADOW ? 2 : 1;
    if (!mode) this.os.unsupported(`MODE ${number & ~SHADOW}`);
    if (!mode || mode.size * bank > LARGEST_SCREEN) throw badMode();
    if (mode.size * bank > memory.screenSize)
      memory.resizeScreen(Math.ceil((mode.size * bank) / PAGE_SIZE) * PAGE_SIZE);
    this.mode = mode;
    this.selectBank(Variable.DrawBank, bank);
    this.selectBank(Variable.ShownBank, bank);
    Object.assign(this.text.state, { cursorOn: 1, cursorsRemoved: 0, atGraphicsCursor: 0 });
    this.graphics.state.dotPattern = 0xaa;
    this.resetColours();
    this.resetWindows();
    this.text.clear();
    pointer.select(0);
    mouse.setBounds(0, 0, (mode.width << mode.xShift) - 1, (mode.height << mode.yShift) - 1);
  }

  private resetColours(): void {
    const { bitsPerPixel } = this.mode;
    const foreground = bitsPerPixel === 4 ? 7 : lastColour(this.mode);
    const colours = { foreground, background: 0, foregroundTint: FULL_TINT, backgroundTint: 0 };
    Object.assign(this.text.state, colours);
    Object.assign(this.graphics.state, colours, { foregroundAction: 0, backgroundAction: 0 });
    this.os.palette.reset(bitsPerPixel);
  }

  private resetWindows(): void {
    const { text, graphics } = this;
    const { width, height } = this.mode;
    text.setWindow(0, (height >> 3) - 1, (width >> 3) - 1, 0);
    text.moveTo(0, 0);
    graphics.setWindow([0, 0], [width - 1, height - 1]);
    graphics.state.originX = graphics.state.originY = 0;
    for (let point = 0; point < 3; point++) graphics.visit(0, 0);
  }
}
