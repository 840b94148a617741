/** The fields of a program segment prefix. */
export const enum Psp {
  MemoryEnd = 0x02,
  CpmCall = 0x05,
  /** Vectors 22h to 24h as the program found them. The first is where it returns to. */
  SavedVectors = 0x0a,
  Parent = 0x16,
  Handles = 0x18,
  Environment = 0x2c,
  /** While a child runs. */
  Stack = 0x2e,
  HandleCount = 0x32,
  HandleTable = 0x34,
  Version = 0x40,
  FarCall = 0x50,
  FirstFcb = 0x5c,
  SecondFcb = 0x6c,
  CommandTail = 0x80,
  Size = 0x100,
}

export const PSP_PARAGRAPHS = Psp.Size >> 4;
export const USUAL_HANDLE_COUNT = 20;
export const CLOSED = 0xff;
export const DOS_VERSION = 0x0005;
