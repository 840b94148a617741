import type { MachineType } from './core/machine.ts';

/** Every machine. When two are equally sure of a file, the earlier one takes it. */
export const MACHINES: readonly MachineType[] = [];
