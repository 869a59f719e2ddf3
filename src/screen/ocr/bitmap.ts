/** One number a pixel, 0xXXRRGGBB, row after row. */
export interface Bitmap {
  pixels: Int32Array<ArrayBuffer>;
  width: number;
  height: number;
}

/** Pixel bounds. `right` and `bottom` are just outside. */
export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const widthOf = (rect: Rect): number => rect.right - rect.left;
export const heightOf = (rect: Rect): number => rect.bottom - rect.top;

export function enclose(rect: Rect, other: Rect): void {
  if (other.left < rect.left) rect.left = other.left;
  if (other.top < rect.top) rect.top = other.top;
  if (other.right > rect.right) rect.right = other.right;
  if (other.bottom > rect.bottom) rect.bottom = other.bottom;
}

/** How different two colours look, from 0 to 255. */
export function distance(a: number, b: number): number {
  const red = Math.abs(((a >> 16) & 255) - ((b >> 16) & 255));
  const green = Math.abs(((a >> 8) & 255) - ((b >> 8) & 255));
  const blue = Math.abs((a & 255) - (b & 255));
  return (5 * red + 8 * green + 3 * blue) >> 4;
}

export function brightness(colour: number): number {
  return distance(colour, 0);
}
