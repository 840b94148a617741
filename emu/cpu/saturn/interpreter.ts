import { Until } from '../../jit/front-end.ts';
import { ADDRESS_MASK } from './bus.ts';
import { Flow, Slot } from './code-cache.ts';
import { RETURNS } from './decode.ts';
import { Span, spanOf } from './fields.ts';
import { CYCLES_TO_JUMP } from './instruction-set.ts';
import { Op } from './operations.ts';
import type { Saturn } from './saturn.ts';
import { executeRare } from './rare-operations.ts';

/**
 * Executes instructions as far as it is asked, within the clock's slice. Anything that needs the attention of
 * `Saturn.run`, such as an interrupt, ends the slice. An instruction spends its cycles before it acts.
 */
export function interpret(cpu: Saturn, until: Until): void {
  const { registers, clock, alu, port, cache, spans } = cpu;
  const { words } = registers;
  const { slots } = cache;
  let pc = registers.pc;
  let next: number;
  let executed = 0;

  do {
    let slot = pc * Slot.Size;
    if (slots[slot + Slot.Action] === Op.Undecoded) slot = cache.fill(pc);
    const action = slots[slot + Slot.Action];
    const flow = slots[slot + Slot.Flow];
    const x = (action >> 8) & 0xff;
    const y = (action >> 16) & 0xff;
    const span = spanOf(action >> 24, registers.p);
    clock.remaining -= ((flow >> Flow.CyclesShift) & Flow.CyclesMask) + ((flow >> 31) & registers.p);
    pc = next = flow & ADDRESS_MASK;
    executed++;

    // Only conditional jumps leave the switch by its end.
    let taken: boolean;
    switch (action & 0xff) {
      case Op.Add:
        alu.add(x, span, words[y], words[y + 1], registers.decimal);
        continue;
      case Op.Subtract:
        alu.subtract(x, span, words[y], words[y + 1], registers.decimal);
        continue;
      case Op.SubtractFrom:
        alu.subtractFrom(x, span, words[y], words[y + 1]);
        continue;
      case Op.Increment:
        alu.addSmall(x, span, 1, registers.decimal);
        continue;
      case Op.Decrement:
        alu.addSmall(x, span, -1, registers.decimal);
        continue;
      case Op.AddConstant:
        alu.addConstant(x, span, slots[slot + Slot.Value]);
        continue;
      case Op.SubtractConstant:
        alu.addConstant(x, span, -slots[slot + Slot.Value]);
        continue;
      case Op.Negate:
        alu.subtractFrom(x, span, 0, 0);
        continue;
      case Op.Complement:
        alu.complement(x, span);
        continue;
      case Op.Clear:
        alu.put(x, span, 0, 0);
        continue;
      case Op.Copy:
        alu.put(x, span, words[y], words[y + 1]);
        continue;
      case Op.Exchange:
        alu.exchange(x, y, span);
        continue;
      case Op.And:
        alu.put(x, span, words[x] & words[y], words[x + 1] & words[y + 1]);
        continue;
      case Op.Or:
        alu.put(x, span, words[x] | words[y], words[x + 1] | words[y + 1]);
        continue;
      case Op.ShiftLeft:
        alu.shiftLeft(x, span);
        continue;
      case Op.ShiftRight:
        alu.shiftRight(x, span, 4);
        continue;
      case Op.ShiftRightBit:
        alu.shiftRight(x, span, 1);
        continue;
      case Op.RotateLeft:
        alu.rotateLeft(x);
        continue;
      case Op.RotateRight:
        alu.rotateRight(x);
        continue;
      case Op.LoadConstant:
        alu.loadConstant(x, span, slots[slot + Slot.Value], slots[slot + Slot.Extra]);
        continue;
      case Op.ClearBit:
        words[x] &= ~(1 << slots[slot + Slot.Value]);
        continue;
      case Op.SetBit:
        words[x] |= 1 << slots[slot + Slot.Value];
        continue;

      case Op.Load:
        registers.pc = pc;
        port.load(x, span, registers.pointers[y]);
        continue;
      case Op.Store:
        registers.pc = pc;
        port.store(x, span, registers.pointers[y]);
        continue;
      case Op.PointerAdd:
      case Op.PointerSubtract: {
        const amount = slots[slot + Slot.Value];
        const sum = registers.pointers[y] + ((action & 0xff) === Op.PointerAdd ? amount : -amount);
        registers.pointers[y] = sum & ADDRESS_MASK;
        registers.carry = (sum & ~ADDRESS_MASK) !== 0;
        continue;
      }
      case Op.PointerConstant:
        registers.pointers[y] ^= (registers.pointers[y] ^ slots[slot + Slot.Value]) & spans[span + Span.LowMask];
        continue;
      case Op.PointerCopy:
        registers.pointers[y] ^= (registers.pointers[y] ^ words[x]) & spans[span + Span.LowMask];
        continue;
      case Op.PointerExchange: {
        const difference = (registers.pointers[y] ^ words[x]) & spans[span + Span.LowMask];
        registers.pointers[y] ^= difference;
        words[x] ^= difference;
        continue;
      }

      case Op.IfEqual:
        taken = registers.carry = alu.isEqual(x, y, span);
        break;
      case Op.IfUnequal:
        taken = registers.carry = !alu.isEqual(x, y, span);
        break;
      case Op.IfZero:
        taken = registers.carry = alu.isZero(x, span);
        break;
      case Op.IfNonZero:
        taken = registers.carry = !alu.isZero(x, span);
        break;
      case Op.IfGreater:
        taken = registers.carry = alu.isLess(y, x, span);
        break;
      case Op.IfLess:
        taken = registers.carry = alu.isLess(x, y, span);
        break;
      case Op.IfNotLess:
        taken = registers.carry = !alu.isLess(x, y, span);
        break;
      case Op.IfNotGreater:
        taken = registers.carry = !alu.isLess(y, x, span);
        break;
      case Op.IfBit:
        taken = registers.carry = ((words[x] >> slots[slot + Slot.Value]) & 1) === y;
        break;
      case Op.IfStatus:
        taken = registers.carry = ((registers.st >> slots[slot + Slot.Value]) & 1) === y;
        break;
      case Op.IfP:
        taken = registers.carry = (registers.p === slots[slot + Slot.Value]) === (y === 1);
        break;
      case Op.IfHardwareClear:
        taken = registers.carry = (registers.hst & slots[slot + Slot.Value]) === 0;
        break;
      case Op.IfCarry:
        taken = registers.carry === (y === 1);
        break;

      case Op.Jump:
        pc = slots[slot + Slot.Value];
        continue;
      case Op.Call:
        registers.push(pc);
        pc = slots[slot + Slot.Value];
        continue;
      case Op.Return:
        pc = registers.pop();
        continue;
      case Op.ReturnWithCarry:
        registers.carry = y === 1;
        pc = registers.pop();
        continue;
      case Op.SetP:
        registers.p = slots[slot + Slot.Value];
        continue;
      case Op.SetMode:
        registers.decimal = y === 1;
        continue;
      case Op.SetStatus:
        registers.st = (registers.st & ~(1 << slots[slot + Slot.Value])) | (y << slots[slot + Slot.Value]);
        continue;

      default:
        registers.pc = pc;
        executeRare(cpu, action & 0xff, x, y, slots[slot + Slot.Value]);
        pc = registers.pc & ADDRESS_MASK;
        continue;
    }
    if (taken) {
      clock.remaining -= CYCLES_TO_JUMP;
      pc = slots[slot + Slot.Extra];
      if (pc === RETURNS) pc = registers.pop();
    }
  } while (clock.remaining > 0 && (until === Until.SliceEnd || (until === Until.Jump && pc === next)));

  registers.pc = pc;
  cpu.instructions += executed;
}
