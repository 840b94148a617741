import { Hook } from '../../../core/hook.ts';
import { isBlank } from '../../../core/pages.ts';
import type { Stateful, StateFields } from '../../../core/state.ts';
import { PAGE_SIZE } from '../../../cpu/arm2/memory-map.ts';
import { PAGE_COUNT, RAM_BYTES, UNMAPPED, type PageTable } from '../../board/page-table.ts';
import { Handler, type Environment } from '../core/environment.ts';
import {
  APPLICATION_END,
  APPLICATION_START,
  FIRST_SCREEN_SIZE,
  LARGEST_SCREEN,
  RMA_START,
  SCREEN_END,
  SYSTEM_HEAP,
  SYSTEM_SPACE,
} from '../core/layout.ts';
import type { Memory } from '../core/memory.ts';
import type { ScreenMemory } from '../vdu/canvas.ts';

/** As OS_ChangeDynamicArea numbers them. The application's slot has no number in RISC OS 3.1. */
export const enum Area {
  SystemHeap,
  Rma,
  Screen,
  Sprites,
  FontCache,
  RamDisc,
  Application,
}

const MIB = 0x100000;
/** The screen has no fixed start, and the system heap shares its one page with the SVC stack. */
const AREAS = [
  { start: SYSTEM_HEAP, first: PAGE_SIZE, largest: PAGE_SIZE },
  { start: RMA_START, first: 2 * PAGE_SIZE, largest: 4 * MIB },
  { start: SCREEN_END - FIRST_SCREEN_SIZE, first: FIRST_SCREEN_SIZE, largest: LARGEST_SCREEN },
  { start: 0x1400000, first: 0, largest: 4 * MIB },
  { start: 0x1e00000, first: 0, largest: MIB },
  { start: 0x1000000, first: 0, largest: 4 * MIB },
  { start: APPLICATION_START, first: APPLICATION_END - APPLICATION_START, largest: RAM_BYTES },
];

/** The screen has physical memory from its start. The page after the largest screen is the last that DMA can reach. */
const SYSTEM_SPACE_PAGE = LARGEST_SCREEN / PAGE_SIZE;
const USER_READS_ONLY = 1;

export const inWholePages = (bytes: number): number => Math.ceil(bytes / PAGE_SIZE) * PAGE_SIZE;

/** The physical address of something in the kernel's own page for DMA. */
export function physicalOf(address: number): number {
  return SYSTEM_SPACE_PAGE * PAGE_SIZE + address - SYSTEM_SPACE;
}

/** Gives each area its first pages. The rest are the free pool. */
export function layOutMemory(pageTable: PageTable): void {
  let next = SYSTEM_SPACE_PAGE;
  pageTable.preset({ page: next++, address: SYSTEM_SPACE, protection: USER_READS_ONLY });
  pageTable.preset({ page: next++, address: 0, protection: 0 });
  AREAS.forEach(({ start, first }, area) => {
    for (let index = 0; index < first / PAGE_SIZE; index++) {
      pageTable.preset({
        page: area === Area.Screen ? index : next++,
        address: start + index * PAGE_SIZE,
        protection: 0,
      });
    }
  });
}

interface Parts {
  readonly memory: Memory;
  readonly environment: Environment;
  readonly pageTable: PageTable;
}

/** Shares out the pages among the dynamic areas, the application and a free pool, as the desktop does for a task. */
export class Areas implements Stateful {
  readonly screenResized = new Hook<[]>();
  readonly screen: ScreenMemory;
  /** While none is, the other areas may take from its slot. */
  isApplicationRunning = false;
  private readonly sizes = Int32Array.from(AREAS, ({ first }) => first);

  constructor(private readonly parts: Parts) {
    const { sizes } = this;
    this.screen = {
      get start() {
        return SCREEN_END - sizes[Area.Screen];
      },
      get size() {
        return sizes[Area.Screen];
      },
      reserve: (size) => size <= sizes[Area.Screen] || this.resize(Area.Screen, inWholePages(size)),
    };
  }

  get freeBytes(): number {
    return this.freePages().length * PAGE_SIZE;
  }

  startOf(area: Area): number {
    return area === Area.Screen ? this.screen.start : AREAS[area].start;
  }

  sizeOf(area: Area): number {
    return this.sizes[area];
  }

  largestOf(area: Area): number {
    return AREAS[area].largest;
  }

