import type { MachineType } from '../core/machine.ts';
import { SATURN_CLOCK_HZ } from '../cpu/saturn/saturn.ts';
import { Calculator } from './calculator.ts';
import { isRom } from './flash.ts';
import { HP49_KEYBOARD } from './keys.ts';
import { describeTransferFile, familyOf } from './transfer-file.ts';

export const HP49: MachineType = {
  id: 'hp49',
  title: 'HP 49G',
  cpus: [{ name: 'saturn', clockHz: SATURN_CLOCK_HZ }],
  timingRevision: 1,
  keyboard: HP49_KEYBOARD,
  isRom,
  recognise: ({ name, bytes }) => (familyOf(bytes) ? 3 : /\.(hp|49g?)$/i.test(name) ? 2 : 0),
  describe: ({ bytes }) => describeTransferFile(bytes),
  create: (chassis, options) => new Calculator(chassis, options),
};
