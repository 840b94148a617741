/**
 * What tells the processors apart. Costs are in ticks of the processor's clock, in which a sequential (S)
 * or internal (I) cycle takes one.
 */
export interface Model {
  readonly name: string;
  readonly clockHz: number;
  readonly hasSwap: boolean;
  readonly hasCache: boolean;
  /** A non-sequential (N) read. */
  readonly readTicks: number;
  /** A non-sequential write. */
  readonly writeTicks: number;
  /** What MEMC adds when a run of sequential cycles meets a 16-byte boundary: 0 or 1. */
  readonly boundaryTicks: number;
}

export const ARM2: Model = {
  name: 'arm2',
  clockHz: 8_000_000,
  hasSwap: false,
  hasCache: false,
  readTicks: 2,
  writeTicks: 2,
  boundaryTicks: 1,
};

/** Every read is taken to hit the cache. Writes go through to memory, which runs at half the speed. */
export const ARM3: Model = {
  name: 'arm3',
  clockHz: 25_000_000,
  hasSwap: true,
  hasCache: true,
  readTicks: 1,
  writeTicks: 4,
  boundaryTicks: 0,
};

/** The more capable comes first, as `MachineType.cpus` wants. */
export const ARM_MODELS: readonly Model[] = [ARM3, ARM2];
