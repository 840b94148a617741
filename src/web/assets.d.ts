/** The build embeds each bundled game's file. */
declare module 'tercet:games' {
  const games: Record<string, Uint8Array>;
  export default games;
}
