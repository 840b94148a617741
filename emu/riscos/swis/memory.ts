import { PAGE_SIZE } from '../../cpu/arm2/memory-map.ts';
import { C } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { OsError } from '../errors.ts';
import { LARGEST_SCREEN, RMA_SIZE, RMA_START, SYSTEM_HEAP } from '../memory.ts';
import { byReason, type Services } from './service.ts';

const SCREEN_AREA = 2;
/** Added to an area's number, it asks for the largest size too. */
const WITH_LARGEST = 0x80;
const HEAP_CYCLES = 1000;
const PAGE_COUNT = 128;

const notAllMoved = (): OsError => new OsError(0x1c1, 'Memory cannot be moved');
const badArea = (): OsError => new OsError(0x105, 'Unknown dynamic area');

function claim({ clock, moduleArea }: Archimedes, size: number): number {
  clock.spend(HEAP_CYCLES);
  const address = moduleArea.claim(size);
  if (address === undefined) throw new OsError(0x101, 'No room in RMA');
  return address;
}

function sizeOfBlock({ clock, moduleArea }: Archimedes, address: number): number {
  clock.spend(HEAP_CYCLES);
  const size = moduleArea.sizeOf(address);
  if (size === undefined) throw new OsError(0x185, 'Not a heap block');
  return size;
}

const MODULE_REASONS: Services = {
  5({ clock, moduleArea }, r) {
    const gaps = moduleArea.gaps();
    clock.spend(HEAP_CYCLES);
    r.set([Math.max(4, ...gaps) - 4, gaps.reduce((total, gap) => total + gap)], 2);
  },
  6: (os, r) => void (r[2] = claim(os, r[3])),
  7(os, r) {
    sizeOfBlock(os, r[2]);
    os.moduleArea.free(r[2]);
  },
  13(os, r) {
    const size = sizeOfBlock(os, r[2]);
    const address = claim(os, Math.max(0, size + r[3]));
    os.memory.setBytes(address, os.memory.bytes(r[2], Math.max(0, Math.min(size, size + r[3]))));
    os.moduleArea.free(r[2]);
    r[2] = address;
  },
  18(os, r) {
    throw new OsError(0x102, `Module ${os.memory.line(r[1])} not found`);
  },
};

export const MEMORY_SWIS: Services = {
  OS_Module: byReason('OS_Module', MODULE_REASONS, () => new OsError(0x105, 'Unknown OS_Module call')),
  OS_ReadMemMapInfo: (_os, r) => r.set([PAGE_SIZE, PAGE_COUNT]),
  OS_ValidateAddress: ({ cpu, memory }, r) => cpu.setFlag(C, !memory.map.holds(r[0], r[1] - r[0])),

  /** The system heap, the RMA and the screen; then the sprite area, font cache and RAM disc, which are empty. */
  OS_ReadDynamicArea({ memory }, r) {
    const area = [
      [SYSTEM_HEAP, PAGE_SIZE, PAGE_SIZE],
      [RMA_START, RMA_SIZE, RMA_SIZE],
      [memory.screenStart, memory.screenSize, LARGEST_SCREEN],
      [0x1400000, 0, 0],
      [0x1e00000, 0, 0],
      [0x1000000, 0, 0],
    ][r[0] & ~WITH_LARGEST];
    if (!area) throw badArea();
    r.set(r[0] & WITH_LARGEST ? area : area.slice(0, 2));
  },

  /** Only the screen changes size. It shrinks as far as it can, but grows by all that is asked or not at all. */
  OS_ChangeDynamicArea(os, r) {
    const { memory, vdu } = os;
    const wanted = memory.screenSize + Math.ceil(r[1] / PAGE_SIZE) * PAGE_SIZE;
    const size = Math.max(wanted, Math.ceil(vdu.mode.size / PAGE_SIZE) * PAGE_SIZE);
    const change = r[1];
    r[1] = 0;
    if (r[0] >>> 0 > 5) throw badArea();
    if (change === 0) return;
    if (r[0] !== SCREEN_AREA) os.unsupported(`OS_ChangeDynamicArea ${r[0]}`);
    if (r[0] !== SCREEN_AREA || size > LARGEST_SCREEN) throw notAllMoved();
    r[1] = Math.abs(size - memory.screenSize);
    memory.resizeScreen(size);
    if (size !== wanted) throw notAllMoved();
  },
};
