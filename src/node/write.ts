import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../emu/core/errors.ts';
import { encodeText } from '../formats/text.ts';
import { onFile } from './read.ts';

const RETRY_MS = 2;

/** Whatever was reading the output has gone, as `head` does when it has enough. */
export class BrokenPipe extends Error {}

/** Waits a moment, for a pipe that another process has made non-blocking. */
export function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
}

export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let offset = 0; offset < bytes.length;) {
    try {
      offset += fs.writeSync(descriptor, bytes, offset);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'ECONNRESET' || code === 'EOF') throw new BrokenPipe();
      if (code !== 'EAGAIN') throw error;
      pause();
    }
  }
}

/**
 * A file that replaces the old one only once it is whole: it is written beside it, and renamed.
 * A device or a pipe is written directly.
 */
export class OutputFile {
  private readonly descriptor: number;
  private readonly target: string;
  private readonly temporary: string | undefined;
  private isOpen = true;

  constructor(readonly path: string) {
    const old = onFile(path, () => fs.statSync(path, { throwIfNoEntry: false }));
    if (old?.isDirectory() || path === '') throw new InputError(`${path}: it is a folder, not a file`);
    this.target = old?.isFile() ? fs.realpathSync(path) : path;
    const unique = Math.random().toString(36).slice(2, 10);
    const folder = dirname(this.target);
    if (!old || old.isFile()) this.temporary = join(folder, `.${basename(this.target).slice(0, 40)}.${unique}.partial`);
    this.descriptor = onFile(path, () => {
      if (!old) fs.mkdirSync(folder, { recursive: true });
      return this.temporary ? fs.openSync(this.temporary, 'wx', old?.mode) : fs.openSync(path, 'w');
    });
  }

  write(bytes: Uint8Array): void {
    onFile(this.path, () => writeAll(this.descriptor, bytes));
  }

  /** Writes over the first bytes, for a header that holds a length. A pipe keeps the one it was given. */
  rewriteStart(bytes: Uint8Array): void {
    if (this.temporary) onFile(this.path, () => fs.writeSync(this.descriptor, bytes, 0, bytes.length, 0));
  }

  /** With `durable`, the content is on the disk before the name points to it, in case the power fails. */
  commit(durable = true): void {
    onFile(this.path, () => {
      if (this.temporary && durable) fs.fsyncSync(this.descriptor);
      this.close();
      if (this.temporary) fs.renameSync(this.temporary, this.target);
    });
  }

  /** Leaves the old file as it was. After `commit`, it does nothing. */
  discard(): void {
    this.close();
    if (this.temporary) fs.rmSync(this.temporary, { force: true });
  }

  private close(): void {
    if (this.isOpen) fs.closeSync(this.descriptor);
    this.isOpen = false;
  }
}

export function writeOutput(path: string, content: Uint8Array | string, durable = true): void {
  const file = new OutputFile(path);
  try {
    file.write(typeof content === 'string' ? encodeText(content) : content);
    file.commit(durable);
  } finally {
    file.discard();
  }
}

/** Compresses if the name ends in `.gz`. Each chunk becomes a gzip member, and any reader joins them. */
export function streamTo(file: OutputFile): (chunk: Uint8Array) => void {
  const isPacked = /\.gz$/i.test(file.path);
  return (chunk) => file.write(isPacked ? gzipSync(chunk, { level: 3 }) : chunk);
}
