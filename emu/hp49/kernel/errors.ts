/** An error of the calculator's own kind, which a program may trap. */
export class RplError {
  /** Without a code, the last error is raised again. */
  constructor(
    readonly code?: number,
    readonly message?: string,
  ) {}
}

/** A real calculator would go on with its memory in ruins. The run stops instead. */
export class Crash {
  constructor(readonly message: string) {}
}

export const enum ErrorCode {
  Memory = 0x001,
  UndefinedLocalName = 0x003,
  TooFewArguments = 0x201,
  BadType = 0x202,
  BadValue = 0x203,
  /** One with a message of the program's own. */
  Custom = 0x70000,
}

export const ERROR_MESSAGES: Readonly<Record<number, string>> = {
  [ErrorCode.Memory]: 'Insufficient Memory',
  [ErrorCode.UndefinedLocalName]: 'Undefined Local Name',
  [ErrorCode.TooFewArguments]: 'Too Few Arguments',
  [ErrorCode.BadType]: 'Bad Argument Type',
  [ErrorCode.BadValue]: 'Bad Argument Value',
};
