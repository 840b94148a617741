import type { Chassis } from '../../core/machine.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { Access } from '../../cpu/arm2/memory-map.ts';
import { USR } from '../../cpu/arm2/registers.ts';
import { IO_SPACE, MEMC_SPACE, PHYSICAL_RAM, ROM_SPACE, VIDC_SPACE, type Board, type Chips } from './board.ts';
import { Ioc, IOC_BASE, Irq } from './ioc.ts';
import { KeyboardLink } from './keyboard-link.ts';
import { DMA_BYTES, Memc, MemcRegister, SOUND_DMA } from './memc.ts';
import { PageTable } from './page-table.ts';
import { SoundDma } from './sound-dma.ts';
import { VideoDma } from './video-dma.ts';
import { Vidc } from './vidc.ts';

/** The A5000's latch, which chooses VIDC's crystal. */
export const CRYSTAL_LATCH = 0x3350048;
/** The bits of an I/O address that choose IOC and its bank 0. The others choose a speed, and a register. */
const IOC_SELECT = 0x3e70000;

/** MEMC, VIDC and IOC, and the decoding of their addresses. */
export class Chipset implements Chips, Stateful {
  /** Not the address translator, since a page that is placed anew moves its bytes. */
  readonly devices = { start: IO_SPACE, end: ROM_SPACE };
  readonly memc = new Memc();
  readonly vidc = new Vidc();
  readonly pageTable: PageTable;
  readonly ioc: Ioc;
  readonly video: VideoDma;
  readonly soundDma: SoundDma;
  readonly keyboard: KeyboardLink;

  constructor(
    private readonly chassis: Chassis,
    private readonly board: Board,
  ) {
    const { clock, monitor, sound } = chassis;
    const { cpu, ram, map } = board;
    const { memc, vidc } = this;
    const pageTable = (this.pageTable = new PageTable(map));
    const ioc = (this.ioc = new Ioc(clock, cpu));
    this.video = new VideoDma({ clock, monitor, cpu, ram, pageTable, memc, vidc });
    this.soundDma = new SoundDma({ clock, sound, ram, pageTable, memc, vidc, ioc });
    this.keyboard = new KeyboardLink(clock, ioc);
    this.video.flyback.add(() => ioc.set(Irq.Flyback, true));
    ioc.isInFlyback = () => this.video.isInFlyback;
    board.fitChips(this);
  }

  /** A ROM is no part of the saved state. */
  fitRom(address: number, bytes: Uint8Array): void {
    this.board.ram.writeBytes(address, bytes);
    this.board.map.map(address, bytes.length, Access.ReadOnly);
  }

  read(address: number): number | undefined {
    if (address >= VIDC_SPACE) return this.missing('Reading the ROM');
    if (!this.mayReach(address)) return undefined;
    if (address < IO_SPACE) return this.board.cpu.words[this.pageTable.locate(address - PHYSICAL_RAM) >> 2];
    return (address & IOC_SELECT) === IOC_BASE ? this.ioc.read(address & 0x7c) : this.missing('Peripherals beyond IOC');
  }

  /** A byte appears on all four lanes of the data bus. I/O devices listen to the third. */
  write(address: number, value: number, size: 1 | 4): boolean {
    if (!this.mayReach(address)) return false;
    const word = size === 1 ? Math.imul(value, 0x01010101) : value;
    if (address < IO_SPACE) this.writePhysical((address & -size) - PHYSICAL_RAM, value, size);
    else if (address < VIDC_SPACE) this.writeIo(address, (word >> 16) & 0xff);
    else if (address < MEMC_SPACE) this.writeVidc(word);
    else if (address < ROM_SPACE) this.writeMemc((address >> 17) & 7, address);
    else {
      this.video.catchUp();
      this.pageTable.write(address);
    }
    return true;
  }

  writeIo(address: number, byte: number): void {
    if ((address & IOC_SELECT) === IOC_BASE) this.ioc.write(address & 0x7c, byte);
    else if ((address & ~3) === CRYSTAL_LATCH) this.vidc.crystal = byte & 3;
    else this.missing('Peripherals beyond IOC');
  }

  writeVidc(word: number): void {
    this.video.catchUp();
    this.vidc.write(word);
  }

  /** `bits` are those of the address that is written to. */
  writeMemc(register: MemcRegister, bits: number): void {
    const { memc, soundDma } = this;
    const wasPlaying = memc.control & SOUND_DMA;
    this.video.catchUp();
    memc.set(register, bits);
    if (register === MemcRegister.SoundStart) this.ioc.set(Irq.SoundBuffer, false);
    else if (register === MemcRegister.SoundPointer) soundDma.swapNow();
    else if (wasPlaying !== (memc.control & SOUND_DMA)) soundDma.restart();
  }

  setDmaAddress(register: MemcRegister, physical: number): void {
    this.writeMemc(register, physical >> 2);
  }

  syncState(state: StateFields): void {
    state.child('memory', this.pageTable);
    state.child('memc', this.memc);
    state.child('vidc', this.vidc);
    state.child('ioc', this.ioc);
    state.child('video', this.video);
    state.child('sound', this.soundDma);
    state.child('keyboard', this.keyboard);
  }

  /** User mode has only logical memory, and the video buffer where that runs on into physical memory. */
  private mayReach(address: number): boolean {
    if (address < PHYSICAL_RAM) return false;
    if (this.board.cpu.mode !== USR) return true;
    const physical = address - PHYSICAL_RAM;
    return physical < DMA_BYTES && physical >> 4 <= this.memc.address(MemcRegister.VideoEnd) >> 4;
  }

  private writePhysical(physical: number, value: number, size: 1 | 4): void {
    const address = this.pageTable.locate(physical);
    if (size === 1) this.board.ram.write8(address, value);
    else this.board.ram.write32(address, value);
  }

  private missing(name: string): number {
    this.chassis.monitor.unsupported(name, this.board.cpu.pcAhead(0));
    return 0;
  }
}
