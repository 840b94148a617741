import { graphic } from './graphics.ts';
import { Sheet } from './sheet.ts';

/** Characters that are another one in reverse video. */
const NEGATIVES = new Map([
  ['◘', '•'],
  ['◙', '○'],
]);

/** One size of the typeface: the glyphs that are drawn, and those that are composed from them. */
export class Font {
  private readonly drawn: Sheet;
  private readonly parts: Sheet;

  /** `parts` holds the accents, and any letter that takes another form under an accent. */
  constructor(
    private readonly height: number,
    drawn: string,
    parts: string,
  ) {
    this.drawn = new Sheet(height, drawn);
    this.parts = new Sheet(height, parts);
  }

  glyph(character: string): Uint8Array {
    const positive = NEGATIVES.get(character);
    if (positive) return this.glyph(positive).map((row) => ~row);
    return (
      this.drawn.glyph(character) ??
      graphic(character, this.height) ??
      this.accented(character) ??
      new Uint8Array(this.height)
    );
  }

  private accented(character: string): Uint8Array | undefined {
    const [base, mark, ...more] = character.normalize('NFD');
    if (!mark || more.length > 0) return undefined;
    const letter = this.parts.glyph(base) ?? this.drawn.glyph(base);
    const accent = this.parts.glyph(mark);
    if (!letter || !accent) return undefined;
    makeRoom(letter, accent);
    return letter.map((row, y) => row | accent[y]);
  }
}

/** Where an accent would run into a capital, lifts the accent to the top of the cell and shortens the capital. */
function makeRoom(letter: Uint8Array, accent: Uint8Array): void {
  if (!accent.some((row, y) => row > 0 && letter[y] > 0)) return;
  const lift = accent.findIndex(Boolean);
  accent.copyWithin(0, lift);
  const firstFreeRow = accent.findLastIndex(Boolean) + 2;
  // Dropping a row that repeats keeps the letter's shape. The longest runs of them go first.
  for (const run of [3, 2]) {
    while (letter.findIndex(Boolean) < firstFreeRow) {
      const repeat = letter.findIndex((row, y) => row > 0 && letter[y + 1] === row && letter[y + run - 1] === row);
      if (repeat < 0) break;
      letter.copyWithin(1, 0, repeat);
    }
  }
}
