import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/support/build.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    // The built package runs as users run it, and several times faster than transformed source.
    server: { deps: { external: [/\/dist\//] } },
  },
});
