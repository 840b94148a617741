export const enum ErrorCode {
  InvalidFunction = 1,
  FileNotFound,
  PathNotFound,
  TooManyOpenFiles,
  AccessDenied,
  InvalidHandle,
  ArenaDestroyed,
  InsufficientMemory,
  InvalidBlock,
  InvalidEnvironment,
  InvalidFormat,
  InvalidAccess,
  InvalidDrive = 0x0f,
  CurrentDirectory,
  NoMoreFiles = 0x12,
  FileExists = 0x50,
}

/** Thrown out of a function of INT 21h, which then returns the code with the carry set. */
class DosError {
  constructor(readonly code: ErrorCode) {}
}

export function fail(code: ErrorCode): never {
  throw new DosError(code);
}

/** Runs `action`, and returns the code of its DOS error, or 0. */
export function errorOf(action: () => void): ErrorCode | 0 {
  try {
    action();
    return 0;
  } catch (error) {
    if (error instanceof DosError) return error.code;
    throw error;
  }
}
