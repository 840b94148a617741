/** Instructions that are interpreted before compiling is first thought of: a short run is quicker without. */
const FIRST_PERIOD = 100_000;
/** And between two compilations, which bounds the time that any guest can make the compiler take. */
const PERIOD = 50_000;
const EAGER_STEP = 50;
/** Coprime to most loops' lengths. */
const SAMPLE_EVERY = 7;
/** The interpreter always has the ends of slices, and the interrupts. Below this share, nothing more is compiled. */
const TOLERATED_SHARE = 1 / 256;
const FEW_SEEDS = 16;
/** A wide program needs many regions, so each is chosen from more samples. */
const WIDE_PERIOD = 400_000;

export interface Hotspots {
  /** Locations, hottest first. */
  readonly seeds: number[];
  /** The time is spread over much code, as in a compiler, rather than spent in a few loops. */
  readonly isWide: boolean;
}

/** Watches where the interpreter spends its time, and says when and what to compile. */
export class Profile {
  private readonly samples = new Map<number, number>();
  private blocks = 0;
  private interpreted = 0;
  private compiled = 0;
  private period: number;

  /** An eager profile asks for compilation almost at once, and slows down only as it goes on. */
  constructor(private readonly isEager: boolean) {
    this.period = isEager ? EAGER_STEP : FIRST_PERIOD;
  }

  countCompiled(instructions: number): void {
    this.compiled += instructions;
  }

  /** Counts a block that had no compiled code. Now and then, says what to compile. */
  countInterpreted(location: number, instructions: number): Hotspots | undefined {
    const { samples } = this;
    if (++this.blocks % SAMPLE_EVERY === 0) samples.set(location, (samples.get(location) ?? 0) + 1);
    if ((this.interpreted += instructions) < this.period) return undefined;
    const matters = this.interpreted > this.compiled * TOLERATED_SHARE;
    const hottest = [...samples].sort((a, b) => b[1] - a[1]);
    const isWide = 2 * total(hottest.slice(0, FEW_SEEDS)) < total(hottest);
    samples.clear();
    this.interpreted = this.compiled = 0;
    this.period = Math.min(isWide ? WIDE_PERIOD : PERIOD, this.period + (this.isEager ? EAGER_STEP : WIDE_PERIOD));
    const seeds = hottest.slice(0, isWide ? undefined : FEW_SEEDS).map(([seed]) => seed);
    return matters && seeds.length > 0 ? { seeds, isWide } : undefined;
  }
}

function total(samples: [location: number, count: number][]): number {
  return samples.reduce((sum, [, count]) => sum + count, 0);
}
