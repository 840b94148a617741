// Installs the package as a user would, outside the checkout. It needs the registry, so `npm run test:install` runs it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { publint } from 'publint';
import { describe, expect, it, onTestFinished } from 'vitest';
import { decodePng } from '../src/node/png.ts';
import { workspace } from './support/cli.ts';
import { ROOT } from './support/needs.ts';

const { devDependencies } = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(VITEST|CI$|npm_(package|lifecycle|config_local))/.test(name)),
);

const FILES = {
  'package.json': '{ "type": "module" }',
  'game.test.ts': `import { boot, type Session } from 'tercet';
    import 'tercet/vitest';
    import { expect, it } from 'vitest';
    it('draws', async () => {
      const pc: Session = await boot('msweep', { seed: 7 });
      pc.run({ frames: 10 });
      await expect(pc).toMatchFrame('msweep.png');
      // @ts-expect-error The types are really there.
      void pc.nothing;
    });`,
  'page.ts':
    "import 'tercet/element';\nimport { boot } from 'tercet';\ndocument.createElement('tercet-player').pause();\nvoid boot('msweep');",
};

const SOURCES = {
  'the packed tarball': (run, folder) =>
    `./${JSON.parse(/\[[^]*/.exec(run('npm', 'pack', ROOT, '--json', '--ignore-scripts', '--pack-destination', folder))[0])[0].filename}`,
  'the git URL': () => `git+${pathToFileURL(ROOT)}`,
};

describe('installation', { timeout: 400_000 }, () => {
  it.each(Object.keys(SOURCES))(
    'from %s gives the command, the player, the library, the matchers and the element',
    async (source) => {
      const space = workspace(FILES);
      const run = (command, ...words) => execFileSync(command, words, { cwd: space.folder, env, encoding: 'utf8' });
      const tools = ['vitest', 'typescript', 'esbuild'].map((name) => `${name}@${devDependencies[name]}`);
      run(
        'npm',
        'install',
        '--no-audit',
        '--no-fund',
        '--prefer-offline',
        SOURCES[source](run, space.folder),
        ...tools,
      );

      for (const [game, width] of Object.entries({ msweep: 320, mswep: 720, sweeper: 320, diamonds: 131 })) {
        run('npx', 'tercet', 'run', game, '--seed', '7', '--frames', '10', '--png', `${game}.png`);
        expect(decodePng(space.read(`${game}.png`)).width).toBe(width);
      }
      const server = spawn(space.path('node_modules/.bin/tercet'), ['play', '--port', '0']);
      onTestFinished(() => void server.kill());
      const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
      expect(await (await fetch(address)).text()).toContain('<tercet-player>');

      run('npx', 'tsc', '--noEmit', '--strict', '--module', 'nodenext', '--skipLibCheck', 'game.test.ts', 'page.ts');
      expect(run('npx', 'vitest', 'run', '--no-color')).toContain('1 passed');
      run('npx', 'esbuild', 'page.ts', '--bundle', '--outdir=site', '--log-level=error');
      expect(space.text('site/page.js')).toContain('customElements.define');
    },
  );

  it('has nothing for publint to say', async () => {
    expect((await publint({ pkgDir: ROOT, level: 'warning' })).messages).toEqual([]);
  });
});
