/** Instructions that are interpreted before compiling is first thought of: a short run is quicker without. */
const FIRST_PERIOD = 100_000;
/** And between two compilations, which bounds the time that any guest can make the compiler take. */
const PERIOD = 50_000;
const EAGER_STEP = 50;
/** Coprime to most loops' lengths. */
const SAMPLE_EVERY = 7;
/** The interpreter always has the ends of slices, and the interrupts. Below this share, nothing more is compiled. */
const TOLERATED_SHARE = 1 / 256;
const MOST_SEEDS = 16;

/** Watches where the interpreter spends its time, and says when and what to compile. */
export class Profile {
  private readonly samples = new Map<number, number>();
  private blocks = 0;
  private interpreted = 0;
  private compiled = 0;
  private period: number;

  /** An eager profile asks for compilation almost at once, and slows down only as it goes on. */
  constructor(isEager: boolean) {
    this.period = isEager ? EAGER_STEP : FIRST_PERIOD;
  }

  countCompiled(instructions: number): void {
    this.compiled += instructions;
  }

  /** Counts a block that had no compiled code. Now and then, returns the hottest locations, hottest first. */
  countInterpreted(location: number, instructions: number): number[] | undefined {
    const { samples } = this;
    if (++this.blocks % SAMPLE_EVERY === 0) samples.set(location, (samples.get(location) ?? 0) + 1);
    if ((this.interpreted += instructions) < this.period) return undefined;
    const matters = this.interpreted > this.compiled * TOLERATED_SHARE;
    const hottest = [...samples].sort((a, b) => b[1] - a[1]).slice(0, MOST_SEEDS);
    samples.clear();
    this.interpreted = this.compiled = 0;
    this.period = Math.min(PERIOD, this.period + EAGER_STEP);
    return matters && hottest.length > 0 ? hottest.map(([seed]) => seed) : undefined;
  }
}
