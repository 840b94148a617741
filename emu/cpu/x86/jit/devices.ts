import { MARK_DEVICE, MARK_WATCHED } from '../../../core/memory.ts';
import { and, below, eq, isZero, load, select, store, type Value } from '../../../jit/wasm.ts';
import { isInPlanes, offsetInPlanes, storeInPlanes } from './planes.ts';
import type { Place, State } from './state.ts';

const MEGABYTE = 0x100000;

/** An operand that has been seen only to be stored in planes. It needs no call, which would slow the loop around it. */
export function inMemoryOrPlanes({ builder, cpu }: State, address: Value, size: number, isUnusual: Value): Place {
  const offset = offsetInPlanes(builder, cpu.planeWindow, address);
  const isPlanar = builder.hold(isInPlanes(cpu.planeWindow, offset, size));
  builder.when(isZero(isPlanar), () => builder.bailIf(isUnusual));
  return {
    read() {
      builder.bailIf(isPlanar);
      return builder.hold(load(size, address));
    },
    write(formula) {
      const value = builder.hold(formula);
      builder.when(isPlanar, () => storeInPlanes(builder, cpu.planeWindow, offset, size, value));
      builder.when(isZero(isPlanar), () => builder.emit(store(size, address, 0, value)));
    },
  };
}

/** An operand that has been seen to be a device's. `isUnusual` says whether it would bail if it were not. */
export function inMemoryOrDevice(
  { builder, cpu, helpers }: State,
  address: Value,
  size: number,
  isUnusual: Value,
): Place {
  const markOf = (byte: number): Value => load(1, address, cpu.memory.marks.byteOffset + byte);
  const isUnwatchedDevice = (byte: number): Value => eq(and(markOf(byte), MARK_DEVICE | MARK_WATCHED), MARK_DEVICE);
  const offset = offsetInPlanes(builder, cpu.planeWindow, address);
  const isPlanar = builder.hold(isInPlanes(cpu.planeWindow, offset, size));
  /** Good only where it is not planar. */
  let isDevice: Value = 0;
  builder.when(isZero(isPlanar), () => {
    // Memory past the wrap has the device mark too.
    const isBelowWrap = below(address, MEGABYTE + 1 - size);
    isDevice = builder.hold(and(and(isBelowWrap, isUnwatchedDevice(0)), size > 1 ? isUnwatchedDevice(size - 1) : -1));
    builder.bailIf(select(isDevice, 0, isUnusual));
  });
  return {
    read() {
      const needsCall = builder.hold(select(isPlanar, 1, isDevice));
      let fromDevice: Value = 0;
      builder.when(needsCall, () => {
        fromDevice = builder.callHelper(helpers.readDevice, address, size);
      });
      return builder.hold(select(needsCall, fromDevice, load(size, address)));
    },
    write(formula) {
      const value = builder.hold(formula);
      builder.when(isPlanar, () => storeInPlanes(builder, cpu.planeWindow, offset, size, value));
      builder.when(isZero(isPlanar), () => {
        builder.when(isDevice, () => builder.callHelper(helpers.writeDevice, address, size, value));
        builder.when(isZero(isDevice), () => builder.emit(store(size, address, 0, value)));
      });
    },
  };
}
