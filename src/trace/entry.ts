import { hex } from '../../emu/core/hex.ts';
import type { SystemCall } from '../../emu/core/monitor.ts';
import type { TraceEntry } from '../api.ts';
import { formatRegister } from '../session/registers.ts';
import { traceText } from './listings.ts';
import { hasChanged, type Step } from './tracer.ts';

export type Call = NonNullable<TraceEntry['calls']>[number];

export function toEntry(step: Step): TraceEntry {
  const { cycle, listing, writes, calls } = step;
  const entry: TraceEntry = {
    cycle,
    address: listing.label,
    bytes: listing.bytes,
    text: listing.text,
    registers: {},
    writes: [],
  };
  for (const slot of step.slots) {
    if (hasChanged(step, slot)) entry.registers[slot.name] = formatRegister(slot, step.after);
  }
  for (let index = 0; index < writes.count; index++) {
    entry.writes.push({ address: hex(writes.starts[index], writes.addressDigits), data: writes.data(index) });
  }
  if (calls.length > 0) entry.calls = calls.map(toCall);
  return entry;
}

export function toCall(call: SystemCall): Call {
  return { name: traceText(call.name), arguments: traceText(call.arguments), result: traceText(call.result) };
}

export function formatCall(call: Call): string {
  return `${call.name} (${call.arguments})${call.result && ` -> ${call.result}`}`;
}
