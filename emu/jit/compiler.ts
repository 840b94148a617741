import { Builder } from './builder.ts';
import { discover } from './discover.ts';
import { Until, type FrontEnd, type Helper } from './front-end.ts';
import { layOut } from './layout.ts';
import { instantiate } from './module.ts';
import { Report } from './parts.ts';
import { Profile, type Hotspots } from './profile.ts';
import { Region, Regions } from './regions.ts';

const REGION_SIZE = 600;
const CROSSINGS_PER_SAMPLE = 17;
const MOST_REMEMBERED = 4096;

/** Runs a processor through compiled regions where there are any, and through its interpreter between them. */
export class Compiler {
  /** How many instructions have run as compiled code. */
  compiledInstructions = 0;
  private readonly regions: Regions;
  private readonly profile: Profile;
  private readonly crossingProfile = new Profile(false);
  private crossings = 0;
  private readonly report: Int32Array;
  /** Locations whose instruction is known not to compile. It is interpreted alone, since the next may be an entry. */
  private readonly interpreted = new Set<number>();
  private readonly loopHeads = new Set<number>();
  private lastRegion: Region | undefined;
  /** What helpers have added to the slice during the current region. */
  private sliceChange = 0;
  private isRefused: boolean;

  constructor(
    private readonly front: FrontEnd,
    isEager: boolean,
  ) {
    const { memory } = front;
    this.regions = new Regions(front);
    this.profile = new Profile(isEager);
    this.report = new Int32Array(memory.buffer, memory.reserve(4 * Report.Count), Report.Count);
    this.isRefused = !memory.wasmMemory;
  }

  /** False where the host has refused WebAssembly. */
  get isUsable(): boolean {
    return !this.isRefused;
  }

  /** Runs until the slice is spent, or the processor is no longer calm. */
  run(): void {
    const { front } = this;
    const { clock, processor } = front;
    while (clock.remaining > 0 && front.isCalm() && !this.isRefused) {
      const { location } = front;
      const region = this.regions.find(location);
      if (region) {
        this.runRegion(region, location);
        if (region.isThrifty && ++this.crossings % CROSSINGS_PER_SAMPLE === 0) this.noteCrossings(location);
      } else if (this.interpreted.has(location)) front.interpret(Until.Next);
      else {
        const before = processor.instructions;
        front.interpret(Until.Jump);
        const hotspots = this.profile.countInterpreted(location, processor.instructions - before);
        if (hotspots) this.addRegion(hotspots);
      }
    }
  }

  /**
   * Compiles the next instruction alone, and executes it. This is how single-instruction vectors reach the compiler.
   * False if the interpreter had to take it.
   */
  runOne(): boolean {
    const before = this.compiledInstructions;
    const { location } = this.front;
    this.front.clock.beginSlice(Infinity);
    const region = this.compile([location], 1);
    if (region?.entries.includes(location)) this.runRegion(region, location);
    else this.front.interpret(Until.Next);
    return this.compiledInstructions > before;
  }

  /** Bytes that may be code have changed. */
  invalidate(address: number, length: number): void {
    this.report[Report.Disturbed] = 1;
    this.regions.invalidate(address, length);
  }

  private runRegion(region: Region, location: number): void {
    const { front, report } = this;
    this.lastRegion = region;
    this.sliceChange = report[Report.Interpret] = report[Report.Disturbed] = 0;
    front.enter();
    front.leave(region.run(location, front.clock.remaining));
    const count = report[Report.Instructions];
    front.clock.remaining = report[Report.Remaining] + this.sliceChange;
    front.processor.instructions += count;
    this.compiledInstructions += count;
    this.profile.countCompiled(count);
    if (count === 0 || report[Report.Interpret]) front.interpret(Until.Next);
  }

  /** A hot loop that keeps crossing between thrifty regions earns one of its own. */
  private noteCrossings(location: number): void {
    const hotspots = this.crossingProfile.countInterpreted(location, CROSSINGS_PER_SAMPLE);
    if (hotspots && !hotspots.isWide) this.addRegion(hotspots);
  }

  private addRegion({ seeds, isWide }: Hotspots): void {
    // Taking in the region that ran last joins code that is linked only by computed jumps.
    const joined = isWide ? [] : (this.lastRegion?.entries ?? []);
    const region = this.compile([...seeds, ...joined], REGION_SIZE, isWide);
    if (region) this.regions.add(region);
  }

  private compile(seeds: number[], size: number, isThrifty = false): Region | undefined {
    const { front, regions, interpreted } = this;
    const builder = new Builder(this.report.byteOffset, size === 1);
    const { fetch, pages } = front.fetcher(builder);
    const spans = discover(builder, {
      seeds,
      size,
      isThrifty,
      isLeftOut: (location) => isThrifty && regions.find(location) !== undefined,
      fetch,
      loopHeads: this.loopHeads,
      isVolatile: (fetched) => regions.isVolatile(fetched),
    });
    const { body, entries } = layOut(builder);
    for (const known of [interpreted, this.loopHeads]) if (known.size > MOST_REMEMBERED) known.clear();
    for (const entry of entries) if (entry.size === 0) interpreted.add(entry.location);
    const locations = entries.filter((entry) => entry.size > 0).map(({ location }) => location);
    if (locations.length === 0) return undefined;

    const helpers = builder.helpers.map((helper) => this.withClock(helper));
    const run = instantiate({ body, locals: builder.locals, helpers }, front.memory.wasmMemory!);
    this.isRefused = !run;
    return run && new Region(run, locations, spans, pages, isThrifty, front.memory.bytes);
  }

  private withClock(helper: Helper): Helper {
    const { front, report } = this;
    const { clock } = front;
    return (a, b, c, remaining) => {
      clock.remaining = remaining;
      const result = helper(a, b, c, remaining);
      this.sliceChange += clock.remaining - remaining;
      if (clock.remaining !== remaining || !front.isCalm()) report[Report.Disturbed] = 1;
      return result;
    };
  }
}
