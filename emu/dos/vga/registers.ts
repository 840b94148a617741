import * as v from 'valibot';
import { BYTE, whole, type Shape } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { SEQUENCER_BYTES } from '../../cpu/x86/plane-window.ts';

export const enum Port {
  Attribute = 0x3c0,
  AttributeRead = 0x3c1,
  MiscWrite = 0x3c2,
  Enable = 0x3c3,
  Sequencer = 0x3c4,
  PixelMask = 0x3c6,
  DacRead = 0x3c7,
  DacWrite = 0x3c8,
  DacData = 0x3c9,
  FeatureRead = 0x3ca,
  MiscRead = 0x3cc,
  Graphics = 0x3ce,
  Crtc = 0x3d4,
  Status = 0x3da,
}

export const enum Sequencer {
  Clocking = 1,
  MapMask,
  FontSelect,
  MemoryMode,
}

export const enum Graphics {
  SetReset,
  EnableSetReset,
  ColourCompare,
  Rotate,
  ReadMap,
  Mode,
  Misc,
  ColourCare,
  BitMask,
}

export const enum Crtc {
  HorizontalTotal,
  HorizontalEnd,
  HorizontalBlankStart,
  VerticalTotal = 6,
  Overflow,
  PresetRow,
  MaxScanLine,
  CursorStart,
  CursorEnd,
  StartHigh,
  StartLow,
  CursorHigh,
  CursorLow,
  RetraceStart,
  RetraceEnd,
  VerticalEnd,
  Offset,
  Underline,
  BlankStart,
  BlankEnd,
  Mode,
  LineCompare,
  /** These two are undocumented, and can only be read. */
  Latch = 0x22,
  AttributeToggle = 0x24,
}

/** The first sixteen are the palette. */
export const enum Attribute {
  Mode = 0x10,
  Overscan,
  PlaneEnable,
  Panning,
  ColourSelect,
}

export const enum AttributeMode {
  LineGraphics = 0x04,
  Blink = 0x08,
  SplitStopsPanning = 0x20,
  WideColour = 0x40,
  SelectsBits4And5 = 0x80,
}

export const DAC_BYTES = 3 * 256;
export const ATTRIBUTE_COUNT = 32;

/** In the attribute controller's index: the display may use the palette. */
export const DISPLAY_ENABLED = 0x20;

/** Everything that turns a pixel into a colour. It is copied when it changes part of the way down the screen. */
export interface Palette {
  /** Red, green and blue of each entry, in six bits, or in eight if the DAC is wide. */
  readonly dac: Uint8Array;
  readonly attributes: Uint8Array;
  pixelMask: number;
}

const bytesOfLength = (length: number): Shape<Uint8Array> =>
  v.pipe(v.instance(Uint8Array), v.length(length)) as Shape<Uint8Array>;

export const PALETTE: Shape<Palette> = v.strictObject({
  dac: bytesOfLength(DAC_BYTES),
  attributes: bytesOfLength(ATTRIBUTE_COUNT),
  pixelMask: BYTE,
});

export function copyPalette({ dac, attributes, pixelMask }: Palette): Palette {
  return { dac: dac.slice(), attributes: attributes.slice(), pixelMask };
}

/** The registers that shape the picture, and the figures that are spread over several of them. */
export class VgaRegisters implements Stateful {
  misc = 0;
  /** A Super VGA's own: a dot clock in place of the VGA's two, if not 0, and eight bits for each gun. */
  dotHz = 0;
  hasWideDac = false;
  readonly graphics = new Uint8Array(16);
  readonly crtc = new Uint8Array(32);

  constructor(readonly sequencer: Uint8Array = new Uint8Array(SEQUENCER_BYTES)) {}

  get isText(): boolean {
    return !(this.graphics[Graphics.Misc] & 1);
  }

  /** The low two bits of an address choose the plane, as in mode 13h. */
  get isChained(): boolean {
    return (this.sequencer[Sequencer.MemoryMode] & 8) !== 0;
  }

