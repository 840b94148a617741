/** A picture at the video mode's own pixel size. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha (always 255) of each pixel, top row first. */
  readonly pixels: Uint8Array;
}

/** A blank frame, with a view of it that takes one `packColour` value for each pixel. */
export function createFrame(width: number, height: number): { frame: Frame; colours: Uint32Array } {
  const colours = new Uint32Array(width * height);
  return { frame: { width, height, pixels: new Uint8Array(colours.buffer) }, colours };
}

/** Each gun is 0 to 255. Like WebAssembly memory, this takes the host to be little-endian. */
export function packColour(red: number, green: number, blue: number): number {
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}
