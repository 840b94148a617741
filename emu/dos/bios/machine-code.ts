// Pieces of the hardware interrupt handlers in ROM.

export const PUSH_AX = 0x50;
export const POP_AX = 0x58;
/** `push ds`, `push es`, `pusha`. */
export const SAVE_ALL = [0x1e, 0x06, 0x60];
/** `popa`, `pop es`, `pop ds`. */
export const RESTORE_ALL = [0x61, 0x07, 0x1f];
/** `cli`, `mov al,20h`, `out 20h,al`. */
export const END_OF_INTERRUPT = [0xfa, 0xb0, 0x20, 0xe6, 0x20];
/** The same, and `out 0A0h,al` for the second controller. */
export const END_OF_HIGH_INTERRUPT = [...END_OF_INTERRUPT, 0xe6, 0xa0];
