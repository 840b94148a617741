import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';

/** An alias would also catch the stand-in's own use of the library. */
const LAZY_FFLATE: Plugin = {
  name: 'lazy-fflate',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^fflate$/ }, () => ({ path: resolve('tools/build/lazy-fflate.ts') })),
};

const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  alias: {
    'string-width': './tools/build/ascii-width.ts',
    '@noble/hashes/sha2': './tools/build/native-sha256.ts',
  },
  plugins: [LAZY_FFLATE],
  // Constants become literals, which the interpreters' switches need in order to become jump tables.
  minifySyntax: true,
  // Less to parse at each start. Names are kept, for stack traces.
  minifyWhitespace: true,
  lineLimit: 400,
  sourcemap: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** The library, the matchers and the command line. The libraries that they use are inside. */
export async function buildForNode(): Promise<Metafile[]> {
  const bundles = await Promise.all([
    build({
      ...COMMON,
      entryPoints: { index: 'src/index.ts', vitest: 'src/vitest/index.ts', 'test-worker': 'src/cli/testing/worker.ts' },
      outdir: 'dist',
      chunkNames: 'chunk-[hash]',
      splitting: true,
      format: 'esm',
      external: ['vitest'],
      // pngjs is CommonJS, and requires Node's own modules.
      banner: {
        js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
      },
    }),
    // One function, for the launcher to call.
    build({
      ...COMMON,
      entryPoints: ['src/cli/main.ts'],
      outfile: 'dist/command.cjs',
      format: 'cjs',
      define: { 'import.meta.url': 'commandUrl' },
      banner: {
        js: "(function (require, file) { 'use strict'; const commandUrl = require('node:url').pathToFileURL(file).href;",
      },
      footer: { js: '})' },
    }),
    build({ ...COMMON, entryPoints: ['src/cli/launcher.ts'], outfile: 'dist/cli.cjs', format: 'cjs' }),
  ]);
  escapeToAscii('dist/command.cjs');
  chmodSync('dist/cli.cjs', 0o755);
  execFileSync(process.execPath, ['tools/build/warm-up.js'], { stdio: ['ignore', 'ignore', 'inherit'] });
  return bundles.map(({ metafile }) => metafile);
}

/**
 * esbuild has done so everywhere but in regular expressions. Text that is all ASCII is far quicker for Node to read.
 */
function escapeToAscii(path: string): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[\x80-\uffff]/g, escape));
}
