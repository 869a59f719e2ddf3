import type { Box } from "../base/geometry";
import { createPicture, discard, type Picture, wordsOf } from "./picture";

// Red and blue are weighed in one multiplication, and green in another.
const RED_BLUE = 0xff00ff;
const GREEN = 0xff00;

/** Draws `picture` into the `place` of `target`, at that size. Every source pixel counts, so thin strokes survive. */
export function resample(picture: Picture, target: Picture, place: Box): void {
  if (picture.width <= 2 * place.width && picture.height <= 2 * place.height) {
    interpolate(picture, target, place);
    return;
  }
  const width = Math.max(place.width, Math.ceil(picture.width / 2));
  const height = Math.max(place.height, Math.ceil(picture.height / 2));
  const half = createPicture({ width, height }, picture.covers);
  interpolate(picture, half, { x: 0, y: 0, width, height });
  resample(half, target, place);
  discard(half);
}

/** For each target position, the source position before it, times 256, plus the weight of the next. */
function positions(source: number, target: number): Int32Array {
  const found = new Int32Array(target);
  const last = Math.max(0, (source - 1) * 256 - 1);
  // The nearer to half size, the nearer to an even mix: a weight close to zero would all but erase a stroke.
  const sharpness = Math.min(1, 2 - source / target);
  for (let index = 0; index < target; index++) {
    const exact = Math.min(last, Math.max(0, (((index + 0.5) * source) / target - 0.5) * 256));
    found[index] = (exact & ~255) + 128 + ((exact & 255) - 128) * sharpness;
  }
  return found;
}

function interpolate(picture: Picture, target: Picture, place: Box): void {
  const [from, to] = [wordsOf(picture), wordsOf(target)];
  const columns = positions(picture.width, place.width);
  const right = picture.width > 1 ? 1 : 0;
  const down = picture.height > 1 ? picture.width : 0;
  positions(picture.height, place.height).forEach((row, y) => {
    const start = (place.y + y) * target.width + place.x;
    interpolateRow(from, (row >> 8) * picture.width, right, down, row & 255, columns, to, start);
  });
}

function interpolateRow(
  from: Int32Array,
  top: number,
  right: number,
  down: number,
  lower: number,
  columns: Int32Array,
  to: Int32Array,
  start: number,
): void {
  for (let x = 0; x < columns.length; x++) {
    const column = columns[x] ?? 0;
    const at = top + (column >> 8);
    const a = from[at] ?? 0;
    const b = from[at + right] ?? 0;
    const c = from[at + down] ?? 0;
    const d = from[at + down + right] ?? 0;
    // Most of a screen is flat.
    if (((a ^ b) | (a ^ c) | (a ^ d)) === 0) {
      to[start + x] = a;
      continue;
    }
    const dWeight = ((column & 255) * lower) >> 8;
    const bWeight = (column & 255) - dWeight;
    const cWeight = lower - dWeight;
    const aWeight = 256 - bWeight - cWeight - dWeight;
    const redBlue =
      Math.imul(a & RED_BLUE, aWeight) +
      Math.imul(b & RED_BLUE, bWeight) +
      Math.imul(c & RED_BLUE, cWeight) +
      Math.imul(d & RED_BLUE, dWeight);
    const green = (a & GREEN) * aWeight + (b & GREEN) * bWeight + (c & GREEN) * cWeight + (d & GREEN) * dWeight;
    to[start + x] = ((redBlue >>> 8) & RED_BLUE) | ((green >> 8) & GREEN);
  }
}
