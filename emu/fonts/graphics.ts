/** Box drawing, blocks and shades, computed for any cell height so that neighbouring cells join up. */

const SINGLE = 1;
const DOUBLE = 2;

/** Each box character, then how many lines leave it upwards, downwards, to the left and to the right. */
const BOXES =
  '│1100 ┤1110 ╡1120 ╢2210 ╖0210 ╕0120 ╣2220 ║2200 ╗0220 ╝2020 ╜2010 ╛1020 ┐0110 └1001 ' +
  '┴1011 ┬0111 ├1101 ─0011 ┼1111 ╞1102 ╟2201 ╚2002 ╔0202 ╩2022 ╦0222 ╠2202 ═0022 ╬2222 ' +
  '╧1022 ╨2011 ╤0122 ╥0211 ╙2001 ╘1002 ╒0102 ╓0201 ╫2211 ╪1122 ┘1010 ┌0101';
const BOX_ENTRY_LENGTH = 6;

/** The columns of an upright of no, one and two lines. */
const UPRIGHTS = [0x00, 0x18, 0x66];
/** The columns from each edge to the far side of an upright of no, one and two lines. */
const FROM_LEFT = [0xf8, 0xf8, 0xfe];
const FROM_RIGHT = [0x1f, 0x1f, 0x7f];
/** The columns between the two lines of a double upright. */
const CHANNEL = 0x18;

function box([up, down, left, right]: number[], height: number): Uint8Array {
  const middle = height / 2 - 1;
  const upright = Math.max(up, down);
  const level = Math.max(left, right);
  const arms = (left ? FROM_LEFT[upright] : 0) | (right ? FROM_RIGHT[upright] : 0);
  const rows = new Uint8Array(height).fill(UPRIGHTS[up], 0, middle).fill(UPRIGHTS[down], middle);

  if (level === SINGLE) {
    // A single line that ends on a passing double one stops at the nearer of the pair.
    const stopsShort = upright === DOUBLE && up === down && left !== right;
    rows[middle] |= stopsShort ? arms & ~CHANNEL : arms;
  } else if (level === DOUBLE) {
    const rail = (opening: number): number => (opening === DOUBLE ? (arms & ~CHANNEL) | UPRIGHTS[DOUBLE] : arms);
    rows[middle - 1] = rail(up);
    rows[middle + 1] = rail(down);
    // Between the rails, only the wall that closes a corner or a side remains, or a single line that crosses.
    if (upright === DOUBLE) rows[middle] = UPRIGHTS[DOUBLE] & ((left ? 0 : 0xf0) | (right ? 0 : 0x0f));
    else rows[middle] = left === right && up !== down ? 0 : UPRIGHTS[upright];
  }
  return rows;
}

/** The even and odd rows of each pattern that fills the cell's height. */
const PATTERNS = new Map([
  ['░', [0x88, 0x22]],
  ['▒', [0xaa, 0x55]],
  ['▓', [0xee, 0xbb]],
  ['█', [0xff, 0xff]],
  ['▌', [0xf0, 0xf0]],
  ['▐', [0x0f, 0x0f]],
]);

/** The rows of a box, block or shade character, or `undefined` for any other. */
export function graphic(character: string, height: number): Uint8Array | undefined {
  const rows = new Uint8Array(height);
  if (character === '▀') return rows.fill(0xff, 0, height / 2);
  if (character === '▄') return rows.fill(0xff, height / 2);
  const pattern = PATTERNS.get(character);
  if (pattern) return rows.map((_, y) => pattern[y & 1]);
  const at = BOXES.indexOf(character);
  if (character.length !== 1 || at % BOX_ENTRY_LENGTH !== 0) return undefined;
  return box([...BOXES.slice(at + 1, at + 5)].map(Number), height);
}
