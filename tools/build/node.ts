import { chmodSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';

/** The command line, the library and the matchers, which share their code. The libraries that they use are inside. */
export async function buildForNode(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: {
      cli: 'src/cli/main.ts',
      index: 'src/index.ts',
      vitest: 'src/vitest/index.ts',
      'test-worker': 'src/cli/testing/worker.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunk-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['vitest'],
    // fflate's Node build loads worker threads that are never used.
    alias: { fflate: 'fflate/browser', 'string-width': './tools/build/ascii-width.ts' },
    // Less to parse at each start. Names are kept, for stack traces.
    minifyWhitespace: true,
    lineLimit: 400,
    legalComments: 'none',
    // Constants become literals, which the interpreters' switches need in order to become jump tables.
    minifySyntax: true,
    // pngjs is CommonJS, and requires Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    metafile: true,
    logLevel: 'warning',
  });
  chmodSync('dist/cli.js', 0o755);
  return metafile;
}
