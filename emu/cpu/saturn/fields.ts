/** The named fields of a register. The first eight are in the order of their encoding. */
export const FIELD_NAMES = ['P', 'WP', 'XS', 'X', 'S', 'M', 'B', 'W', 'A'];

export const enum Field {
  P,
  WP,
  XS,
  X,
  S,
  M,
  B,
  W,
  A,
}

/** The field made of a register's lowest nibbles, 1 to 16 of them. These are numbered after the named ones. */
export function lowNibbles(count: number): number {
  return Field.A + count;
}

/** What `createSpans` tells about a field. */
export const enum Span {
  LowMask,
  HighMask,
  First,
  Count,
  Size,
}

/** Of each named field, if P is 0. */
const FIRST_NIBBLES = [0, 0, 2, 0, 15, 3, 0, 0, 0];
const WIDTHS = [1, 1, 1, 3, 1, 12, 2, 16, 5];

/** How many nibbles a field has. */
export function widthOfField(field: number, p: number): number {
  if (field > Field.A) return field - Field.A;
  return WIDTHS[field] + (field === Field.WP ? p : 0);
}

/** The first nibble of a field, and how many it has. */
export function extentOf(field: number, p: number): [first: number, count: number] {
  return [field === Field.P ? p : (FIRST_NIBBLES[field] ?? 0), widthOfField(field, p)];
}

/** Where the table of `createSpans` describes a field, for a value of P. */
export function spanOf(field: number, p: number): number {
  return ((field << 4) | p) * Span.Size;
}

/** The masks and extent of every field, for every value of P. */
export function createSpans(): Int32Array {
  const spans = new Int32Array(spanOf(lowNibbles(16) + 1, 0));
  for (let field = 0; field <= lowNibbles(16); field++) {
    for (let p = 0; p < 16; p++) {
      const span = spanOf(field, p);
      const [first, count] = extentOf(field, p);
      spans[span + Span.First] = first;
      spans[span + Span.Count] = count;
      for (let nibble = first; nibble < first + count; nibble++) {
        spans[span + (nibble < 8 ? Span.LowMask : Span.HighMask)] |= 15 << ((nibble & 7) * 4);
      }
    }
  }
  return spans;
}
