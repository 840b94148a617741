/** Runs a bare processor for some cycles, in slices that a timer or the compiler may end early. */
export function runFor(cpu, cycles, longestSlice = Infinity) {
  const { clock } = cpu;
  for (const end = clock.now + cycles; clock.now < end; clock.fireDueTimers()) {
    clock.beginSlice(Math.min(end, clock.now + longestSlice));
    cpu.run();
  }
}
