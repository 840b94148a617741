import { nameOf } from '../../core/files.ts';
import { seededValue } from '../../core/seed.ts';
import { nameObject, programOf, type Item } from '../build-objects.ts';
import { fromUnicode } from '../characters.ts';
import { isObjectOf, PORTS, withoutExtension, type Disk, type DiskItem } from '../disk.ts';
import { Library } from '../library.ts';
import { menuOf, programToEndWith } from '../menus.ts';
import { joinNibbles } from '../nibbles.ts';
import { Prologue, readerOf } from '../objects.ts';
import type { Placement } from '../operating-system.ts';
import { ARGUMENTS, blaming, LARGEST_PROGRAM, type Request } from '../program.ts';
import { decimal, realObject } from '../reals.ts';
import { Cell } from '../system-ram.ts';
import { compile, objectOf } from './compile.ts';
import { endingWith } from './ending.ts';
import { Errands } from './errands.ts';
import { ROM_VARIABLES } from './home.ts';
import type { Operator } from './operator.ts';
import { keyOfLibrary, objectsInRam } from './ports.ts';
import { Word } from './words.ts';

/** Variables are copied into HOME, which takes room for them twice. */
const VARIABLE_OVERHEAD = 32;
/** The disk's libraries go into port 0, where they run in place, until they fill this much of it. */
const ROOM_IN_PORT_0 = 0x20000;
const FLASH_PORT = 2;
const VARIABLES_MENU = 2;

/**
 * Gets a calculator to the point where its ROM has started up, holds the disk's files, and is about to run the program.
 * All that happens before cycle 0, so that one script suits a program with and without the ROM.
 */
export class Launch {
  /** The variables that came from transfer files, and those that did not. */
  readonly filed: string[] = [];
  readonly unfiled: string[] = [];
  /** What came from the ports' folders. */
  readonly portFiles: { port: number; key: string; file: string }[] = [];
  private currentErrands: Errands | undefined;

  constructor(
    private readonly operator: Operator,
    private readonly disk: Disk,
    private readonly request: Request,
  ) {}

  run(): Placement {
    const { operator, request } = this;
    operator.reachStack();
    this.storeVariables();
    // Libraries come before any text, which may use their commands.
    this.installLibraries();
    this.fillPorts();
    this.storeTexts();
    const object = request.content instanceof Uint8Array ? request.content : objectOf(this.errands, request.content);
    const opened = this.open(object);
    const program = opened ? this.commandFor(object) : object;
    if (!opened) this.enterArguments();
    this.currentErrands?.finish();

    // The ROM's clock is in timer 2, so a pause gives each seed its own time of day.
    operator.run((seededValue(request.seed, 'pause') % 0x10000) / 0x2000);
    const { whole, offset, start } = request.endsWithProgram
      ? endingWith(program)
      : { whole: program, offset: 0, start: 0 };
    const address = operator.start(whole, start) + offset;
    return { object, address: opened?.() ?? address };
  }

  /** Most programs need none. */
  private get errands(): Errands {
    return (this.currentErrands ??= Errands.begin(this.operator));
  }

  private storeVariables(): void {
    const { home } = this.disk;
    const { path, content } = this.request;
    let room = (LARGEST_PROGRAM - (content instanceof Uint8Array ? content.length : 2 * content.text.length)) / 2;
    const stores: Item[] = [];
    for (const name of home.names()) {
      const value = home.recall(name)!;
      const size = value.length + 4 * name.length + VARIABLE_OVERHEAD;
      if (name === path || ROM_VARIABLES.includes(name) || this.filed.includes(name) || size > room) continue;
      stores.push(...storing(value, nameObject(name)));
      this.filed.push(name);
      room -= size;
    }
    if (stores.length === 0) return;
    this.operator.start(programOf(...stores));
    this.operator.awaitIdle();
  }

  private installLibraries(): void {
    const { path, content } = this.request;
    const installed = new Set<string>();
    let room = ROOM_IN_PORT_0;
    if (isObjectOf(Prologue.Library, content)) {
      this.install(content, 0);
      installed.add(keyOfLibrary(content));
    }
    for (const item of this.disk.libraries(path)) {
      const library = item.content as Uint8Array;
      // A folder often holds several builds of one library.
      if (installed.has(keyOfLibrary(library))) continue;
      installed.add(keyOfLibrary(library));
      room -= library.length;
      blaming(item.path, () => this.install(library, room >= 0 ? 0 : FLASH_PORT));
    }
  }

