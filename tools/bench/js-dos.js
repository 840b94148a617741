// Runs a .COM file on js-dos and prints what it prints: node js-dos.js PACKAGE_FOLDER FILE
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const [folder, file] = process.argv.slice(2);
createRequire(import.meta.url)(join(folder, 'dist/emulators.js'));
const { emulators } = globalThis;
emulators.pathPrefix = join(folder, 'dist/');

const dosboxConf = '[cpu]\ncycles=max\n[mixer]\nnosound=true\n[autoexec]\nmount c .\nc:\nP.COM\n';
const files = [
  { dosboxConf, jsdosConf: { version: '8' } },
  { path: 'P.COM', contents: new Uint8Array(readFileSync(file)) },
];
emulators.dosboxNode(files).then((machine) => {
  let output = '';
  machine.events().onStdout((text) => {
    output += text;
    const checksum = /P\.COM\s+([0-9A-F]{4})\s/.exec(output);
    if (!checksum) return;
    console.log(checksum[1]);
    process.exit();
  });
});
