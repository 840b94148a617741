// A program that waits for an interrupt reads a variable over and over. Nothing can change that before the slice ends,
// so a region counts the remaining passes of such a loop in place of making them.
import { add, divide, load, mul, store, sub } from '../../../jit/wasm.ts';
import { ALWAYS, isComparison, Kind, Operand, Operation, Shift, type Instruction } from '../decode.ts';
import { C, N, PC, V, Z } from '../registers.ts';
import { Slot } from './operands.ts';
import { Status, type State } from './state.ts';

/** What an instruction reads and writes: a bit for each register, and the flags above those. */
interface Uses {
  readonly reads: number;
  readonly writes: number;
}

/** The latest instructions on a path through a region, as far back as they change nothing but registers and flags. */
interface Trail {
  readonly steps: readonly (Uses & { readonly location: number; readonly cyclesBefore: number })[];
  readonly cycles: number;
}

const TRAIL = Symbol('trail');
const NO_TRAIL: Trail = { steps: [], cycles: 0 };
const FLAGS_SHIFT = 16;
/** By pairs of opposite conditions. */
const FLAGS_TESTED = [Z, C, N, V, C | Z, N | V, N | V | Z, 0];

/** Call it before each instruction is translated. */
export function extendTrail(state: State): void {
  const { builder } = state;
  const { location } = builder;
  if (typeof location !== 'number') return;
  const trail = builder.recall<Trail>(TRAIL);
  const uses = state.reachesDevices ? undefined : usesOf(state.instruction);
  if (!uses) return trail && builder.remember(TRAIL, undefined);
  const { steps, cycles } = trail ?? NO_TRAIL;
  builder.remember(TRAIL, {
    steps: [...steps, { ...uses, location, cyclesBefore: cycles }],
    cycles: cycles + (builder.operand(Slot.Cycles) as number),
  });
}

/** Takes a branch. If that ends a pass which the next would only repeat, as many as fit in the slice are skipped. */
export function takeBranch(state: State): void {
  const { builder } = state;
  const trail = builder.recall<Trail>(TRAIL);
  if (!trail) return builder.takeJump();
  const { steps } = trail;
  const cycles = trail.cycles + (builder.operand(Slot.ExtraCycles) as number);
  const top = steps.findIndex(({ location }) => location === builder.instruction.target);
  if (top < 0 || dependsOnItself(steps.slice(top))) {
    builder.remember(TRAIL, { steps, cycles });
    return builder.takeJump();
  }
  const cyclesPerPass = cycles - steps[top].cyclesBefore;
  const passes = builder.hold(divide(sub(builder.remaining, 1), cyclesPerPass, true));
  const skipped = state.statusAddress(Status.Skipped);
  builder.emit(store(4, skipped, 0, add(load(4, skipped), mul(passes, steps.length - top))));
  builder.spend(mul(passes, cyclesPerPass));
  builder.jumpTo(steps[top].location);
}

/** Whether a pass reads anything that the pass before has written. */
function dependsOnItself(pass: readonly Uses[]): boolean {
  let inputs = 0;
  let written = 0;
  for (const { reads, writes } of pass) {
    inputs |= reads & ~written;
    written |= writes;
  }
  return (inputs & written) !== 0;
}

/** `undefined` for all but the plain instructions that waiting takes, each of which has a fixed cost. */
function usesOf(instruction: Instruction): Uses | undefined {
  const { kind, condition, operation, operand, rd, rn, rm } = instruction;
  if (kind === Kind.Branch) {
    return instruction.link ? undefined : { reads: FLAGS_TESTED[condition >> 1] << FLAGS_SHIFT, writes: 0 };
  }
  const hasRm = operand !== Operand.Immediate;
  const isOddOperand =
    operand === Operand.ShiftedByRegister || (hasRm && (rm === PC || instruction.shift === Shift.Rrx));
  if (condition !== ALWAYS || rd === PC || isOddOperand) return undefined;
  const second = hasRm ? 1 << rm : 0;
  if (kind === Kind.Transfer && instruction.load && !instruction.writeBack) {
    return { reads: (1 << rn) | second, writes: 1 << rd };
  }
  if (kind !== Kind.Data || (operation >= Operation.Adc && operation <= Operation.Rsc)) return undefined;
  const first = operation === Operation.Mov || operation === Operation.Mvn ? 0 : 1 << rn;
  const result = isComparison(operation) ? 0 : 1 << rd;
  return { reads: first | second, writes: result | (flagsSetBy(instruction) << FLAGS_SHIFT) };
}

function flagsSetBy({ status, operation, amount }: Instruction): number {
  if (!status) return 0;
  const isArithmetic =
    (operation >= Operation.Sub && operation <= Operation.Rsc) ||
    operation === Operation.Cmp ||
    operation === Operation.Cmn;
  if (isArithmetic) return N | Z | C | V;
  // A logical operation takes its carry from the shifter, if that has done anything.
  return amount === 0 ? N | Z : N | Z | C;
}
