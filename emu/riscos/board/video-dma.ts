import * as v from 'valibot';
import type { Clock, Timer } from '../../core/clock.ts';
import { Hook } from '../../core/hook.ts';
import type { PixelSource } from '../../core/machine.ts';
import type { GuestMemory } from '../../core/memory.ts';
import type { Monitor } from '../../core/monitor.ts';
import { FINITE, whole } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Arm2 } from '../../cpu/arm2/cpu.ts';
import { PAGE_SIZE } from '../../cpu/arm2/memory-map.ts';
import { BURST_BYTES, DMA_ADDRESS, DMA_BYTES, MemcRegister, VIDEO_DMA, type Memc } from './memc.ts';
import type { PageTable } from './page-table.ts';
import { blankScan, CURSOR_LINE_BYTES, lineBytesOf, SCAN } from './scan.ts';
import { COLOUR_REGISTERS, VidcRegister, type Vidc } from './vidc.ts';

/** How far the beam may get ahead of the reading of memory. A write to a register makes it catch up at once. */
const LINES_AT_A_TIME = 8;
/** A line is read whole, at this part of its time from its first pixel: about the middle of the picture. */
const READING_POINT = 5 / 16;
const MOST_PIECES = 2048;
/** An ARM2 waits 5 ticks for each burst. An ARM3 runs on from its cache. */
export const STOLEN_CYCLES_PER_BYTE = 5 / BURST_BYTES;
/** Where the picture starts and how it is paced, as VIDC had them at the top of this scan. */
const BEAM = v.strictObject({
  start: FINITE,
  lineCycles: v.pipe(FINITE, v.gtValue(0)),
  lines: whole(0, 1024),
  totalLines: whole(1, 1024),
  left: whole(0, 4096),
  top: whole(0, 1024),
});

interface Parts {
  readonly clock: Clock;
  readonly monitor: Monitor;
  readonly cpu: Arm2;
  readonly ram: GuestMemory;
  readonly pageTable: PageTable;
  readonly memc: Memc;
  readonly vidc: Vidc;
}

/** Feeds VIDC from memory as the beam goes down the screen, and keeps what each line showed. */
export class VideoDma implements Stateful {
  /** Told as the registers are taken for a scan. */
  readonly latched = new Hook<[]>();
  /** Told as each scan ends, which is when flyback begins. */
  readonly flyback = new Hook<[]>();
  completed = blankScan(1, 1, 1);
  private current = blankScan(1, 1, 1);
  private beam = { start: 0, lineCycles: 1, lines: 0, totalLines: 1, left: 0, top: 0 };
  /** The next line to read. */
  private line = 0;
  private inFlyback = true;
  private videoPointer = 0;
  private cursorPointer = 0;
  private readonly timer: Timer;
  /** Views of memory, by address. */
  private readonly pieces = new Map<number, Uint8Array>();

  constructor(private readonly parts: Parts) {
    this.timer = parts.clock.timer('video', (due) => this.advance(due), { since: 2 });
  }

  get isInFlyback(): boolean {
    return this.inFlyback;
  }

  /** Starts at the top of the screen, with one scan already complete so that there is always a frame. */
  switchOn(): void {
    this.scanAtOnce();
    this.completeScan();
    this.beginScan(0, 0);
  }

  /** Reads the lines that the beam has reached. Call it before changing anything that they depend on. */
  catchUp(): void {
    const { clock, cpu, memc } = this.parts;
    const { start, lineCycles, lines } = this.beam;
    const reached = Math.min(lines, Math.floor((clock.now - start) / lineCycles - READING_POINT) + 1);
    if (this.inFlyback || reached <= this.line) return;
    const bytes = (reached - this.line) * lineBytesOf(this.current);
    this.readLines(reached);
    if (cpu.model.hasCache || cpu.asleep || !(memc.control & VIDEO_DMA)) return;
    clock.spend(Math.floor(bytes * STOLEN_CYCLES_PER_BYTE));
  }

