import { twoDigits } from '../../kernel/country.ts';
import type { DirectoryEntry } from '../../kernel/directories.ts';
import { Attribute, attributesOf } from '../../kernel/file-facts.ts';
import { unpack } from '../../kernel/names.ts';
import { complain, FILE_NOT_FOUND } from '../complaints.ts';
import type { Shell } from '../shell.ts';
import { folderOf, inFolder, parseArguments } from '../syntax.ts';
import { expectNames, fullPathOf, patternAt, treeOf } from './paths.ts';
import { formatDay, formatTime, VOLUME_HEADING } from './settings.ts';

const SWITCHES = /A:?(?:-?[DHSRA])*|O:?(?:-?[NESDG])*|[BLPSW]/;
const EVERYTHING = Attribute.Hidden | Attribute.System | Attribute.Directory;
const NAMES_PER_ROW = 5;

const ATTRIBUTES: Record<string, Attribute> = {
  D: Attribute.Directory,
  H: Attribute.Hidden,
  S: Attribute.System,
  R: Attribute.ReadOnly,
  A: Attribute.Archive,
};
const ORDERS: Record<string, (entry: DirectoryEntry) => number | string> = {
  N: ({ name }) => name,
  E: ({ name }) => name.slice(8),
  S: ({ file }) => file.size,
  D: ({ file }) => file.modified,
  G: ({ file }) => Number(!file.isDirectory),
};

/** /P is taken, and does not pause. */
export function dir({ kernel, dialogue }: Shell, tail: string): void {
  const { names, switches } = parseArguments(tail, SWITCHES);
  const [path = ''] = expectNames(names, 0, 1);
  const given = patternAt(kernel, path);
  // A name with no dot stands for that name with any extension.
  const hasExtension = path.slice(folderOf(path).length).includes('.');
  const name = hasExtension ? given.name : `${given.name.slice(0, 8)}???`;
  const [isBare, goesDown] = [switches.includes('B'), switches.includes('S')];
  const [wanted, order] = ['A', 'O'].map((letter) => switches.find((text) => text[0] === letter));
  const print = (line: string): void => dialogue.printLine(switches.includes('L') ? line.toLowerCase() : line);

  if (!isBare) dialogue.printLine(VOLUME_HEADING);
  let isEmpty = true;
  for (const directory of goesDown ? treeOf(kernel, given.directory) : [given.directory]) {
    const found = kernel.drive.search({ directory, name }, wanted ? EVERYTHING : Attribute.Directory);
    const entries = sorted(
      found.filter((entry) => hasAttributes(entry, wanted) && !(isBare && entry.name[0] === '.')),
      order,
    );
    if (entries.length === 0) continue;
    isEmpty = false;
    const folder = fullPathOf(kernel, directory);
    if (isBare) {
      for (const entry of entries) print(inFolder(goesDown ? folder : '', unpack(entry.name)));
      continue;
    }
    const size = entries.reduce((sum, { file }) => sum + file.size, 0);
    dialogue.printLine(` Directory of ${folder}`);
    dialogue.printLine();
    (switches.includes('W') ? wideRows(entries) : entries.map(longRow)).forEach(print);
    dialogue.printLine(`${String(entries.length).padStart(9)} file(s) ${String(size).padStart(10)} bytes`);
  }
  if (isEmpty) complain(FILE_NOT_FOUND);
  if (!isBare) dialogue.printLine(`${String(kernel.pc.files.freeBytes).padStart(28)} bytes free`);
}

/** The letters after a switch's own, each with whether a minus sign is before it. */
function termsOf(text = ''): [letter: string, isNegated: boolean][] {
  return Array.from(text.slice(1).matchAll(/(-?)([A-Z])/g), ([, minus, letter]) => [letter, minus !== '']);
}

function hasAttributes({ file }: DirectoryEntry, wanted: string | undefined): boolean {
  return termsOf(wanted).every(([letter, isNegated]) => !(attributesOf(file) & ATTRIBUTES[letter]) === isNegated);
}

function sorted(entries: DirectoryEntry[], order: string | undefined): DirectoryEntry[] {
  for (const [letter, isNegated] of termsOf(order === 'O' ? 'OG' : order).reverse()) {
    const key = ORDERS[letter];
    entries.sort((a, b) => (Number(key(a) > key(b)) - Number(key(a) < key(b))) * (isNegated ? -1 : 1));
  }
  return entries;
}

function longRow({ name, file }: DirectoryEntry): string {
  const date = new Date(file.modified);
  const size = file.isDirectory ? ' <DIR>    ' : String(file.size).padStart(10);
  return `${name.slice(0, 8)} ${name.slice(8)}${size} ${formatDay(date)}-${twoDigits(date.getUTCFullYear() % 100)}  ${formatTime(date)}`;
}

function wideRows(entries: DirectoryEntry[]): string[] {
  const cells = entries.map(({ name, file }) => (file.isDirectory ? `[${unpack(name)}]` : unpack(name)).padEnd(16));
  const rows: string[] = [];
  for (let index = 0; index < cells.length; index += NAMES_PER_ROW)
    rows.push(
      cells
        .slice(index, index + NAMES_PER_ROW)
        .join('')
        .trimEnd(),
    );
  return rows;
}
