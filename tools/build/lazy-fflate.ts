// Stands in for fflate, which builds its tables as it loads. Most commands unpack nothing, and need not wait for that.
import type * as Fflate from 'fflate';

// Its Node build loads worker threads that are never used.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- esbuild runs a required module at its first use
const load = (): typeof Fflate => require('fflate/browser') as typeof Fflate;

export const deflateSync = (bytes: Uint8Array, options?: Fflate.DeflateOptions): Uint8Array =>
  load().deflateSync(bytes, options);
export const inflateSync = (bytes: Uint8Array, options?: Fflate.InflateOptions): Uint8Array =>
  load().inflateSync(bytes, options);

export function Inflate(onData: Fflate.FlateStreamHandler): Fflate.Inflate {
  return new (load().Inflate)(onData);
}

export function Gunzip(onData: Fflate.FlateStreamHandler): Fflate.Gunzip {
  return new (load().Gunzip)(onData);
}
