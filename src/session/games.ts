export interface Game {
  /** Its file, under `roms/`. */
  readonly path: string;
  /** The processor that it was written for. */
  readonly cpu?: string;
}

/** The bundled games. Each name is shorthand for a file and its strict processor, and nothing more. */
export const GAMES = {
  msweep: { path: 'msweep/msweep.com', cpu: '286' },
  mswep: { path: 'mswep/mswep.com', cpu: '286' },
  sweeper: { path: 'sweeper/Sweeper,ff8', cpu: 'arm2' },
  diamonds: { path: 'diamonds/diamonds.hp' },
} as const satisfies Record<string, Game>;

export type GameName = keyof typeof GAMES;

export function findGame(name: string): GameName | undefined {
  const key = name.toLowerCase();
  return Object.hasOwn(GAMES, key) ? (key as GameName) : undefined;
}
