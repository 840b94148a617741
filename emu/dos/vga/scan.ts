import type { Stateful, StateFields } from '../../core/state.ts';
import { PlanesCopy } from './planes.ts';
import { VgaRegisters, type Palette } from './registers.ts';

/** The palette that was in force above a scan line. */
export interface Band {
  readonly endLine: number;
  readonly palette: Palette;
}

/** All that is needed to draw a completed scan, should anyone ask for it. */
export class Scan implements Stateful {
  readonly registers = new VgaRegisters();
  readonly copy = new PlanesCopy();
  startAddress = 0;
  blanked = false;
  /** From the top. The last reaches the bottom of the screen. */
  bands: Band[] = [];

  get planes(): Int32Array {
    return this.copy.words;
  }

  syncState(state: StateFields): void {
    state.child('registers', this.registers);
    state.array('planes', this.planes);
    this.startAddress = state.number('startAddress', this.startAddress);
    this.blanked = state.boolean('blanked', this.blanked);
    this.bands = state.frozen('bands', this.bands);
  }
}
