import { USR } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { SCREEN_END } from '../memory.ts';
import { PALETTE_SIZE } from './palette.ts';

const IOC = 0x3000000;
const VIDC = 0x3400000;
const MEMC = 0x3600000;
const ROM = 0x3800000;

/** Physical memory follows logical memory and starts with the screen, so the screen appears twice in a row. */
function screenAlias({ memory }: Archimedes, address: number): number | undefined {
  return address >= SCREEN_END && address < SCREEN_END + memory.screenSize ? address - memory.screenSize : undefined;
}

/** A load from beyond logical memory. Gives `undefined` for an abort. */
export function readHardware(os: Archimedes, address: number): number | undefined {
  const alias = screenAlias(os, address);
  if (alias !== undefined) return os.cpu.words[alias >> 2];
  if (address < (os.cpu.mode === USR ? VIDC : IOC)) return undefined;
  os.monitor.unsupported(address < VIDC ? 'IOC registers' : 'Reading the ROM', os.cpu.pcAhead(0));
  return 0;
}

/** A store beyond logical memory. Gives false for an abort. */
export function writeHardware(os: Archimedes, address: number, value: number, size: 1 | 4): boolean {
  const alias = screenAlias(os, address);
  if (alias !== undefined) {
    if (size === 1) os.memory.ram.write8(alias, value);
    else os.memory.ram.write32(alias, value);
    return true;
  }
  if (address < IOC || os.cpu.mode === USR) return false;
  const isVidc = address >= VIDC && address < MEMC;
  // VIDC takes the register's number with the data. MEMC has no data bus, and takes both from the address.
  if (isVidc && value >>> 26 < PALETTE_SIZE) os.palette.set(value >>> 26, value & 0xfff);
  else if (address >= MEMC && address < MEMC + 0x20000) os.video.displayOffset = (address & 0x1fffc) << 2;
  else {
    const device =
      address < VIDC
        ? 'IOC registers'
        : isVidc
          ? 'VIDC timing and sound'
          : address < ROM
            ? 'MEMC registers'
            : 'MEMC page tables';
    os.monitor.unsupported(device, os.cpu.pcAhead(0));
  }
  return true;
}