  /** `size` is in whole pages. Returns false, with nothing changed, if there is not the memory. */
  resize(area: Area, size: number): boolean {
    const shortfall = size - this.sizes[area] - this.freeBytes;
    if (size > AREAS[area].largest || (shortfall > 0 && !this.takeFromApplication(area, shortfall))) return false;
    if (area === Area.Screen) this.resizeScreen(size);
    else this.moveEnd(area, size);
    if (area === Area.Application) this.setApplicationLimit();
    return true;
  }

  syncState(state: StateFields): void {
    state.array('sizes', this.sizes);
    this.isApplicationRunning = state.boolean('isApplicationRunning', this.isApplicationRunning);
    const fit = this.sizes.every((size, area) => size >= 0 && size <= AREAS[area].largest && size % PAGE_SIZE === 0);
    state.check(fit && this.sizes[Area.Screen] > 0, 'its dynamic areas have sizes that they cannot have');
  }

  /** The last come first, which leaves those that the screen could use until the end. */
  private freePages(): number[] {
    const pages = Array.from({ length: PAGE_COUNT }, (_, index) => PAGE_COUNT - 1 - index);
    return pages.filter((page) => this.parts.pageTable.placementOf(page).address === UNMAPPED);
  }

  private takeFromApplication(taker: Area, bytes: number): boolean {
    const { environment } = this.parts;
    const size = this.sizes[Area.Application];
    const isShared = environment.handler(Handler.MemoryLimit)[0] < APPLICATION_START + size;
    if (taker === Area.Application || this.isApplicationRunning || isShared || bytes > size) return false;
    const before = this.freeBytes;
    this.resize(Area.Application, size - bytes);
    return this.freeBytes - before >= bytes;
  }

  private moveEnd(area: Area, size: number): void {
    const { pageTable } = this.parts;
    const { start } = AREAS[area];
    const free = this.freePages();
    for (let offset = this.sizes[area]; offset < size; offset += PAGE_SIZE)
      pageTable.place(free.shift()!, start + offset);
    for (let offset = size; offset < this.sizes[area]; offset += PAGE_SIZE)
      this.release(pageTable.pageAt(start + offset));
    this.sizes[area] = size;
  }

  /** A page goes back blank. There is none if the guest has moved it away itself. */
  private release(page: number | undefined): void {
    if (page === undefined) return;
    const { memory, pageTable } = this.parts;
    const address = pageTable.locate(page * PAGE_SIZE);
    if (!isBlank(memory.ram.bytes.subarray(address, address + PAGE_SIZE))) memory.ram.fill(address, PAGE_SIZE, 0);
    pageTable.place(page, UNMAPPED);
  }

  /** The picture stays in its physical pages, which all move in logical memory so that the area ends where it did. */
  private resizeScreen(size: number): void {
    const { pageTable } = this.parts;
    const [before, after] = [this.sizes[Area.Screen] / PAGE_SIZE, size / PAGE_SIZE];
    for (let page = after; page < before; page++) this.release(page);
    for (let page = before; page < after; page++) this.vacate(page, after);
    const pages = Array.from({ length: after }, (_, page) => page);
    for (const page of after < before ? pages.reverse() : pages)
      pageTable.place(page, SCREEN_END - size + page * PAGE_SIZE);
    this.sizes[Area.Screen] = size;
    this.screenResized.notify?.();
  }

  /** Moves what a page holds into a free one, from `firstSpare` up, which takes its place. */
  private vacate(page: number, firstSpare: number): void {
    const { memory, pageTable } = this.parts;
    const { address, protection } = pageTable.placementOf(page);
    const spare = this.freePages().find((free) => free >= firstSpare);
    if (address === UNMAPPED || spare === undefined) return;
    const content = memory.bytes(address, PAGE_SIZE).slice();
    this.release(page);
    pageTable.place(spare, address, protection);
    memory.setBytes(address, content);
  }

  /** A program that has lowered its own limit, to keep a parent above it, keeps that limit. */
  private setApplicationLimit(): void {
    const { environment } = this.parts;
    const end = APPLICATION_START + this.sizes[Area.Application];
    const [oldEnd] = environment.change(Handler.ApplicationSpace, end, 0, 0);
    const [limit] = environment.handler(Handler.MemoryLimit);
    if (limit >= oldEnd || limit > end) environment.change(Handler.MemoryLimit, end, 0, 0);
  }
}
