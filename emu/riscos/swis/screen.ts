import { C } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { BORDER, expand256, PALETTE_SIZE } from '../devices/palette.ts';
import { colourOf, findMode, pixelFor } from '../vdu/modes.ts';
import { plot } from '../vdu/plot.ts';
import { modeVariables, vduVariable } from '../vdu/variables.ts';
import type { Services } from './service.ts';

const CURRENT_MODE = -1;

export function readPoint({ vdu }: Archimedes, x: number, y: number): [colour: number, tint: number, outside: number] {
  const pixel = vdu.graphics.pixel(...vdu.graphics.toPixels(x, y));
  return pixel === undefined ? [-1, 0, -1] : [...colourOf(pixel, vdu.mode), 0];
}

/** Both phases of a colour, each as &BBGGRR and the way that it was set. `kind` is as for VDU 19. */
export function readPalette({ palette, vdu }: Archimedes, logical: number, kind: number): number[] {
  const isScreen = kind !== 24 && kind !== 25;
  const pixel = vdu.mode.bitsPerPixel === 8 ? logical & 0xff : pixelFor(logical, 0, vdu.mode);
  const register = isScreen ? pixel & 15 : BORDER + (kind === 25 ? logical & 3 : 0);
  const phases = [palette.colours[register], palette.colours[register + PALETTE_SIZE]];
  return phases.map((stored, phase) => {
    const bgr = isScreen && vdu.mode.bitsPerPixel === 8 ? expand256(stored, pixel) : stored;
    const how = !isScreen ? kind : phases[0] === phases[1] ? 16 : 17 + phase;
    return ((bgr & 0xf00) << 20) | ((bgr & 0xf0) << 16) | ((bgr & 0xf) << 12) | how;
  });
}

export const SCREEN_SWIS: Services = {
  OS_Plot: (os, r) => plot(os, r[0] & 0xff, r[1], r[2]),
  OS_ReadPoint: (os, r) => r.set(readPoint(os, r[0], r[1]), 2),
  OS_ReadPalette: (os, r) => r.set(readPalette(os, r[0], r[1]), 2),
  OS_Mouse: ({ mouse }, r) => r.set(mouse.read()),
  OS_RemoveCursors: ({ vdu }) => void vdu.text.state.cursorsRemoved++,
  OS_RestoreCursors: ({ vdu: { text } }) => void (text.state.cursorsRemoved &&= text.state.cursorsRemoved - 1),

  /** The two lists may be the same memory. If they overlap otherwise, the end marker can be lost, and it aborts. */
  OS_ReadVduVariables(os, r) {
    const { memory, clock } = os;
    for (let at = 0; memory.word(r[0] + at) !== -1; at += 4) {
      memory.setWord(r[1] + at, vduVariable(os, memory.word(r[0] + at)));
      clock.spend(20);
    }
  },

  OS_ReadModeVariable({ cpu, vdu }, r) {
    const mode = r[0] === CURRENT_MODE ? vdu.mode : findMode(r[0]);
    const value = mode && modeVariables(mode)[r[1]];
    r[2] = value ?? r[2];
    cpu.setFlag(C, value === undefined);
  },

  OS_CheckModeValid({ cpu }, r) {
    const exists = findMode(r[0]) !== undefined;
    if (!exists) r.set([-1, -2]);
    cpu.setFlag(C, !exists);
  },

  /** R0 is the action, with bit 4 set for the background. R1 is a pixel, not a colour number. */
  OS_SetColour(os, r) {
    const { graphics, mode } = os.vdu;
    const side = r[0] & 0x10 ? 'background' : 'foreground';
    if (r[0] & 0x20) return os.unsupported('GCOL with a colour pattern');
    [graphics.state[side], graphics.state[`${side}Tint`]] = colourOf(r[1] & ((1 << mode.bitsPerPixel) - 1), mode);
    graphics.state[`${side}Action`] = r[0] & 15;
  },
};
