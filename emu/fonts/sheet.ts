/**
 * Reads glyphs drawn as text. A sheet is strips with a blank line between them. A strip's first line names its
 * glyphs, and each further line gives a row number and then that row of every glyph, leftmost pixel first.
 * Rows and right-hand columns that are left out are blank.
 */
export class Sheet {
  /** Each character's strip, as lines of words, and its place in that strip. Built on first use. */
  private places: Map<string, { lines: string[][]; place: number }> | undefined;

  constructor(
    readonly height: number,
    private readonly text: string,
  ) {}

  /** The rows of a character, or `undefined` if it is not drawn on this sheet. */
  glyph(character: string): Uint8Array | undefined {
    const found = (this.places ??= this.index()).get(character);
    if (!found) return undefined;
    const rows = new Uint8Array(this.height);
    for (const words of found.lines) {
      const pixels = words[found.place + 1];
      let bits = 0;
      for (let x = 0; x < pixels.length; x++) if (pixels[x] === '#') bits |= 0x80 >> x;
      rows[Number(words[0])] = bits;
    }
    return rows;
  }

  private index(): NonNullable<Sheet['places']> {
    const places: Sheet['places'] = new Map();
    for (const strip of this.text.trim().split('\n\n')) {
      const lines = strip.split('\n').map((line) => line.trim().split(' '));
      const names = lines.shift()!.filter(Boolean);
      names.forEach((name, place) => places.set(name, { lines, place }));
    }
    return places;
  }
}
