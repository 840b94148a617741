import type { Monitor } from '../../core/monitor.ts';
import { BYTE, whole, WORD } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { X86 } from '../../cpu/x86/processor.ts';
import type { PortDevice, Report } from '../devices/ports.ts';
import { Beam } from './beam.ts';
import { missingFeature } from './missing-features.ts';
import {
  ATTRIBUTE_COUNT,
  copyPalette,
  Crtc,
  DAC_BYTES,
  DISPLAY_ENABLED,
  Graphics,
  Port,
  Sequencer,
  VgaRegisters,
  type Palette,
} from './registers.ts';
import { frameShape } from './render.ts';
import { BANDS, BELOW_EVERY_LINE, Scan, type Band } from './scan.ts';
import { superShape } from './super-modes.ts';
import type { SuperVga } from './super-vga.ts';
import { VideoMemory } from './video-memory.ts';

const SCREEN_OFF = 0x20;
const DAC_POSITION = whole(0, DAC_BYTES - 1);
/** A register that is not there. */
const NOWHERE = 0x100;

/** The VGA's ports, and the scans that it completes. */
export class Vga implements PortDevice, Stateful {
  readonly registers: VgaRegisters;
  readonly palette: Palette = {
    dac: new Uint8Array(DAC_BYTES),
    attributes: new Uint8Array(ATTRIBUTE_COUNT),
    pixelMask: 0xff,
  };
  readonly memory: VideoMemory;
  readonly lastScan: Scan;
  private readonly beam: Beam;
  /** The palettes that the scan in progress has already left behind. */
  private bands: Band[] = [];
  /** The CRTC takes it up at each retrace. */
  private startAddress = 0;

  private sequencerIndex = 0;
  private graphicsIndex = 0;
  private crtcIndex = 0;
  private attributeIndex = DISPLAY_ENABLED;
  private attributeTakesData = false;
  private featureControl = 0;
  /** Positions in `palette.dac`. */
  private dacRead = 0;
  private dacWrite = 0;
  private isDacReading = false;
  /** The DAC changes an entry once it has all three parts. */
  private readonly dacEntry = new Uint8Array(3);

  constructor(
    cpu: X86,
    private readonly monitor: Monitor,
    readonly superVga: SuperVga | undefined,
    private readonly report: Report,
  ) {
    this.registers = new VgaRegisters(cpu.planeWindow.sequencer);
    this.lastScan = new Scan(superVga?.scanShape);
    this.memory = new VideoMemory(cpu, this.registers, superVga);
    this.beam = new Beam(cpu.clock, this.registers, () => {
      this.completeScan();
      monitor.completeFrame();
    });
  }

  /** All of video memory, for the state hash. */
  get contents(): Uint8Array[] {
    return this.superVga ? [this.memory.contents, this.superVga.contents] : [this.memory.contents];
  }

  /** Of the picture that the registers now ask for. */
  get size(): { width: number; height: number } {
    const mode = this.superVga?.mode;
    return mode ? superShape(mode, this.registers) : frameShape(this.registers);
  }

  /** The bits of red, green or blue that the DAC keeps. */
  get gunMask(): number {
    return this.registers.hasWideDac ? 0xff : 0x3f;
  }

  /** Starts scanning, once the BIOS has set a mode. */
  switchOn(phase: number): void {
    this.beam.switchOn(phase);
    this.completeScan();
  }

  /** After a mode set, a monitor shows nothing more of the old picture. */
  modeChanged(): void {
    this.bands = [];
    this.startAddress = 0;
    this.memory.settle();
  }

  /** The palette, for a change that takes effect from the next line, or else from the next scan. */
  changePalette(isForNextScan = false): Palette {
    const endLine = isForNextScan ? this.registers.visibleLines : this.beam.linesBegun;
    if (endLine > (this.bands.at(-1)?.endLine ?? 0)) this.bands.push({ endLine, palette: copyPalette(this.palette) });
    return this.palette;
  }

  /** A byte of the window. Unless `peeking`, it loads the latches. */
  read(address: number, peeking: boolean): number {
    const { superVga } = this;
    return superVga?.mode ? superVga.read(address, this.registers) : this.memory.read(address, peeking);
  }

  write(address: number, value: number): void {
    const { superVga } = this;
    if (superVga?.mode) superVga.write(address, value, this.registers);
    else this.memory.write(address, value);
  }

