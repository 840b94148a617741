import type { Clock, Timer } from '../../core/clock.ts';
import type { GuestMemory } from '../../core/memory.ts';
import { FINITE, whole } from '../../core/shapes.ts';
import type { Dac, Sound } from '../../core/sound.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { Irq, type Ioc } from './ioc.ts';
import { BURST_BYTES, DMA_ADDRESS, DMA_BYTES, MemcRegister, SOUND_DMA, type Memc } from './memc.ts';
import type { PageTable } from './page-table.ts';
import type { Vidc } from './vidc.ts';

/** The most that is read at once, and a size that RISC OS's buffers never cross a multiple of. */
const PIECE_BYTES = 0x1000;
const LOUDEST = 3952;

/** A sample has its sign in bit 0, its step in bits 1 to 4, and its chord above: each chord's steps are twice the last's. */
export function linearSample(byte: number): number {
  const magnitude = ((16 + ((byte >> 1) & 15)) << (byte >> 5)) - 16;
  return byte & 1 ? -magnitude : magnitude;
}

const LEVELS = Float64Array.from({ length: 256 }, (_, byte) => linearSample(byte) / LOUDEST);

interface Parts {
  readonly clock: Clock;
  readonly sound: Sound;
  readonly ram: GuestMemory;
  readonly pageTable: PageTable;
  readonly memc: Memc;
  readonly vidc: Vidc;
  readonly ioc: Ioc;
}

/** Plays one buffer while the program is told to set up the next. A buffer is read as it starts to play. */
export class SoundDma implements Stateful {
  /** The first byte that has not been read, and how many of the buffer are left from there. */
  private pointer = 0;
  private bytesLeft = 0;
  /** The cycle at which what has been read ends. */
  private readUntil = 0;
  /** As `readUntil`, for a piece that was cut short. The converter already has it, and takes nothing earlier. */
  private heardUntil = 0;
  private readonly timer: Timer;
  private readonly dac: Dac;

  constructor(private readonly parts: Parts) {
    this.timer = parts.clock.timer('sound', () => this.play(this.readUntil), { since: 2 });
    this.dac = parts.sound.addDac(2);
  }

  /** The program has written MEMC's Sptr, which starts the next buffer at once. */
  swapNow(): void {
    this.swap();
    this.restart();
  }

  /** Sound DMA has been turned on or off. */
  restart(): void {
    const { clock, memc } = this.parts;
    this.heardUntil = Math.max(this.heardUntil, this.readUntil);
    if (memc.control & SOUND_DMA) return this.play(clock.now);
    this.timer.cancel();
    this.dac.set(Math.max(clock.now, this.heardUntil), 0, 0);
  }

  syncState(state: StateFields): void {
    this.pointer = state.number('pointer', this.pointer, DMA_ADDRESS);
    this.bytesLeft = state.number('bytesLeft', this.bytesLeft, whole(0, DMA_BYTES));
    this.readUntil = state.number('readUntil', this.readUntil, FINITE);
    this.heardUntil = state.number('heardUntil', this.heardUntil, FINITE);
    const isPlaying = (this.parts.memc.control & SOUND_DMA) !== 0;
    state.check(!isPlaying || Math.abs(this.timer.due - this.readUntil) <= 1, 'its sound is out of step');
  }

  private swap(): void {
    const { ioc, memc } = this.parts;
    this.pointer = memc.address(MemcRegister.SoundStart);
    this.bytesLeft = ((memc.address(MemcRegister.SoundEndNext) - this.pointer) & (DMA_BYTES - 1)) + BURST_BYTES;
    ioc.set(Irq.SoundBuffer, true);
  }

  private play(start: number): void {
    const { clock, sound, vidc } = this.parts;
    if (this.bytesLeft === 0) this.swap();
    const count = Math.min(this.bytesLeft, PIECE_BYTES - (this.pointer % PIECE_BYTES));
    const cyclesPerByte = vidc.secondsPerSample * clock.hz;
    if (sound.isHeard) this.convert(start, cyclesPerByte, count);
    this.pointer = (this.pointer + count) % DMA_BYTES;
    this.bytesLeft -= count;
    this.readUntil = start + Math.max(1, count * cyclesPerByte);
    this.timer.set(this.readUntil);
  }

  /** Channels take turns at the converter faster than the ear can follow, so short bytes are averaged in groups. */
  private convert(start: number, cyclesPerByte: number, count: number): void {
    const { pageTable, ram, vidc } = this.parts;
    const microseconds = 1e6 * vidc.secondsPerSample;
    const group = microseconds < 17 ? 4 : microseconds < 33 ? 2 : 1;
    const rightShares = Array.from({ length: 8 }, (_, channel) => (vidc.stereoImage(channel) - 1) / 6);
    const address = pageTable.locate(this.pointer);
    for (let first = 0; first < count; first += group) {
      let left = 0;
      let right = 0;
      for (let at = first; at < first + group; at++) {
        const level = LEVELS[ram.bytes[address + at]] / group;
        left += level * (1 - rightShares[at & 7]);
        right += level * rightShares[at & 7];
      }
      const cycle = start + first * cyclesPerByte;
      if (cycle >= this.heardUntil) this.dac.set(cycle, left, right);
    }
  }
}
