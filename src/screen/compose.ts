import { Failure } from "../base/failure";
import { type Box, boxText, sameBox } from "../base/geometry";
import { createPicture, type Picture, toPixels, wordsOf } from "./picture";

const PIXEL_LIMIT = 160_000_000;

export function densityOf({ width, covers }: Picture): number {
  return width / covers.width;
}

/** One picture of `covers` from the outputs' pieces of it, at `density` pixels to a unit. Gaps are black. */
export function compose(pieces: Picture[], covers: Box, density: number): Picture {
  const [first] = pieces;
  if (first && pieces.length === 1 && sameBox(first.covers, covers)) return first;
  const size = { width: Math.round(covers.width * density), height: Math.round(covers.height * density) };
  if (size.width * size.height > PIXEL_LIMIT) {
    throw new Failure(`${boxText(covers)} is over ${PIXEL_LIMIT / 1e6} megapixels. Capture one output or a region.`);
  }
  const whole = createPicture(size, covers);
  whole.pixels.fill(0);
  for (const piece of pieces) {
    const place = toPixels(whole, piece.covers);
    // A piece that is a pixel off through rounding is better cut than blurred.
    const fits = Math.abs(place.width - piece.width) <= 1 && Math.abs(place.height - piece.height) <= 1;
    (fits ? paste : resample)(piece, whole, place);
  }
  return whole;
}

function paste(piece: Picture, whole: Picture, place: Box): void {
  const [from, to] = [wordsOf(piece), wordsOf(whole)];
  const width = Math.min(piece.width, place.width);
  for (let y = 0; y < Math.min(piece.height, place.height); y++) {
    to.set(from.subarray(y * piece.width, y * piece.width + width), (place.y + y) * whole.width + place.x);
  }
}

/** For each target position: the two source positions around it, and the second one's weight out of 256. */
function taps(source: number, target: number): { low: Int32Array; high: Int32Array; weight: Int32Array } {
  const at = (index: number): number => Math.max(0, ((index + 0.5) * source) / target - 0.5);
  return {
    low: Int32Array.from({ length: target }, (_, index) => at(index)),
    high: Int32Array.from({ length: target }, (_, index) => Math.min(at(index) + 1, source - 1)),
    weight: Int32Array.from({ length: target }, (_, index) => (at(index) % 1) * 256),
  };
}

function blend(a: number, b: number, weight: number): number {
  const redBlue = (Math.imul(a & 0xff00ff, 256 - weight) + Math.imul(b & 0xff00ff, weight)) >>> 8;
  const green = (Math.imul(a & 0xff00, 256 - weight) + Math.imul(b & 0xff00, weight)) >>> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00);
}

function resample(piece: Picture, whole: Picture, place: Box): void {
  const [from, to] = [wordsOf(piece), wordsOf(whole)];
  const { low, high, weight } = taps(piece.width, place.width);
  const rows = taps(piece.height, place.height);
  const line = new Int32Array(piece.width);
  for (let y = 0; y < place.height; y++) {
    const above = (rows.low[y] ?? 0) * piece.width;
    const below = (rows.high[y] ?? 0) * piece.width;
    const rowWeight = rows.weight[y] ?? 0;
    for (let x = 0; x < line.length; x++) line[x] = blend(from[above + x] ?? 0, from[below + x] ?? 0, rowWeight);
    const start = (place.y + y) * whole.width + place.x;
    for (let x = 0; x < low.length; x++)
      to[start + x] = blend(line[low[x] ?? 0] ?? 0, line[high[x] ?? 0] ?? 0, weight[x] ?? 0);
  }
}
