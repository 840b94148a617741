import { execFileSync } from 'node:child_process';
import { ROOT } from './needs.ts';

/** Tests drive the built package, as users do, so it is rebuilt before any of them runs. */
export default function setup() {
  if (process.env.TERCET_NO_BUILD) return;
  execFileSync(process.execPath, ['--import', 'tsx', 'tools/build/main.ts'], { cwd: ROOT, stdio: 'inherit' });
}
