import type { Ink } from "./ink";

/** A line as Tesseract's network takes it: dark on white, one byte a pixel. */
export interface Strip {
  pixels: Uint8Array;
  width: number;
  height: number;
  /** The column of the ink that a column of the strip shows. */
  source(x: number): number;
}

/** The height of the network's input, so that Tesseract does not scale the strip again. */
const HEIGHT = 36;
const BASELINE = 26;
const ASCENT = 20;
const MARGIN = 4;
/** The network's time is proportional to the strip's width, so wide fonts are narrowed to this stroke pitch. */
const PITCH = 7;
const NARROWEST = 0.7;
/** Gaps wider than this are widened, so that narrowed words stay apart. */
const LETTER_GAP = 3;
const WIDEST_GAP = 12;
/** Far above any line on a screen, and within what Tesseract takes. */
const WIDEST_STRIP = 30_000;
const SOLID = 96;
const FAINT = 40;

export function stripOf(ink: Ink): Strip {
  const baseline = baselineOf(ink);
  const down = Math.min(ASCENT / baseline, (HEIGHT - BASELINE) / (ink.height - baseline));
  const across = Math.max(NARROWEST * down, Math.min(down, PITCH / strokePitch(ink, baseline)));
  const blank = blankColumns(ink);
  const columns: number[] = [];
  for (let x = (0.5 - MARGIN) / across, gap = 0; x < ink.width + MARGIN / across && columns.length < WIDEST_STRIP; ) {
    gap = blank[Math.floor(x)] ? gap + 1 : 0;
    if (gap <= WIDEST_GAP) columns.push(x);
    x += 1 / (gap > LETTER_GAP ? 1.25 * down : across);
  }
  const rows = Array.from({ length: HEIGHT }, (_, y) => baseline + (y + 0.5 - BASELINE) / down);
  const wide = resampleAndTurn(ink.values, ink.height, filterFor(columns, across, ink.width));
  const pixels = resampleAndTurn(wide, columns.length, filterFor(rows, down, ink.height));
  for (let at = 0; at < pixels.length; at++) pixels[at] = 255 - (pixels[at] ?? 0);
  return { pixels, width: columns.length, height: HEIGHT, source: (x) => columns[x] ?? ink.width };
}

export function blankColumns({ values, width, height }: Ink): Uint8Array {
  const blank = new Uint8Array(width).fill(1);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if ((values[y * width + x] ?? 0) > FAINT) blank[x] = 0;
  }
  return blank;
}

/** The row under most of the glyphs. */
function baselineOf({ values, width, height }: Ink): number {
  const ends = new Int32Array(height + 1);
  for (let x = 0; x < width; x++) {
    let y = height;
    while (y > 0 && (values[(y - 1) * width + x] ?? 0) < SOLID) y--;
    ends[y] = (ends[y] ?? 0) + 1;
  }
  let baseline = height;
  for (let y = height; y >= 0.6 * height; y--) {
    if ((ends[y] ?? 0) > (y < baseline - 1 ? 1.5 : 1) * (ends[baseline] ?? 0)) baseline = y;
  }
  return baseline;
}

/** The usual distance between upright strokes within words: how wide the font is. 0 for too few strokes. */
function strokePitch({ values, width }: Ink, baseline: number): number {
  let [sum, count] = [0, 0];
  for (const share of [0.5, 0.65, 0.8]) {
    const row = Math.floor(share * baseline) * width;
    let last = Number.NEGATIVE_INFINITY;
    for (let x = 0, wasInk = false; x < width; x++) {
      const isInk = (values[row + x] ?? 0) >= SOLID;
      if (isInk && !wasInk) {
        if (x - last < baseline) [sum, count] = [sum + x - last, count + 1];
        last = x;
      }
      wasInk = isInk;
    }
  }
  return count > 8 ? sum / count : 0;
}

/** The Catmull-Rom filter. */
function cubic(offset: number): number {
  const x = Math.abs(offset);
  if (x >= 2) return 0;
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

/** For each new sample, the first old one that it draws on, and `taps` weights in 4096ths. */
interface Filter {
  starts: Int32Array;
  weights: Int32Array;
  taps: number;
}

function filterFor(positions: number[], scale: number, length: number): Filter {
  const spread = Math.max(1, 1 / scale);
  const taps = Math.min(length, Math.ceil(4 * spread));
  const starts = new Int32Array(positions.length);
  const weights = new Int32Array(positions.length * taps);
  for (let index = 0; index < positions.length; index++) {
    const centre = (positions[index] ?? 0) - 0.5;
    const start = Math.max(0, Math.min(length - taps, Math.ceil(centre - 2 * spread)));
    starts[index] = start;
    for (let tap = 0; tap < taps; tap++) {
      weights[index * taps + tap] = (4096 * cubic((start + tap - centre) / spread)) / spread;
    }
  }
  return { starts, weights, taps };
}

/** Resamples each row and writes it as a column, so that two passes scale both ways. */
function resampleAndTurn(values: Uint8Array, height: number, { starts, weights, taps }: Filter): Uint8Array {
  const width = (values.length / height) | 0;
  const turned = new Uint8Array(starts.length * height);
  for (let index = 0; index < starts.length; index++) {
    for (let y = 0, at = starts[index] ?? 0; y < height; y++, at += width) {
      let sum = 2048;
      for (let tap = 0; tap < taps; tap++) {
        sum = (sum + Math.imul(weights[index * taps + tap] ?? 0, values[at + tap] ?? 0)) | 0;
      }
      turned[index * height + y] = sum <= 0 ? 0 : Math.min(255, sum >> 12);
    }
  }
  return turned;
}
