import type { Runtime } from './builder.ts';
import { Shared, SLOT_SHIFT } from './dispatcher.ts';
import type { Fetched } from './front-end.ts';
import { HandlerBuilder } from './handler-builder.ts';
import { Field, Note } from './records.ts';
import type { Tuning } from './tuning.ts';

/** V8 gives a much larger function to a hasty allocator, which keeps nothing in the host's registers. */
const LARGEST_SET = 160;
/** The shapes that have only this share of the heat between them are not worth a place in the main set. */
const NEGLIGIBLE_SHARE = 0.001;
/** With the regions, this must fit in the dispatcher's table. Past it, the sets are merged. */
const MOST_SETS = 256;
/** A guest that goes on finding new shapes has the rest interpreted. */
const MOST_SHAPES = 8000;

interface Shape {
  readonly example: Fetched;
  /** It jumps to another zone, whose mode may have changed since its record was linked. */
  readonly leavesZone: boolean;
  /** Its handler, or 0. */
  entry: number;
  isWaiting: boolean;
  callsOut: boolean;
  /** That of all its records, when it was last added up. */
  heat: number;
}

/**
 * The first tier: an interpreter in WebAssembly, made from the front end's own translations as shapes are met.
 * New shapes are compiled in small sets. Going from one set to another is slow, so now and then the busiest are
 * gathered into one, with a second for those that call helpers.
 */
export class Handlers {
  private readonly shapes = [new Map<Fetched['shape'], Shape>(), new Map<Fetched['shape'], Shape>()];
  private readonly waiting: Shape[] = [];
  /** The shape that each record was last linked by. */
  private readonly byRecord: Shape[] = [];
  private misses = 0;
  private readonly slots = new Set<number>();

  constructor(
    private readonly runtime: Runtime,
    private readonly tuning: Tuning,
  ) {}

  /** Points a filled record at its handler. False if the interpreter has to take it, for now or for good. */
  link(record: number): boolean {
    const shape = this.shapeOf(record);
    const index = this.runtime.records.indexOf(record);
    while (this.byRecord.length <= index) this.byRecord.push(shape);
    this.byRecord[index] = shape;
    if (shape.isWaiting && ++this.misses >= this.tuning.missesPerSet) this.compileWaiting();
    this.point(record, shape.entry);
    if (shape.entry === 0 && !shape.isWaiting) this.runtime.records.setInterpreted(record);
    return shape.entry !== 0;
  }

  /** Whether a record's handler is still to be compiled. */
  isWaitedFor(record: number): boolean {
    const { records } = this.runtime;
    return records.instruction(record) !== undefined && this.byRecord[records.indexOf(record)].isWaiting;
  }

  /** As `link`, with no wait for more shapes to come. */
  linkNow(record: number): boolean {
    if (this.shapeOf(record).isWaiting) this.compileWaiting();
    return this.link(record);
  }

  /** Makes a new main set, once the time lost outside the old one would have paid for it. False if it is not time. */
  review(): boolean {
    const { shared } = this.runtime.dispatcher;
    const shapeCount = Math.min(LARGEST_SET, this.shapes[0].size + this.shapes[1].size);
    if (shared[Shared.Strays] < this.tuning.straysPerShape * shapeCount) return false;
    shared[Shared.Strays] = 0;
    const busiest = this.all.filter((shape) => shape.entry !== 0);
    for (const shape of busiest) shape.heat = 0;
    this.forEachLinked((record, shape) => (shape.heat += this.runtime.records.heatOf(record)));
    busiest.sort((a, b) => b.heat - a.heat);
    let rest = busiest.reduce((sum, { heat }) => sum + heat, 0);
    const negligible = rest * NEGLIGIBLE_SHARE;
    let count = 0;
    while (rest > negligible) rest -= busiest[count++].heat;
    const chosen = busiest.slice(0, Math.min(count, LARGEST_SET));
    // One call in a loop would keep the record and the fuel out of the host's registers throughout it.
    for (const callsOut of [false, true]) {
      const alike = chosen.filter((shape) => shape.callsOut === callsOut);
      this.compile(alike, true);
    }
    this.relink();
    return true;
  }

  private mergeSets(): void {
    const compiled = this.all.filter((shape) => shape.entry !== 0);
    while (compiled.length > 0) this.compile(compiled.splice(0, LARGEST_SET), false);
    this.relink();
  }

  /** Points every record at the newest handler for its shape, and frees the sets that are left with none. */
  private relink(): void {
    this.forEachLinked((record, shape) => this.point(record, shape.entry));
    const inUse = new Set(this.all.map(({ entry }) => entry >> SLOT_SHIFT));
    for (const slot of this.slots) {
      if (inUse.has(slot)) continue;
      this.slots.delete(slot);
      this.runtime.dispatcher.free(slot);
    }
  }

  private get all(): Shape[] {
    return this.shapes.flatMap((shapes) => [...shapes.values()]);
  }

  private forEachLinked(visit: (record: number, shape: Shape) => void): void {
    const { records } = this.runtime;
    for (let record = records.first; record < records.end; record += Field.Size) {
      if (records.note(record, Note.Handler) !== 0) visit(record, this.byRecord[records.indexOf(record)]);
    }
  }

  private compileWaiting(): void {
    if (this.slots.size >= MOST_SETS) this.mergeSets();
    this.compile(this.waiting.splice(0, LARGEST_SET), this.slots.size === 0);
    this.misses = 0;
  }

  private point(record: number, entry: number): void {
    const { records } = this.runtime;
    const isRegionEntry = records.get(record, Field.Run) !== records.note(record, Note.Handler);
    if (!isRegionEntry) records.set(record, Field.Run, entry);
    records.setNote(record, Note.Handler, entry);
  }

  private shapeOf(record: number): Shape {
    const { records } = this.runtime;
    const example = records.instruction(record)!;
    const leavesZone = example.target !== undefined && records.zoneOf(example.target) !== records.zoneOf(example.next);
    const shapes = this.shapes[leavesZone ? 1 : 0];
    let shape = shapes.get(example.shape);
    if (!shape) {
      shape = { example, leavesZone, entry: 0, heat: 0, callsOut: false, isWaiting: shapes.size < MOST_SHAPES };
      if (!shape.isWaiting) return shape;
      shapes.set(example.shape, shape);
      this.waiting.push(shape);
    }
    return shape;
  }

  private compile(shapes: readonly Shape[], isMain: boolean): void {
    const { dispatcher } = this.runtime;
    const builder = new HandlerBuilder(this.runtime);
    const places = shapes.map((shape) => {
      const place = builder.add(shape.example, shape.leavesZone, shape.heat);
      shape.isWaiting = false;
      shape.callsOut = builder.callsOut;
      return place;
    });
    if (places.every((place) => place === undefined)) return;
    const slot = dispatcher.takeSlot();
    dispatcher.install(slot, builder.finish(slot, isMain));
    this.slots.add(slot);
    for (const [index, place] of places.entries()) {
      if (place !== undefined) shapes[index].entry = (slot << SLOT_SHIFT) | place;
    }
  }
}
