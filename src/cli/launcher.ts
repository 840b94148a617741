#!/usr/bin/env node
// Starts the command from the bytecode that the build kept, which spares parsing it. Another version of Node refuses
// that bytecode, and compiles the source as usual.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'command.cjs');
const cache = join(__dirname, 'command.cache');
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
// The build has made it ASCII, which is quickest to read as Latin-1.
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require, filename);
