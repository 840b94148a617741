import type { Monitor } from '../../core/monitor.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { X86 } from '../../cpu/x86/processor.ts';
import type { PortDevice } from '../devices/ports.ts';
import { Beam } from './beam.ts';
import { copyPalette, Crtc, DISPLAY_ENABLED, Port, Sequencer, VgaRegisters, type Palette } from './registers.ts';
import { Scan, type Band } from './scan.ts';
import { VideoMemory } from './video-memory.ts';

const DAC_BYTES = 3 * 256;
const SCREEN_OFF = 0x20;
const BELOW_EVERY_LINE = 0x1000;

/** The VGA's ports, and the scans that it completes. */
export class Vga implements PortDevice, Stateful {
  readonly registers = new VgaRegisters();
  readonly palette: Palette = { dac: new Uint8Array(DAC_BYTES), attributes: new Uint8Array(32), pixelMask: 0xff };
  readonly memory: VideoMemory;
  readonly lastScan = new Scan();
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
  /** Positions in `palette.dac`. */
  private dacRead = 0;
  private dacWrite = 0;
  /** The DAC changes an entry once it has all three parts. */
  private readonly dacEntry = new Uint8Array(3);

  constructor(
    cpu: X86,
    private readonly monitor: Monitor,
  ) {
    this.memory = new VideoMemory(cpu, this.registers);
    this.beam = new Beam(cpu.clock, this.registers, () => {
      this.completeScan();
      monitor.completeFrame();
    });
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

  /** The palette, for a change that takes effect from the next line. */
  changePalette(): Palette {
    const endLine = this.beam.linesBegun;
    if (endLine > (this.bands.at(-1)?.endLine ?? 0)) this.bands.push({ endLine, palette: copyPalette(this.palette) });
    return this.palette;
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
        return registers.sequencer[this.sequencerIndex & 7];
      case Port.PixelMask:
        return palette.pixelMask;
      case Port.DacRead:
        return 0;
      case Port.DacWrite:
        return Math.floor(this.dacWrite / 3);
      case Port.DacData: {
        const value = palette.dac[this.dacRead];
        this.dacRead = (this.dacRead + 1) % DAC_BYTES;
        return value;
      }
      case Port.MiscRead:
        return registers.misc;
      case Port.Graphics:
        return this.graphicsIndex;
      case Port.Graphics + 1:
        return registers.graphics[this.graphicsIndex & 15];
      case Port.Crtc:
        return this.crtcIndex;
      case Port.Crtc + 1:
        return registers.crtc[this.crtcIndex] ?? 0xff;
      default:
        return 0xff;
    }
  }

  writePort(port: number, value: number): void {
    const { registers } = this;
    switch (this.decode(port)) {
      case Port.DacData:
        return this.writeDac(value);
      case Port.DacWrite:
        this.dacWrite = 3 * value;
        return;
      case Port.DacRead:
        // Reading and writing share one address, which has moved on once the entry is fetched.
        this.dacRead = 3 * value;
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
      case Port.Sequencer:
        this.sequencerIndex = value;
        return;
      case Port.Sequencer + 1:
        registers.sequencer[this.sequencerIndex & 7] = value;
        return this.memory.registersChanged();
      case Port.Graphics:
        this.graphicsIndex = value;
        return;
      case Port.Graphics + 1:
        registers.graphics[this.graphicsIndex & 15] = value;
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
    state.child('memory', this.memory);
    state.child('beam', this.beam);
    state.child('lastScan', this.lastScan);
    state.array('dac', palette.dac);
    state.array('attributes', palette.attributes);
    palette.pixelMask = state.number('pixelMask', palette.pixelMask);
    this.bands = state.data('bands', this.bands);
    this.startAddress = state.number('startAddress', this.startAddress);
    this.sequencerIndex = state.number('sequencerIndex', this.sequencerIndex);
    this.graphicsIndex = state.number('graphicsIndex', this.graphicsIndex);
    this.crtcIndex = state.number('crtcIndex', this.crtcIndex);
    this.attributeIndex = state.number('attributeIndex', this.attributeIndex);
    this.attributeTakesData = state.boolean('attributeTakesData', this.attributeTakesData);
    this.dacRead = state.number('dacRead', this.dacRead);
    this.dacWrite = state.number('dacWrite', this.dacWrite);
    state.array('dacEntry', this.dacEntry);
  }

  /** The CRTC and the status register answer at 3Dxh for colour, and at 3Bxh for monochrome. */
  private decode(port: number): number {
    const isColour = this.registers.misc & 1;
    return isColour || (port & 0xf0) === 0xc0 ? port : port ^ 0x60;
  }

  private writeDac(value: number): void {
    const part = this.dacWrite % 3;
    this.dacEntry[part] = value & 63;
    if (part === 2) this.changePalette().dac.set(this.dacEntry, this.dacWrite - 2);
    this.dacWrite = (this.dacWrite + 1) % DAC_BYTES;
  }

  /** The timing registers can be locked, all but the line compare bit among them. */
  private writeCrtc(value: number): void {
    const { crtc } = this.registers;
    const index = this.crtcIndex;
    if (index > Crtc.Overflow || !(crtc[Crtc.RetraceEnd] & 0x80)) crtc[index] = value;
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
    lastScan.bands = [...(ended ? [] : this.bands), { endLine: BELOW_EVERY_LINE, palette: copyPalette(this.palette) }];
    this.bands = [];
    this.startAddress = registers.startAddress;
  }
}
