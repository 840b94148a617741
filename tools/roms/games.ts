import type { GameName } from '../../src/session/games.ts';

/** Builds a game from its source. Each has a module here, named after it, that exports `build`. */
export async function buildGame(game: GameName): Promise<Uint8Array> {
  const module = (await import(/* @vite-ignore */ `./${game}.ts`)) as { build(): Uint8Array };
  return module.build();
}