  readPort(port: number): number {
    const { registers, palette } = this;
    switch (this.decode(port)) {
      case Port.Status:
        this.attributeTakesData = false;
        return this.beam.status;
      case Port.Attribute:
        return this.attributeIndex;
      case Port.AttributeRead:
        return palette.attributes[this.attributeIndex & 31];
      case Port.MiscWrite:
        return 0x10;
      case Port.Sequencer:
        return this.sequencerIndex;
      case Port.Sequencer + 1:
        return registers.sequencer[this.sequencerRegister] ?? 0xff;
      case Port.PixelMask:
        return palette.pixelMask;
      case Port.DacRead:
        return this.isDacReading ? 3 : 0;
      case Port.DacWrite:
        return Math.floor(this.dacWrite / 3);
      case Port.DacData: {
        const value = palette.dac[this.dacRead];
        this.dacRead = (this.dacRead + 1) % DAC_BYTES;
        return value;
      }
      case Port.FeatureRead:
        return this.featureControl;
      case Port.MiscRead:
        return registers.misc;
      case Port.Graphics:
        return this.graphicsIndex;
      case Port.Graphics + 1:
        return registers.graphics[this.graphicsRegister] ?? 0xff;
      case Port.Crtc:
        return this.crtcIndex;
      case Port.Crtc + 1:
        return this.readCrtc();
      default:
        return 0xff;
    }
  }

  steadyCycles(port: number): number {
    return this.decode(port) === Port.Status ? this.beam.cyclesOfSameStatus : 0;
  }

  writePort(port: number, value: number): void {
    const { registers } = this;
    // Mode X programs choose their planes for every column of pixels.
    const isMapMask = port === Port.Sequencer + 1 && this.sequencerIndex === Sequencer.MapMask;
    if (isMapMask && this.memory.tryMapMask(value)) return;
    switch (this.decode(port)) {
      case Port.DacData:
        return this.writeDac(value);
      case Port.DacWrite:
        this.dacWrite = 3 * value;
        this.isDacReading = false;
        return;
      case Port.DacRead:
        // Reading and writing share one address, which has moved on once the entry is fetched.
        this.dacRead = 3 * value;
        this.isDacReading = true;
        this.dacWrite = (this.dacRead + 3) % DAC_BYTES;
        return;
      case Port.PixelMask:
        this.changePalette().pixelMask = value;
        return;
      case Port.Attribute:
        if (this.attributeTakesData) this.changePalette().attributes[this.attributeIndex & 31] = value;
        else this.attributeIndex = value & 0x3f;
        this.attributeTakesData = !this.attributeTakesData;
        return;
      case Port.MiscWrite:
        registers.misc = value;
        return;
      case Port.Enable:
        if (!(value & 1)) this.report('switching the VGA off');
        return;
      case Port.Status:
        this.featureControl = value;
        return;
      case Port.Sequencer:
        return this.setSequencerIndex(value);
      case Port.Sequencer + 1:
        this.setRegister('sequencer', this.sequencerRegister, value);
        if (this.superVga?.mode) this.superVga.registersChanged(registers);
        return this.memory.registersChanged();
      case Port.Graphics:
        this.graphicsIndex = value;
        return;
      case Port.Graphics + 1:
        this.setRegister('graphics', this.graphicsRegister, value);
        return this.memory.registersChanged();
      case Port.Crtc:
        this.crtcIndex = value;
        return;
      case Port.Crtc + 1:
        return this.writeCrtc(value);
    }
  }

  syncState(state: StateFields): void {
    const { palette } = this;
    state.child('registers', this.registers);
    if (this.superVga) state.since(2).child('superVga', this.superVga);
    state.child('memory', this.memory);
    state.child('beam', this.beam);
    state.child('lastScan', this.lastScan);
    state.array('dac', palette.dac);
    state.array('attributes', palette.attributes);
    palette.pixelMask = state.number('pixelMask', palette.pixelMask, BYTE);
    this.bands = state.data('bands', this.bands, BANDS);
    this.startAddress = state.number('startAddress', this.startAddress, WORD);
    this.setSequencerIndex(state.number('sequencerIndex', this.sequencerIndex, BYTE));
    this.graphicsIndex = state.number('graphicsIndex', this.graphicsIndex, BYTE);
    this.crtcIndex = state.number('crtcIndex', this.crtcIndex, BYTE);
    this.attributeIndex = state.number('attributeIndex', this.attributeIndex, whole(0, 0x3f));
    this.attributeTakesData = state.boolean('attributeTakesData', this.attributeTakesData);
    this.dacRead = state.number('dacRead', this.dacRead, DAC_POSITION);
    this.dacWrite = state.number('dacWrite', this.dacWrite, DAC_POSITION);
    state.array('dacEntry', this.dacEntry);
    this.isDacReading = state.since(2).boolean('isDacReading', this.isDacReading);
    this.featureControl = state.since(2).number('featureControl', this.featureControl, BYTE);
  }

