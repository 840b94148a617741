import type { MachineType } from '../core/machine.ts';
import { ARM_MODELS } from '../cpu/arm2/models.ts';
import { Archimedes } from './archimedes.ts';
import { KEYBOARD } from './devices/keys.ts';
import { recognise, unwrap, UTILITY } from './formats.ts';
import { load } from './loader.ts';

export const RISCOS: MachineType = {
  id: 'riscos',
  title: 'RISC OS Archimedes',
  cpus: ARM_MODELS,
  timingRevision: 1,
  keyboard: KEYBOARD,
  mouseButtons: { select: 'left', menu: 'middle', adjust: 'right' },
  recognise,

  describe(file) {
    const { type, bytes, format, refusal } = unwrap(file);
    const facts = { format: `RISC OS ${format}`, image: `${bytes.length} bytes` };
    return refusal ? { ...facts, refused: refusal } : { ...facts, entry: type === UTILITY ? 'in the RMA' : '&8000' };
  },

  create(chassis, options) {
    const machine = new Archimedes(chassis, options);
    if (options.program) load(machine, options.program, options.args);
    // Setting up takes no emulated time.
    chassis.clock.spend(-chassis.clock.now);
    return machine;
  },
};
