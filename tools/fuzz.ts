// Runs the seeded tests with many times more cases: `npm run fuzz -- 500` makes it 10,000 programs for each machine.
import { startVitest } from 'vitest/node';

const [factor = '25', ...filters] = process.argv.slice(2);
process.env.TERCET_FUZZ = factor;
const suites = ['tests/fuzz', 'tests/emu/jit', 'tests/emu/contract', 'tests/emu/cpu/x86/unicorn'];
await startVitest('test', filters.length > 0 ? filters : suites, { run: true, testTimeout: 0 });
