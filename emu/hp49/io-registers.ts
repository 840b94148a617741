/** Where the ROM puts the I/O page. */
export const IO_BASE = 0x100;

/** The first nibble of each register, from the start of the page. */
export const enum Io {
  /** Bits 0 to 2 shift the picture left; bit 3 is `DISPLAY_ON`. */
  DisplayControl = 0x00,
  Contrast = 0x01,
  Crc = 0x04,
  Battery = 0x08,
  PowerControl = 0x09,
  Annunciators = 0x0b,
  CardControl = 0x0e,
  CardStatus = 0x0f,
  SerialReceive = 0x11,
  SerialTransmit = 0x12,
  ServiceRequest = 0x18,
  InterruptLines = 0x19,
  /** Bit 3 puts the flash behind NCE3. */
  FlashControl = 0x1c,
  /** The top nibble of the address of system RAM, kept here by the ROM. */
  RamBase = 0x1f,
  DisplayStart = 0x20,
  LineOffset = 0x25,
  /** Written: the last row of the main area. Read: the row counter. */
  LineCount = 0x28,
  Timer1Control = 0x2e,
  Timer2Control = 0x2f,
  MenuStart = 0x30,
  Timer1 = 0x37,
  Timer2 = 0x38,
}

export const DISPLAY_ON = 8;
