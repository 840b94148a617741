// Lets `npm start` and `npm test` work on a fresh clone. It is JavaScript, because nothing is installed yet.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const INSTALLED = 'node_modules/.package-lock.json';

const npm = (...words) => execFileSync(process.execPath, [process.env.npm_execpath, ...words], { stdio: 'inherit' });

const isCurrent = existsSync(INSTALLED) && statSync(INSTALLED).mtimeMs >= statSync('package-lock.json').mtimeMs;
// Installing builds too.
if (!isCurrent) npm('ci', '--include=dev', '--no-audit', '--no-fund');
else if (process.argv.includes('--build')) npm('run', '--silent', 'build');
