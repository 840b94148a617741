/**
 * Stands in for the `string-width` that yargs lays its help out with. That one loads Unicode tables, which took a
 * fifth of every command's start, and the help is plain ASCII.
 */
export default function asciiWidth(text: string): number {
  return text.length;
}
