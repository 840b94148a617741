import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'install' ? 'tests/install.test.ts' : 'tests/*/**/*.test.ts'],
    globalSetup: 'tests/support/build.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    // The built package runs as users run it, and several times faster than transformed source.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
