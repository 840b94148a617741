import { isWriteI, swiName } from '../kernel/swi-names.ts';
import { OS_CLI } from './commands.ts';
import { CONSOLE_SWIS, writeImmediate } from './console.ts';
import { CONTROL_SWIS } from './control.ts';
import { CONVERSION_SWIS } from './conversions.ts';
import { FILE_SWIS } from './files.ts';
import { MEMORY_SWIS } from './memory.ts';
import { OS_Byte } from './os-byte.ts';
import { OS_Word } from './os-word.ts';
import { SCREEN_SWIS } from './screen.ts';
import type { Service, Services } from './service.ts';
import { SOUND_SWIS } from './sound.ts';
import { OS_SpriteOp } from './sprites.ts';
import { Squash_Decompress } from './squash.ts';
import { STREAM_SWIS } from './streams.ts';

const SERVICES: Services = {
  ...CONSOLE_SWIS,
  ...CONTROL_SWIS,
  ...CONVERSION_SWIS,
  ...FILE_SWIS,
  ...MEMORY_SWIS,
  ...SCREEN_SWIS,
  ...SOUND_SWIS,
  ...STREAM_SWIS,
  OS_Byte,
  OS_CLI,
  OS_SpriteOp,
  OS_Word,
  Squash_Decompress,
};

/** `swi` is without its X bit. */
export function serviceFor(swi: number): Service | undefined {
  return isWriteI(swi) ? writeImmediate : SERVICES[swiName(swi) ?? ''];
}
