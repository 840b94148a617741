/** The system variables that the emulated kernel acts on, by the OS_Byte call that reads and writes each. */
export const enum Variable {
  VsyncCountdown = 176,
  SecondFlashFrames = 194,
  FirstFlashFrames = 195,
  RepeatDelay = 196,
  RepeatRate = 197,
  EscapeDisabled = 200,
  KeyboardStatus = 202,
  BellChannel = 211,
  BellPitch = 213,
  BellDuration = 214,
  EscapeCharacter = 220,
  FunctionKeyBase = 225,
  EscapeIsCharacter = 229,
  CursorKeys = 237,
  DrawBank = 250,
  ShownBank = 251,
}

export const FIRST_VARIABLE = 166;

export function createVariables(): Uint8Array {
  const variables = new Uint8Array(256);
  variables[Variable.SecondFlashFrames] = variables[Variable.FirstFlashFrames] = 25;
  variables[Variable.RepeatDelay] = 32;
  variables[Variable.RepeatRate] = 8;
  variables[Variable.KeyboardStatus] = 0x30;
  variables[Variable.BellChannel] = 1;
  variables[Variable.BellPitch] = 100;
  variables[Variable.BellDuration] = 6;
  variables[Variable.EscapeCharacter] = 27;
  variables.set([1, 0x80, 0x90, 0], Variable.FunctionKeyBase);
  return variables;
}
