import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { ROOT } from '../../support/needs.ts';

const test = (seed) => `import { boot } from 'tercet';
  import 'tercet/vitest';
  import { expect, it } from 'vitest';
  const pc = await boot('sweeper', { seed: ${seed} });
  pc.run({ frames: 10 });
  pc.mouse.click(155, 110);
  it('frame', () => expect(pc).toMatchFrame('a.png'));
  it('trace', () => expect(pc).toMatchTrace('a.trace.gz'));`;

it("the matchers follow vitest's own rules for writing and updating", () => {
  const space = workspace({ 'a.test.mjs': test(1) });
  mkdirSync(space.path('node_modules'));
  symlinkSync(ROOT, space.path('node_modules/tercet'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/vitest'), space.path('node_modules/vitest'), 'junction');
  const vitest = (CI, ...options) => {
    const env = { PATH: process.env.PATH, NO_COLOR: '1', ...(CI && { CI }) };
    const { stdout } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...options], {
      cwd: space.folder,
      env,
      encoding: 'utf8',
    });
    return /Tests +(.*) \(/.exec(stdout)[1];
  };
  expect([vitest('1'), vitest('')]).toEqual(['2 failed', '2 passed']);
  space.write('a.test.mjs', test(2));
  expect([vitest(''), vitest('', '--update'), vitest('1')]).toEqual(['2 failed', '2 passed', '2 passed']);
});