  sourceOf(x: number, y: number): PixelSource | undefined {
    const { width, height, bitsPerPixel, sources } = this.completed;
    if (!(x >= 0 && x < width && y >= 0 && y < height) || sources[y] < 0) return undefined;
    const { memc, pageTable } = this.parts;
    const bit = x * bitsPerPixel;
    const end = memc.address(MemcRegister.VideoEnd) + BURST_BYTES;
    let physical = sources[y] + (bit >> 3);
    if (sources[y] < end && physical >= end) physical += memc.address(MemcRegister.VideoStart) - end;
    return {
      address: pageTable.locate(physical),
      length: 1,
      mask: ((1 << bitsPerPixel) - 1) << (bit & 7),
      lead: Math.floor((height - y - READING_POINT) * this.beam.lineCycles),
    };
  }

  syncState(state: StateFields): void {
    this.completed = state.data('completed', this.completed, SCAN);
    this.current = state.data('current', this.current, SCAN);
    this.beam = state.data('beam', this.beam, BEAM);
    this.line = state.number('line', this.line, whole(0, this.beam.lines));
    this.inFlyback = state.boolean('inFlyback', this.inFlyback);
    this.videoPointer = state.number('videoPointer', this.videoPointer, DMA_ADDRESS);
    this.cursorPointer = state.number('cursorPointer', this.cursorPointer, DMA_ADDRESS);
    const { start, lineCycles, lines, totalLines } = this.beam;
    const isOnTime = Math.abs(this.timer.due - start) <= totalLines * lineCycles + this.parts.clock.hz;
    const fits = lines < totalLines && (this.inFlyback || lines <= this.current.height);
    state.check(isOnTime && fits, 'its video beam is off the screen');
  }

  private advance(due: number): void {
    const { start, lineCycles, lines, totalLines } = this.beam;
    if (this.inFlyback) return this.beginScan(start + totalLines * lineCycles, due);
    const { clock, monitor } = this.parts;
    const isAtBottom = clock.now >= start + lines * lineCycles;
    this.catchUp();
    if (!isAtBottom) return this.schedule(due);
    if (monitor.ending) this.scanAtOnce();
    this.completeScan();
    this.timer.set(Math.max(start + totalLines * lineCycles, due + 1));
    this.flyback.notify?.();
    monitor.completeFrame();
  }

  private beginScan(start: number, due: number): void {
    const { height, width, linesPerSecond, totalLines, left, top } = this.parts.vidc.raster;
    const lines = width > 0 ? height : 0;
    this.beam = { start, lineCycles: this.parts.clock.hz / linesPerSecond, lines, totalLines, left, top };
    this.latch();
    this.inFlyback = false;
    this.schedule(due);
  }

  private schedule(due: number): void {
    const { start, lineCycles, lines } = this.beam;
    const next = Math.min(lines, this.line + LINES_AT_A_TIME);
    this.timer.set(Math.max(start + next * lineCycles, due + 1));
  }

  /** The pointers are loaded during flyback. With no display period, the frame keeps its size and shows the border. */
  private latch(): void {
    const { memc, vidc } = this.parts;
    const { raster } = vidc;
    const isShown = raster.width > 0 && raster.height > 0;
    const { width, height, bitsPerPixel } = isShown ? raster : this.completed;
    const { current } = this;
    if (!isShown || current.width !== width || current.height !== height || current.bitsPerPixel !== bitsPerPixel) {
      this.current = blankScan(width, height, bitsPerPixel);
    }
    if (!isShown) {
      this.current.colours.fill(vidc.registers[VidcRegister.Border] & 0xfff);
      this.current.sources.fill(-1);
    }
    this.videoPointer = memc.address(MemcRegister.VideoInit);
    const linesAbove = Math.max(0, raster.top - vidc.cursorTop);
    this.cursorPointer = (memc.address(MemcRegister.CursorInit) + linesAbove * CURSOR_LINE_BYTES) % DMA_BYTES;
    this.line = 0;
    this.latched.notify?.();
  }

