import { anyShut, inEachByte } from '../../../jit/marks.ts';
import { add, and, below, isZero, load, rotr, shl, shr, store, sub, type Value } from '../../../jit/wasm.ts';
import { isListed, Operand } from '../decode.ts';
import { GRANULE_SHIFT, MARK_PRIVILEGED, PAGE_SHIFT, Right } from '../memory-map.ts';
import { PC } from '../registers.ts';
import { shifted } from './data.ts';
import { bailIfUnmasked, restoreR15 } from './modes.ts';
import { Mode, Slot } from './operands.ts';
import { Status, type State } from './state.ts';

/** Leaves aborts, devices and writes to code to the interpreter. A page that may not be written is never open. */
function guard({ builder, cpu, instruction, mode }: State, address: Value, words: number): void {
  const isPrivileged = mode === Mode.Privileged && !instruction.translate;
  if (!instruction.load) {
    builder.bailIf(below(cpu.memory.size - 1, address));
    builder.bailIf(
      anyShut(cpu.memory, shr(address, GRANULE_SHIFT), words, isPrivileged ? inEachByte(MARK_PRIVILEGED) : 0),
    );
    return;
  }
  // Code is thrown away when its page's rights change, so a constant beside it is sure to be readable.
  const { location } = builder;
  const isBeside =
    typeof address === 'number' && typeof location === 'number' && (address ^ location) >>> PAGE_SHIFT === 0;
  if (isBeside && words === 1 && !instruction.translate) return;
  const accessAt = (at: Value): Value => load(1, shr(at, PAGE_SHIFT), cpu.pages.byteOffset);
  const rights = words > 1 ? and(accessAt(address), accessAt(add(address, 4 * words - 4))) : accessAt(address);
  builder.bailIf(isZero(and(rights, isPrivileged ? Right.PrivilegedRead : Right.UserRead)));
}

function offsetOf(state: State): Value {
  const { builder } = state;
  const { operand, shift } = state.instruction;
  if (operand === Operand.Immediate) return builder.operand(Slot.Value);
  const offset = state.readWithStatus('rm', 8);
  return operand === Operand.Register ? offset : shifted(state, offset, shift, builder.operand(Slot.Amount));
}

/** Adds the access to memory, and the access to devices too if the instruction has been seen to need it. */
function access(state: State, address: Value, words: number, toMemory: () => void, toDevices: () => void): void {
  const { builder } = state;
  if (!state.reachesDevices) return toMemory();
  const { start, end } = state.cpu.bus.devices!;
  const isDevice = builder.hold(below(sub(address, start), end - start - 4 * (words - 1)));
  builder.when(isZero(isDevice), toMemory);
  builder.when(isDevice, () => {
    toDevices();
    builder.spend(load(4, state.statusAddress(Status.Shortening)));
    builder.leaveIfDisturbed();
  });
  builder.goOnAfresh();
}

export function translateTransfer(state: State): void {
  const { builder, instruction } = state;
  const { rd, rn, byte } = instruction;
  const { devices } = state.front;
  const base = builder.hold(state.read('rn'));
  const moved = builder.hold((instruction.up ? add : sub)(base, offsetOf(state)));
  const address = instruction.preIndexed ? moved : base;
  const aligned = and(address, ~3);
  const rotated = (word: Value): Value => rotr(word, shl(address, 3));
  const writeBack = (): void => {
    if (instruction.writeBack && rn !== PC) state.write('rn', moved);
  };

  const loadFromMemory = (): void => {
    guard(state, address, 1);
    writeBack();
    const value = byte ? load(1, address) : rotated(load(4, aligned));
    if (rd === PC) state.branch(builder.hold(value));
    else state.write('rd', value);
  };
  const loadFromDevice = (): void => {
    const word = rotated(builder.callHelper(devices.read, aligned, 0, builder.location));
    writeBack();
    state.write('rd', byte ? and(word, 0xff) : word);
  };
  const storeToMemory = (): void => {
    guard(state, address, 1);
    builder.emit(store(byte ? 1 : 4, byte ? address : aligned, 0, state.readWithStatus('rd', 12)));
    writeBack();
  };
  const storeToDevice = (): void => {
    const helper = byte ? devices.writeByte : devices.writeWord;
    builder.callHelper(helper, address, state.readWithStatus('rd', 12), builder.location);
    writeBack();
  };
  if (instruction.load) access(state, address, 1, loadFromMemory, loadFromDevice);
  else access(state, address, 1, storeToMemory, storeToDevice);
}

/** The user bank is asked for only where it is the one in view. */
export function translateBlock(state: State): void {
  const { builder, instruction } = state;
  const { rn, count, status } = instruction;
  const { devices } = state.front;
  const base = builder.hold(state.read('rn'));
  const address = builder.hold(and(add(base, builder.operand(Slot.Start)), ~3));
  const pcIndex = isListed(instruction, PC) ? count - 1 : -1;
  const registerAt = (index: number): Value =>
    state.addressOf(and(shr(builder.operand(Slot.List + (index >> 3)), 4 * (index & 7)), 15));
  // The base is written back during the first transfer: after it is stored, and before it is loaded.
  const writeBack = (): void => {
    if (instruction.writeBack && rn !== PC) state.write('rn', add(base, builder.operand(Slot.Step)));
  };
  const storeAll = (to: Value): void => {
    for (let index = 0; index < count; index++) {
      builder.emit(store(4, to, 4 * index, index === pcIndex ? state.r15(12) : builder.read(registerAt(index))));
      if (index === 0) writeBack();
    }
  };
  const storeToMemory = (): void => {
    guard(state, address, count);
    storeAll(address);
  };
  const storeToDevice = (): void => {
    storeAll(devices.block.byteOffset);
    builder.callHelper(devices.writeBlock, address, count, builder.location);
  };
  if (!instruction.load) return access(state, address, count, storeToMemory, storeToDevice);

  guard(state, address, count);
  const target = pcIndex >= 0 ? builder.hold(load(4, address, 4 * pcIndex)) : undefined;
  if (target && status) bailIfUnmasked(state, target);
  writeBack();
  for (let index = 0; index < count; index++) {
    if (index !== pcIndex) builder.write(registerAt(index), load(4, address, 4 * index));
  }
  if (target && status) restoreR15(state, target);
  else if (target) state.branch(target);
}