  /** Stores a library, and does for it what a warm start would. */
  private install(object: Uint8Array, port: number): void {
    const { id, configuration } = new Library(readerOf(object), 0);
    this.errands.run(Word.Quote, object, realObject(decimal(port)), Word.UserStore);
    this.errands.run(realObject(decimal(id)), Word.UserAttach);
    if (configuration === undefined) return;
    this.errands.run(Word.Quote, object);
    const { ram } = this.errands;
    ram.pushSaved(ram.popSaved() + configuration);
    this.errands.run(Word.Evaluate);
  }

  private fillPorts(): void {
    const items = PORTS.flatMap((port) => this.disk.port(port).map((item) => ({ port, item })));
    const isLibrary = ({ item }: (typeof items)[number]): boolean => isObjectOf(Prologue.Library, item.content);
    for (const { port, item } of [...items.filter(isLibrary), ...items.filter((other) => !isLibrary(other))]) {
      if (item.path === this.request.path) continue;
      const key = blaming(item.path, () => this.storeInPort(port, item));
      this.portFiles.push({ port, key, file: item.name });
    }
  }

  private storeInPort(port: number, { name, content }: DiskItem): string {
    if (isObjectOf(Prologue.Library, content)) {
      this.install(content, port);
      return keyOfLibrary(content);
    }
    const target = joinNibbles(nameObject(String(port), Prologue.Tagged), nameObject(name));
    this.errands.run(...storing(objectOf(this.errands, content), target, Word.UserStore));
    return name;
  }

  private storeTexts(): void {
    for (const { path, name, content } of this.disk.texts(this.request.path)) {
      blaming(path, () => this.errands.run(...storing(objectOf(this.errands, content), nameObject(name))));
      this.unfiled.push(name);
    }
  }

  /** Shows the menu of a library, or enters a directory. If it was either, gives a function that finds it in memory. */
  private open(object: Uint8Array): (() => number) | undefined {
    const { ram, board } = this.operator;
    if (isObjectOf(Prologue.Library, object)) {
      this.errands.run(realObject(decimal(new Library(readerOf(object), 0).id)), Word.UserMenu);
      const stored = (): Uint8Array => objectsInRam(board).find(({ key }) => key === keyOfLibrary(object))!.object;
      return () => stored().byteOffset - board.memory.bytes.byteOffset;
    }
    if (!isObjectOf(Prologue.Directory, object) || !this.request.entersDirectory) return undefined;
    const name = this.nameForDirectory();
    this.errands.run(...storing(object, nameObject(name)), nameObject(name));
    this.errands.run(realObject(decimal(VARIABLES_MENU)), Word.UserMenu);
    this.unfiled.push(name);
    return () => ram.read(Cell.CurrentDirectory);
  }

  /** Its file's name, as far as that can be a variable's and is not taken. */
  private nameForDirectory(): string {
    const stem = fromUnicode(withoutExtension(nameOf(this.request.path))).replace(/[^\w.]|_|^[\d.]+/g, '');
    let name = stem.slice(0, 100) || 'PROGRAM';
    while ([...ROM_VARIABLES, ...this.filed, ...this.unfiled].includes(name)) name += '.DIR';
    return name;
  }

  /** For a library or a directory, the arguments are what runs. */
  private commandFor(opened: Uint8Array): Uint8Array {
    const { commandLine, endsWithProgram } = this.request;
    if (commandLine) return programOf(blaming(ARGUMENTS, () => compile(this.errands, commandLine)));
    return endsWithProgram ? programOf(programToEndWith(menuOf(opened)).action) : programOf();
  }

  private enterArguments(): void {
    const { commandLine } = this.request;
    if (commandLine) blaming(ARGUMENTS, () => this.errands.run(compile(this.errands, commandLine)));
  }
}

function storing(value: Uint8Array, name: Uint8Array, store = Word.Store): Item[] {
  return [Word.Quote, value, Word.Quote, name, store];
}