  /** The last thing that a program drew is shown, wherever the beam was when it ended. */
  private scanAtOnce(): void {
    const { width, height, left, top } = this.parts.vidc.raster;
    this.beam = { ...this.beam, left, top };
    this.latch();
    if (width > 0) this.readLines(height);
    this.line = 0;
  }

  private completeScan(): void {
    [this.completed, this.current] = [this.current, this.completed];
    this.inFlyback = true;
  }

  private readLines(end: number): void {
    const { memc, vidc } = this.parts;
    const { current, line: first } = this;
    const lineBytes = lineBytesOf(current);
    const isFed = (memc.control & VIDEO_DMA) !== 0;
    this.keepColours(first, end);
    const { cursorPixels } = current;
    for (let at = first * CURSOR_LINE_BYTES; at < end * CURSOR_LINE_BYTES; at++) cursorPixels[at] = 0;
    const cursorEnd = isFed ? Math.min(end, vidc.cursorEnd - this.beam.top) : 0;
    for (let line = Math.max(first, vidc.cursorTop - this.beam.top); line < cursorEnd; line++) this.readCursor(line);
    if (isFed) this.readPixels(first * lineBytes, end * lineBytes);
    else {
      current.pixels.fill(0, first * lineBytes, end * lineBytes);
      current.sources.fill(-1, first, end);
    }
    this.line = end;
  }

  /** The registers are copied for the first line, and what has been copied is then doubled. */
  private keepColours(first: number, end: number): void {
    const { colours } = this.current;
    const { registers } = this.parts.vidc;
    const start = first * COLOUR_REGISTERS;
    const length = (end - first) * COLOUR_REGISTERS;
    if (length === 0) return;
    for (let register = 0; register < COLOUR_REGISTERS; register++)
      colours[start + register] = registers[register] & 0xfff;
    for (let done = COLOUR_REGISTERS; done < length; done *= 2) {
      colours.copyWithin(start + done, start, start + Math.min(done, length - done));
    }
  }

  /** After the burst at the end of the buffer, the pointer goes back to its start. */
  private readPixels(from: number, to: number): void {
    const { memc, pageTable } = this.parts;
    const { pixels, sources } = this.current;
    const lineBytes = lineBytesOf(this.current);
    const bufferEnd = memc.address(MemcRegister.VideoEnd) + BURST_BYTES;
    for (let at = from; at < to;) {
      const pointer = this.videoPointer;
      const toWrap = pointer < bufferEnd ? bufferEnd - pointer : DMA_BYTES;
      const count = Math.min(to - at, toWrap, PAGE_SIZE - (pointer % PAGE_SIZE));
      const address = pageTable.locate(pointer);
      pixels.set(this.pieceAt(address, count), at);
      for (let line = Math.ceil(at / lineBytes); line * lineBytes < at + count; line++) {
        sources[line] = pointer + line * lineBytes - at;
      }
      this.videoPointer = count === toWrap ? memc.address(MemcRegister.VideoStart) : (pointer + count) % DMA_BYTES;
      at += count;
    }
  }

  /** Making a view costs more than copying a line, and each scan reads much the same pieces as the last. */
  private pieceAt(address: number, length: number): Uint8Array {
    const { pieces } = this;
    const known = pieces.get(address);
    if (known?.length === length) return known;
    if (pieces.size >= MOST_PIECES) pieces.clear();
    const piece = this.parts.ram.bytes.subarray(address, address + length);
    pieces.set(address, piece);
    return piece;
  }

  private readCursor(line: number): void {
    const { pageTable, vidc } = this.parts;
    const address = pageTable.locate(this.cursorPointer);
    this.current.cursorPixels.set(this.pieceAt(address, CURSOR_LINE_BYTES), line * CURSOR_LINE_BYTES);
    this.current.cursorLefts[line] = vidc.cursorLeft - this.beam.left;
    this.cursorPointer = (this.cursorPointer + CURSOR_LINE_BYTES) % DMA_BYTES;
  }
}