  get characterWidth(): number {
    return this.sequencer[Sequencer.Clocking] & 1 ? 8 : 9;
  }

  get characterHeight(): number {
    return (this.crtc[Crtc.MaxScanLine] & 31) + 1;
  }

  /** 2 where every line is scanned twice. */
  get doubling(): number {
    return (this.crtc[Crtc.MaxScanLine] >> 7) + 1;
  }

  get columns(): number {
    return this.crtc[Crtc.HorizontalEnd] + 1;
  }

  /** Blanking can begin before the picture has ended. */
  get unblankedColumns(): number {
    return Math.min(this.columns, this.crtc[Crtc.HorizontalBlankStart] + 1);
  }

  get lineHz(): number {
    const clockHz = this.dotHz || (this.misc & 4 ? 28_322_000 : 25_175_000);
    const dotHz = clockHz / (this.sequencer[Sequencer.Clocking] & 8 ? 2 : 1);
    return dotHz / ((this.crtc[Crtc.HorizontalTotal] + 5) * this.characterWidth);
  }

  get totalLines(): number {
    return this.vertical(Crtc.VerticalTotal, 0) + 2;
  }

  get visibleLines(): number {
    return Math.min(this.vertical(Crtc.VerticalEnd, 1) + 1, this.totalLines);
  }

  get retraceLine(): number {
    return this.vertical(Crtc.RetraceStart, 2);
  }

  get lineCompare(): number {
    const { crtc } = this;
    return crtc[Crtc.LineCompare] | ((crtc[Crtc.Overflow] & 0x10) << 4) | ((crtc[Crtc.MaxScanLine] & 0x40) << 3);
  }

  get startAddress(): number {
    return (this.crtc[Crtc.StartHigh] << 8) | this.crtc[Crtc.StartLow];
  }

  /** The address of the text cursor, or -1 while it is off. */
  get cursorAddress(): number {
    const { crtc } = this;
    const hidden = crtc[Crtc.CursorStart] & 0x20 || (crtc[Crtc.CursorStart] & 31) > (crtc[Crtc.CursorEnd] & 31);
    return hidden ? -1 : (crtc[Crtc.CursorHigh] << 8) | crtc[Crtc.CursorLow];
  }

  /** How far the CRTC shifts its counter to make an address: by bytes, words or doublewords. */
  get addressShift(): number {
    if (this.crtc[Crtc.Underline] & 0x40) return 2;
    return this.crtc[Crtc.Mode] & 0x40 ? 0 : 1;
  }

  /** Vertical blanking lasts until the low eight bits of the line match its end. */
  isBlanked(line: number): boolean {
    const { crtc } = this;
    const start = crtc[Crtc.BlankStart] | ((crtc[Crtc.Overflow] & 8) << 5) | ((crtc[Crtc.MaxScanLine] & 0x20) << 4);
    return line > start && line - start <= ((crtc[Crtc.BlankEnd] - start) & 0xff);
  }

  copyFrom(other: VgaRegisters): void {
    this.misc = other.misc;
    this.dotHz = other.dotHz;
    this.hasWideDac = other.hasWideDac;
    this.sequencer.set(other.sequencer);
    this.graphics.set(other.graphics);
    this.crtc.set(other.crtc);
  }

  syncState(state: StateFields): void {
    this.misc = state.number('misc', this.misc, BYTE);
    this.dotHz = state.since(2).number('dotHz', this.dotHz, whole(0, 1e9));
    this.hasWideDac = state.since(2).boolean('hasWideDac', this.hasWideDac);
    state.array('sequencer', this.sequencer);
    state.array('graphics', this.graphics);
    state.array('crtc', this.crtc);
  }

  /** A count of lines, whose bits 8 and 9 are five apart in the overflow register. */
  private vertical(register: Crtc, overflowBit: number): number {
    const overflow = this.crtc[Crtc.Overflow] >> overflowBit;
    return this.crtc[register] | ((overflow & 1) << 8) | ((overflow & 0x20) << 4);
  }
}
