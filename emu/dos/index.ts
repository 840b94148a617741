import type { MachineType } from '../core/machine.ts';
import { describeProgram, recogniseProgram } from './kernel/executable.ts';
import { KEYBOARD } from './keys.ts';
import { DosMachine } from './machine.ts';

export const DOS: MachineType = {
  id: 'dos',
  title: 'DOS PC',
  cpus: [
    { name: '386', clockHz: 66_000_000 },
    { name: '286', clockHz: 12_000_000 },
  ],
  timingRevision: 1,
  keyboard: KEYBOARD,
  mouseButtons: { left: 'left', middle: 'middle', right: 'right' },
  recognise: recogniseProgram,
  describe: describeProgram,
  create: (chassis, options) => new DosMachine(chassis, options),
};
