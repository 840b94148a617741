import { far, offsetOf, segmentOf, type FarPointer } from '../far-memory.ts';
import type { Pc } from '../pc.ts';
import { service, table, type Service, type ServiceTable } from '../services.ts';
import { Sequencer } from '../vga/registers.ts';
import type { Vga } from '../vga/vga.ts';
import { NINE_DOT_GLYPHS, ROM_FONTS, UPPER_HALF_8X8 } from './rom-fonts.ts';
import { FONT_VECTOR, UPPER_FONT_VECTOR } from './screen.ts';
import type { VideoSetup } from './video-setup.ts';

/** INT 10h/11h. */
export function fontServices({ cpu, memory, data }: Pc, vga: Vga, setup: VideoSetup): ServiceTable {
  const resize = (height: number): void => {
    if (cpu.al & 0x10 && vga.registers.isText) setup.setCharacterHeight(height);
  };
  const userFont = service('Load font', 'BH BL CX DX ES:BP', () => {
    setup.loadFont(far(cpu.es, cpu.bp), cpu.bh, cpu.bl, cpu.dx, cpu.cx);
    resize(cpu.bh);
  });
  const romFont = (height: number): Service =>
    service(`Load 8x${height} font`, 'BL', () => {
      setup.loadFont(ROM_FONTS[height], height, cpu.bl);
      resize(height);
    });
  const useInGraphics = (glyphs: FarPointer, height: number): void => {
    memory.setVector(FONT_VECTOR, glyphs);
    data.characterHeight = height;
    data.lastRow = ([cpu.dl, 14, 25, 43][cpu.bl] ?? 25) - 1;
  };
  const graphicsFont = (height: number): Service =>
    service(`Use 8x${height} graphics font`, 'BL DL', () => useInGraphics(ROM_FONTS[height], height));

  return table('al', {
    0x00: userFont,
    0x01: romFont(14),
    0x02: romFont(8),
    0x03: service('Select fonts', 'BL', () => (vga.registers.sequencer[Sequencer.FontSelect] = cpu.bl)),
    0x04: romFont(16),
    0x10: userFont,
    0x11: romFont(14),
    0x12: romFont(8),
    0x14: romFont(16),
    0x20: service('Set upper graphics font', 'ES:BP', () => memory.setVector(UPPER_FONT_VECTOR, far(cpu.es, cpu.bp))),
    0x21: service('Use graphics font', 'BL CX DL ES:BP', () => useInGraphics(far(cpu.es, cpu.bp), cpu.cx)),
    0x22: graphicsFont(14),
    0x23: graphicsFont(8),
    0x24: graphicsFont(16),
    0x30: service('Get font', 'BH > CX DL ES:BP', () => {
      const vectors = [memory.vector(UPPER_FONT_VECTOR), memory.vector(FONT_VECTOR)];
      const fonts = [
        ...vectors,
        ROM_FONTS[14],
        ROM_FONTS[8],
        UPPER_HALF_8X8,
        NINE_DOT_GLYPHS,
        ROM_FONTS[16],
        NINE_DOT_GLYPHS,
      ];
      const font = fonts[cpu.bh] ?? far(cpu.es, cpu.bp);
      cpu.es = segmentOf(font);
      cpu.bp = offsetOf(font);
      cpu.cx = data.characterHeight;
      cpu.dl = data.lastRow;
    }),
  });
}
