import { Failure } from "../base/failure";
import { type Box, boxText, sameBox } from "../base/geometry";
import { createPicture, type Picture, toPixels, wordsOf } from "./picture";
import { resample } from "./resample";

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
