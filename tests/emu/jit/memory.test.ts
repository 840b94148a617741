import { describe, expect, it, vi } from 'vitest';
import { GuestMemory, MARK_CODE, MARK_OPEN } from '../../../emu/core/memory.ts';
import { PAGE_BYTES, pagesOf } from '../../../emu/core/pages.ts';
import { captureState, restoreState, STATE_VERSION } from '../../../emu/core/state.ts';

const SIZE = 0x20000;

function memoryWithState() {
  const memory = new GuestMemory(SIZE);
  return { memory, device: { syncState: (state) => memory.syncPages(state, 'pages', 0, SIZE) } };
}

describe('the pages of guest memory', () => {
  it('leave out what is blank, and share what has not changed', () => {
    const { memory, device } = memoryWithState();
    memory.write8(0x1005, 1);
    memory.write8(0x3000, 2);
    memory.write8(0x5000, 0);
    const first = captureState(device).pages;
    memory.write8(0x3001, 3);
    const second = captureState(device).pages;
    expect(Object.keys(first)).toEqual(['1000', '3000']);
    expect(second[1000]).toBe(first[1000]);
    expect([...second[3000].subarray(0, 2)]).toEqual([2, 3]);
    expect([...first[3000].subarray(0, 2)]).toEqual([2, 0]);
    expect(pagesOf(memory.bytes, 0)).toEqual(second);
  });

  it("close at each capture, so that a processor's next store is noticed", () => {
    const { memory, device } = memoryWithState();
    expect(memory.marks[0x2000]).toBe(0);
    memory.stored(0x2000, 1);
    expect(memory.marks[0x2fff]).toBe(MARK_OPEN);
    memory.bytes[0x2fff] = 9;
    expect(captureState(device).pages[2000][0xfff]).toBe(9);
    expect(memory.marks[0x2fff]).toBe(0);
  });

  it('are restored only where they differ, so that other code stays compiled', () => {
    const { memory, device } = memoryWithState();
    for (const address of [0x1000, 0x2000]) memory.write8(address, 1);
    const saved = captureState(device);
    for (const address of [0x2000, 0x4000]) memory.write8(address, 7);
    memory.mark(0, SIZE, MARK_CODE, true);
    memory.onCodeWritten = vi.fn();
    restoreState(device, saved);
    expect(pagesOf(memory.bytes, 0)).toEqual(saved.pages);
    expect(memory.onCodeWritten.mock.calls.map(([address]) => address).sort((a, b) => a - b)).toEqual([0x2000, 0x4000]);
  });

  it.each([
    ['outside the range', { 20000: new Uint8Array(PAGE_BYTES) }],
    ['between two pages', { 1001: new Uint8Array(PAGE_BYTES) }],
    ['of the wrong length', { 1000: new Uint8Array(5) }],
  ])('are refused from a file that has one %s', (_, pages) => {
    expect(() => restoreState(memoryWithState().device, { pages }, STATE_VERSION)).toThrow('the state is damaged');
  });
});

describe('watches', () => {
  it('each hear the writes that touch their own range, until they end', () => {
    const memory = new GuestMemory(SIZE);
    const [low, overlapping, all] = [vi.fn(), vi.fn(), vi.fn()];
    const endLow = memory.watch(low, 0x100, 4);
    memory.watch(overlapping, 0x102, 4);
    const endAll = memory.watch(all);
    memory.write16(0x0ff, 1);
    endLow();
    endAll();
    memory.write8(0x102, 1);
    memory.write8(0x106, 1);
    expect(low.mock.calls).toEqual([[0x0ff, 2]]);
    expect(overlapping.mock.calls).toEqual([[0x102, 1]]);
    expect(all.mock.calls).toEqual([[0x0ff, 2]]);
  });

  it('keep every page shut while one covers all of memory', () => {
    const memory = new GuestMemory(SIZE);
    memory.stored(0, 1);
    memory.watch(() => {});
    memory.stored(0, 1);
    expect(memory.marks[0]).toBe(0);
    expect(memory.isWatched(0x5000, 8)).toBe(true);
  });
});
