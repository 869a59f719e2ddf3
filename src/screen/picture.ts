import type { Box, Point, Size } from "../base/geometry";

/** Upright and top-down, four bytes a pixel in the order blue, green, red, unused, with no padding between rows. */
export interface Picture extends Size {
  pixels: Uint8Array;
  /** The part of the layout that it shows. */
  covers: Box;
}

/** Kept free in front of the pixels, so that an encoder can be given them as a BMP file with no copy. */
export const HEADER_ROOM = 64;

/** Enough for one 1440p screen and its image. Filling fresh memory takes several times as long as the copy itself. */
const SPARE_BYTES = 18_000_000;
const spare: ArrayBuffer[] = [];

/** A picture whose pixels are not yet set. */
export function createPicture({ width, height }: Size, covers: Box): Picture {
  const size = HEADER_ROOM + width * height * 4;
  const index = spare.findIndex(({ byteLength }) => byteLength === size);
  const [block = Buffer.allocUnsafeSlow(size).buffer] = index < 0 ? [] : spare.splice(index, 1);
  return { pixels: new Uint8Array(block, HEADER_ROOM), width, height, covers };
}

/** Takes the pixels away now: left to the collector, a run of screenshots would hold over 100 MB. */
export function discard({ pixels }: Picture): void {
  const block = pixels.buffer as ArrayBuffer;
  if (block.byteLength > SPARE_BYTES) block.transfer(0);
  else spare.push(block.transfer());
  while (spare.reduce((sum, { byteLength }) => sum + byteLength, 0) > SPARE_BYTES) spare.shift()?.transfer(0);
}

/** The pixels, one word each. */
export function wordsOf({ pixels, width, height }: Picture): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
}

/** The layout point at a position in the picture, not rounded. */
export function toScreen({ covers, width, height }: Omit<Picture, "pixels">, { x, y }: Point): Point {
  return { x: covers.x + (x * covers.width) / width, y: covers.y + (y * covers.height) / height };
}

/** The pixels, of a picture of this size and cover, that show a box of the layout. Each edge is rounded once. */
export function toPixels({ covers, width, height }: Omit<Picture, "pixels">, box: Box): Box {
  const span = (start: number, length: number, origin: number, extent: number, pixels: number): [number, number] => {
    const from = Math.min(Math.round(((start - origin) * pixels) / extent), pixels - 1);
    return [from, Math.max(1, Math.round(((start + length - origin) * pixels) / extent) - from)];
  };
  const [x, spanWidth] = span(box.x, box.width, covers.x, covers.width, width);
  const [y, spanHeight] = span(box.y, box.height, covers.y, covers.height, height);
  return { x, y, width: spanWidth, height: spanHeight };
}
