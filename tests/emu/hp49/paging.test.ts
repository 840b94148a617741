import { expect, it } from 'vitest';
import { ADDRESS_COUNT, PAGE_SHIFT, PAGE_SIZE, UNMAPPED } from '../../../emu/cpu/saturn/bus.ts';
import { C } from '../../../emu/cpu/saturn/registers.ts';
import { ZONE_SHIFT } from '../../../emu/cpu/saturn/zones.ts';
import { FLASH_SIZE } from '../../../emu/hp49/flash.ts';
import { Module } from '../../../emu/hp49/memory-controller.ts';
import { Random, seeds } from '../../support/random.ts';
import { calculator } from './support.ts';

/** Where a page should read from and write to, by asking the memory controller about it alone. */
function expected(board, address) {
  const { controller, flash } = board;
  const module = controller.moduleAt(address);
  if ((controller.ioBase ?? -1) >> PAGE_SHIFT === address >> PAGE_SHIFT || module === Module.BankLatch) {
    return [UNMAPPED, UNMAPPED];
  }
  const ram = board.ramOffset(module, address);
  return [ram === UNMAPPED ? flash.base + board.flashOffset(address) : ram, ram];
}

it('keeps the page tables and the numbers of the zones true through any CONFIG, UNCNFG and switch of banks', () => {
  const { board } = calculator(undefined, { rom: new Uint8Array(FLASH_SIZE) }).machine;
  const { port, zones, registers } = board.cpu;
  const [numbers, layouts] = [new Map(), new Map()];
  for (const seed of seeds(1500, 60)) {
    const random = new Random(seed);
    const aligned = random.below(ADDRESS_COUNT) & -(1 << random.pick([6, 12, 16, 18]));
    registers.setAddress(C, random.pick([aligned, -(0x1000 << random.below(8))]));
    board.command(random.pick(['CONFIG', 'CONFIG', 'CONFIG', 'UNCNFG']));
    if (random.below(3) === 0) board.latchBanks(random.below(128));
    if (random.below(40) === 0) board.command('RESET');

    const wrongPage = port.readPages.findIndex((read, page) => {
      const [toRead, toWrite] = expected(board, page * PAGE_SIZE);
      return read !== toRead || port.writePages[page] !== toWrite;
    });
    expect(wrongPage, `step ${seed}`).toBe(-1);
    zones.refresh();
    zones.maps.forEach((number, zone) => {
      const pages = 1 << (ZONE_SHIFT - PAGE_SHIFT);
      const layout = `${zone}: ${port.readPages.subarray(zone * pages, (zone + 1) * pages)}`;
      expect([numbers.get(layout) ?? number, (layouts.get(number) ?? layout) === layout]).toEqual([number, true]);
      numbers.set(layout, number);
      layouts.set(number, layout);
    });
  }
});