  /**
   * A plain VGA decodes only the low bits of an index. The Super VGA decodes them all, and has nothing at those where
   * programs look for other makers' chips.
   */
  private get sequencerRegister(): number {
    if (!this.superVga) return this.sequencerIndex & 7;
    return this.sequencerIndex <= Sequencer.MemoryMode ? this.sequencerIndex : NOWHERE;
  }

  private get graphicsRegister(): number {
    if (!this.superVga) return this.graphicsIndex & 15;
    return this.graphicsIndex <= Graphics.BitMask ? this.graphicsIndex : NOWHERE;
  }

  private setSequencerIndex(index: number): void {
    this.sequencerIndex = index;
    this.memory.offerMapMask(index === Sequencer.MapMask ? Port.Sequencer + 1 : undefined);
  }

  private setRegister(group: 'sequencer' | 'graphics' | 'crtc', index: number, value: number): void {
    const { sequencer, graphics, crtc } = this.registers;
    const registers = group === 'sequencer' ? sequencer : group === 'graphics' ? graphics : crtc;
    if (index >= registers.length || registers[index] === value) return;
    const missing = missingFeature(group, index, value, this.superVga?.mode !== undefined);
    if (missing) this.report(missing);
    registers[index] = value;
  }

  /** The CRTC and the status register answer at 3Dxh for colour, and at 3Bxh for monochrome. */
  private decode(port: number): number {
    const isColour = this.registers.misc & 1;
    return isColour || (port & 0xf0) === 0xc0 ? port : port ^ 0x60;
  }

  private writeDac(value: number): void {
    const part = this.dacWrite % 3;
    this.dacEntry[part] = value & this.gunMask;
    if (part === 2) this.changePalette().dac.set(this.dacEntry, this.dacWrite - 2);
    this.dacWrite = (this.dacWrite + 1) % DAC_BYTES;
  }

  private readCrtc(): number {
    const { registers, crtcIndex } = this;
    if (crtcIndex === Crtc.Latch) return this.memory.latches >> (8 * (registers.graphics[Graphics.ReadMap] & 3));
    if (crtcIndex === Crtc.AttributeToggle) return this.attributeTakesData ? 0x80 : 0;
    return this.superVga?.crtcField(crtcIndex)?.value ?? registers.crtc[crtcIndex] ?? 0xff;
  }

  /** The timing registers can be locked, all but the line compare bit among them. */
  private writeCrtc(value: number): void {
    const { crtc } = this.registers;
    const index = this.crtcIndex;
    this.superVga?.crtcField(index)?.set(value);
    if (index > Crtc.LineCompare && this.superVga) return;
    if (index > Crtc.Overflow || !(crtc[Crtc.RetraceEnd] & 0x80)) this.setRegister('crtc', index, value);
    else if (index === Crtc.Overflow) crtc[index] = (crtc[index] & ~0x10) | (value & 0x10);
  }

  private completeScan(): void {
    const { lastScan, registers } = this;
    this.memory.settle();
    this.memory.copyTo(lastScan.copy);
    lastScan.registers.copyFrom(registers);
    lastScan.blanked =
      (registers.sequencer[Sequencer.Clocking] & SCREEN_OFF) !== 0 || !(this.attributeIndex & DISPLAY_ENABLED);
    // The frame after an exit shows what the program left, from top to bottom.
    const ended = this.monitor.ending !== null;
    lastScan.startAddress = ended ? registers.startAddress : this.startAddress;
    lastScan.superScan = this.superVga?.completeScan(registers, ended) ?? null;
    lastScan.bands = [...(ended ? [] : this.bands), { endLine: BELOW_EVERY_LINE, palette: copyPalette(this.palette) }];
    this.bands = [];
    this.startAddress = registers.startAddress;
  }
}
