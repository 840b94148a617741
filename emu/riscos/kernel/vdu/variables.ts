import { LAST_MODE, lastColour, type Mode } from './modes.ts';
import type { Vdu } from './vdu.ts';

const log2 = (value: number): number => 31 - Math.clz32(value);

/** What OS_ReadModeVariable gives, from ModeFlags to YWindLimit. */
export function modeVariables(mode: Mode): number[] {
  const { width, height, xShift, yShift, lineBytes, size, bitsPerPixel, storedBits } = mode;
  const rowShift = lineBytes % 80 === 0 ? log2(lineBytes / 5) : 0;
  const text = [(width >> 3) - 1, (height >> 3) - 1];
  const depths = [log2(bitsPerPixel), log2(storedBits)];
  return [0, ...text, lastColour(mode), xShift, yShift, lineBytes, size, rowShift, ...depths, width - 1, height - 1];
}

/** What OS_ReadVduVariables gives. An unknown variable reads as zero. */
export function vduVariable(vdu: Vdu, number: number): number {
  const g = vdu.graphics.state;
  const t = vdu.text.state;
  if (vdu.otherVariables.has(number)) return vdu.otherVariables.get(number)!();
  if (number < 128) return modeVariables(vdu.canvas.mode)[number] ?? 0;
  if (number >= 256) return [t.right - t.left, t.bottom - t.top][number - 256] ?? 0;
  // After the last mode come the sizes and spacings of characters, for VDU 5 and then for VDU 4.
  // prettier-ignore
  return [
    g.left, g.bottom, g.right, g.top, t.left, t.bottom, t.right, t.top,
    g.originX, g.originY, g.x, g.y, g.olderX, g.olderY, g.oldX, g.oldY, g.cursorX, g.cursorY, g.cursorX, g.cursorY,
    vdu.canvas.start, vdu.screen.start + vdu.shownOffset, vdu.screen.size,
    g.foregroundAction, g.backgroundAction, g.foreground, g.background, t.foreground, t.background,
    g.foregroundTint, g.backgroundTint, t.foregroundTint, t.backgroundTint,
    LAST_MODE, 8, 8, 8, 8, 0, 8, 8, 8, 8,
  ][number - 128] ?? 0;
}
