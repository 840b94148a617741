/** Leaving compiled code and coming back takes as long as the interpreter takes for this many instructions. */
const EXIT_COST = 3;
/** And filling a record, as this many. */
const FILL_COST = 4;
const MOST_GAIN = 12_000;
const SHORTEST_REST = 3000;
const LONGEST_REST = 200_000;
const GROWTH_OF_REST = 4;

/**
 * Whether compiled code is paying its way. Where nearly every instruction is handed back, as in a loop of faults, or
 * runs only once, the interpreter is quicker left alone.
 */
export class Payoff {
  /** Instructions for the interpreter that come before compiled code is tried again. */
  rest = 0;
  /** Instructions that compiled code has run, less the cost of its exits and its records, lately. */
  private gain = 0;
  /** It grows for as long as compiled code goes on losing. */
  private nextRest = SHORTEST_REST;

  noteFill(): void {
    this.gain -= FILL_COST;
  }

  noteRun(instructions: number, needsInterpreter: boolean): void {
    this.gain = Math.min(this.gain + instructions - (needsInterpreter ? EXIT_COST : 0), MOST_GAIN);
    if (this.gain === MOST_GAIN) this.nextRest = SHORTEST_REST;
    if (this.gain > -MOST_GAIN) return;
    this.gain = 0;
    this.rest = this.nextRest;
    this.nextRest = Math.min(GROWTH_OF_REST * this.nextRest, LONGEST_REST);
  }
}
