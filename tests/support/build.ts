import { execFileSync } from 'node:child_process';
import { ROOT } from './needs.ts';

/** Tests drive the built package, as users do, so it is rebuilt before any of them runs. */
export default function setup() {
  const quick = process.env.TERCET_FULL_BUILD ? [] : ['--quick'];
  execFileSync(process.execPath, ['--import', 'tsx', 'tools/build/main.ts', ...quick], { cwd: ROOT, stdio: 'inherit' });
}
