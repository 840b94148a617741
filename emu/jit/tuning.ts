/**
 * When to compile. Compiled code may read no clock, so time is reckoned in runs of a handler. Each figure is about what
 * the work that it stands for costs, so that nothing is compiled until the lack of it has cost as much.
 */
export interface Tuning {
  /** Instructions that are interpreted before anything is compiled: a short run is quicker without. */
  readonly warmUp: number;
  /** Instructions interpreted for want of a handler, before a set is made. */
  readonly missesPerSet: number;
  /** Calls of the lesser sets, for each shape, before they are gathered into one. */
  readonly straysPerShape: number;
  /** Runs of handlers between looks at the records' heat. */
  readonly reviewPeriod: number;
  /** The heat at which an instruction earns a region, which is also what compiling it costs. */
  readonly hot: number;
  /** The most instructions in a region, and in one that is compiled for speed at any cost. */
  readonly largestRegion: number;
  readonly largestTightRegion: number;
}

export const THRIFTY: Tuning = {
  warmUp: 12_000,
  missesPerSet: 200,
  straysPerShape: 4000,
  reviewPeriod: 100_000,
  hot: 50_000,
  largestRegion: 400,
  largestTightRegion: 160,
};

/** For `--engine jit`, which is there to put the compiler to the test. */
export const EAGER: Tuning = {
  ...THRIFTY,
  warmUp: 0,
  missesPerSet: 30,
  straysPerShape: 20,
  reviewPeriod: 300,
  hot: 16,
};
