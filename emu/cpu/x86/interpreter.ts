import { Until } from '../../jit/front-end.ts';
import { add, divide, divideSigned, multiply, multiplyInto, shift, subtract } from './arithmetic.ts';
import { Cache } from './code-cache.ts';
import type { Core } from './core.ts';
import { DIVIDE_ERROR, SEGMENT_OVERRUN, type Fault } from './fault.ts';
import { Access, Kind, Op, type Instruction } from './instruction.ts';
import { executeRare } from './rare.ts';
import { Flag, Segment, Word } from './registers.ts';

/**
 * Makes a function that executes at least one instruction, and stops at any `Fault`. A throw takes as long as
 * hundreds of instructions, so the common faults are returned instead. It is a closure so that the JavaScript engine can
 * take the processor's arrays as constants.
 *
 * The common operations share one place that fetches operands and one that stores the result, which keeps this
 * function small enough for the JavaScript engine to inline both.
 */
export function createInterpreter(cpu: Core): (until: Until) => Fault | undefined {
  const { words, clock, decoder, is286 } = cpu;
  const { instructions, addresses } = cpu.code.narrow;
  const { taken } = cpu.timing;
  const guarded = cpu.protection.memory;
  /** A jump beyond the code segment is the jump's own fault. */
  const landing = ({ jumpMask }: Instruction, offset: number): number => {
    if (cpu.isGuarded) guarded.checkCodeOffset(offset & jumpMask);
    return offset & jumpMask;
  };
  return function interpret(until) {
    let { ip } = cpu;
    let next: number;
    let fault: Fault | void;
    do {
      const start = ip;
      let instruction: Instruction;
      if (cpu.isGuarded) {
        cpu.beginInstruction(start);
        instruction = guarded.fetch(start);
      } else {
        const address = (words[Word.Bases + Segment.CS] + start) & decoder.addressMask;
        instruction = instructions[address & (Cache.Slots - 1)];
        if (addresses[address & (Cache.Slots - 1)] !== address) {
          if (address === 0) {
            cpu.ip = cpu.start = start;
            if (cpu.bus.enterNull?.()) return undefined;
          }
          instruction = cpu.code.at(address);
        }
      }
      const { target, source, access, op } = instruction;
      next = (start + instruction.length) | 0;
      cpu.instructions++;
      clock.remaining -= instruction.cycles;
      cpu.start = start;
      ip = next & instruction.codeMask;
      if (next > 0x10000 && is286) return SEGMENT_OVERRUN;

      // Conditional jumps are common, and have no operands to fetch.
      if (op === Op.JumpIf) {
        if (cpu.holds(instruction.condition)) {
          ip = landing(instruction, next + target.value);
          clock.remaining -= taken;
        }
        continue;
      }

      const unused = target.down;
      let left = target.word === Word.Zero ? target.value : (words[target.word] << target.up) >> unused;
      let right = source.value;
      let offset = 0;
      if (source.word !== Word.Zero) right = (words[source.word] << source.up) >> source.down;
      else if (source.kind === Kind.Live) right = cpu.liveValue(source);
      if (access !== Access.None) {
        const index = words[instruction.index] << instruction.scale;
        const { liveDisplacement } = instruction;
        const displacement =
          liveDisplacement === undefined ? instruction.displacement : cpu.liveValue(liveDisplacement);
        offset = (words[instruction.base] + index + displacement) & instruction.addressMask;
        if (access !== Access.AddressOnly) {
          const { size } = access === Access.Source ? source : target;
          if (is286 && offset + size > 0x10000) return SEGMENT_OVERRUN;
          const value =
            access === Access.Update && cpu.isGuarded
              ? cpu.readToUpdate(instruction.segment, offset, size)
              : cpu.read(instruction.segment, offset, size);
          if (access === Access.Source) right = value;
          else left = value;
        }
      }

      // A case that breaks has a result for the target; one that continues has not.
      let result: number;
      switch (op) {
        case Op.Mov:
        case Op.Movsx:
          result = right;
          break;
        case Op.Movzx:
          result = right & (-1 >>> source.down);
          break;
        case Op.Lea:
          result = offset;
          break;
        case Op.Add:
        case Op.Adc:
          result = add(words, left, right, op === Op.Adc ? words[Word.Carry] : 0, unused);
          break;
        case Op.Sub:
        case Op.Sbb:
        case Op.Cmp:
          result = subtract(words, left, right, op === Op.Sbb ? words[Word.Carry] : 0, unused);
          if (op === Op.Cmp) continue;
          break;
        case Op.And:
        case Op.Or:
        case Op.Xor:
        case Op.Test:
          result = op === Op.Xor ? left ^ right : op === Op.Or ? left | right : left & right;
          words[Word.Result] = result;
          words[Word.Carry] = words[Word.Overflow] = words[Word.Adjust] = 0;
          if (op === Op.Test) continue;
          break;
        case Op.Inc:
          words[Word.Result] = result = ((left + 1) << unused) >> unused;
          words[Word.Overflow] = result & ~left;
          words[Word.Adjust] = (left ^ result) & Flag.Adjust;
          break;
        case Op.Dec:
          words[Word.Result] = result = ((left - 1) << unused) >> unused;
          words[Word.Overflow] = left & ~result;
          words[Word.Adjust] = (left ^ result) & Flag.Adjust;
          break;
        case Op.Not:
          result = ~left;
          break;
        case Op.Neg:
          result = subtract(words, 0, left, 0, unused);
          break;
        case Op.Rol:
        case Op.Ror:
        case Op.Rcl:
        case Op.Rcr:
        case Op.Shl:
        case Op.Shr:
        case Op.Sar:
          if ((right & 31) === 0) continue;
          if (source.kind === Kind.Register) clock.remaining -= cpu.timing.shiftStep * (right & 31);
          result = shift(words, op, left, right & 31, unused);
          break;
        case Op.ImulInto:
          if (instruction.extra.kind !== Kind.None) left = instruction.extra.value;
          result = multiplyInto(words, left, right, unused);
          break;
        case Op.Mul:
        case Op.Imul:
          multiply(cpu, left, instruction.size, op === Op.Imul);
          continue;
        case Op.Div:
          if (!divide(cpu, left, instruction.size)) return DIVIDE_ERROR;
          continue;
        case Op.Idiv:
          if (!divideSigned(cpu, left, instruction.size)) return DIVIDE_ERROR;
          continue;
        case Op.Xchg:
          cpu.setRegister(source, left);
          result = right;
          break;

        case Op.Push:
          cpu.push(target.kind === Kind.Segment ? left & 0xffff : left, instruction.size);
          continue;
        case Op.Pop:
          result = cpu.pop(instruction.size);
          // An address made from ESP uses its value after the pop.
          if (instruction.base === Word.SP) offset = (offset + instruction.size) | 0;
          break;
        case Op.Call:
        case Op.CallTo:
          cpu.push(ip, instruction.size);
          ip = landing(instruction, op === Op.Call ? next + left : left);
          continue;
        case Op.Ret:
          ip = landing(instruction, cpu.pop(instruction.size));
          if (left !== 0) cpu.dropFromStack(left & 0xffff);
          continue;
        case Op.Jump:
        case Op.JumpTo:
          ip = landing(instruction, op === Op.Jump ? next + left : left);
          continue;
        case Op.Loop:
        case Op.Loope:
        case Op.Loopne: {
          const counter = (words[Word.CX] - 1) & instruction.addressMask;
          if (counter !== 0 && (op === Op.Loop || (words[Word.Result] === 0) === (op === Op.Loope))) {
            ip = landing(instruction, next + left);
            clock.remaining -= taken;
          }
          words[Word.CX] = (words[Word.CX] & ~instruction.addressMask) | counter;
          continue;
        }

        default:
          cpu.ip = ip;
          fault = executeRare(cpu, instruction, left, right, offset);
          if (fault) return fault;
          ip = cpu.ip;
          continue;
      }
      if (target.kind !== Kind.Memory) cpu.setRegister(target, result);
      else if (is286 && offset + target.size > 0x10000) return SEGMENT_OVERRUN;
      else cpu.write(instruction.segment, offset, target.size, result);
    } while (
      clock.remaining > 0 &&
      !cpu.attention &&
      (until === Until.SliceEnd || (until === Until.Jump && ip === next))
    );
    cpu.ip = ip;
    return undefined;
  };
}
