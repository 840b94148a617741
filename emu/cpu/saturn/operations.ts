/**
 * What an instruction does. `x` and `y` are its form's operands: mostly the register written and the register read.
 * The build turns these names into numbers, which lets the engine make a jump table of the interpreter's switch.
 */
export const enum Op {
  /** Not an operation: an empty slot of the code cache. */
  Undecoded,
  Undefined,
  Service,

  // On a field.
  Add,
  Subtract,
  /** x = y - x */
  SubtractFrom,
  Increment,
  Decrement,
  AddConstant,
  SubtractConstant,
  Negate,
  Complement,
  Clear,
  Copy,
  Exchange,
  And,
  Or,
  ShiftLeft,
  ShiftRight,
  ShiftRightBit,
  RotateLeft,
  RotateRight,
  LoadConstant,
  ClearBit,
  SetBit,

  // With data pointer y.
  Load,
  Store,
  PointerAdd,
  PointerSubtract,
  /** These change as many of the pointer's nibbles as their field has. */
  PointerConstant,
  PointerCopy,
  PointerExchange,

  // Tests leave their result in the carry, and jump or return if it is set.
  IfEqual,
  IfUnequal,
  IfZero,
  IfNonZero,
  IfGreater,
  IfLess,
  IfNotLess,
  IfNotGreater,
  /** In these, y is the outcome asked for. */
  IfBit,
  IfStatus,
  IfP,
  IfHardwareClear,
  IfCarry,

  Jump,
  Call,
  Return,
  /** y is the new carry. */
  ReturnWithCarry,
  SetP,
  /** y is 1 for decimal. */
  SetMode,
  /** y is the new bit. */
  SetStatus,

  // The rest are rare enough to stay out of the interpreter's loop.
  ReturnModuleMissing,
  ReturnFromInterrupt,
  JumpToRegister,
  JumpIndirect,
  ReadPc,
  ExchangePc,
  Push,
  Pop,
  ClearStatus,
  ReadStatus,
  WriteStatus,
  ExchangeStatus,
  ClearHardware,
  IncrementP,
  DecrementP,
  ReadP,
  WriteP,
  ExchangeP,
  AddP,
  Output,
  Input,
  Identify,
  PollService,
  /** y is 1 for INTON. */
  MaskKeys,
  Shutdown,
  /** y indexes `PLAIN_COMMANDS`. */
  Command,
}

/** The bus commands that change nothing in the processor. */
export const PLAIN_COMMANDS = ['UNCNFG', 'CONFIG', 'RESET', 'RSI', 'BUSCB', 'BUSCC', 'BUSCD'] as const;
