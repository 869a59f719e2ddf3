import { type Bitmap, brightness, distance, enclose, heightOf, type Rect, widthOf } from "./bitmap";
import type { Group } from "./lines";

/** A line's glyphs alone, whatever their colours: 0 is background and 255 is ink. */
export interface Ink {
  values: Uint8Array;
  width: number;
  height: number;
  /** Whether the background is even, as it is not in a photograph. */
  isPlain: boolean;
}

const SAMPLES = 7;
/** The share of a word's contrast that counts as background, for gradients and shadows. */
const NOISE = 0.06;
/** In heights of the line. */
const WORD_GAP = 0.3;

export function inkOf(line: Group, bitmap: Bitmap): Ink {
  const [width, height] = [widthOf(line), heightOf(line)];
  const values = new Uint8Array(width * height);
  const { pixels } = bitmap;
  // Word by word, since links, selections and syntax colours change both colours along a line.
  for (const word of wordsOf(line, bitmap)) {
    const background = backgroundOf(word, bitmap);
    const level = brightness(background);
    const { contrast, isLight } = contrastOf(word, background, bitmap);
    const floor = NOISE * contrast;
    const gain = 255 / (0.9 * contrast - floor);
    for (let y = word.top; y < word.bottom; y++) {
      let to = (y - line.top) * width + word.left - line.left;
      for (let at = y * bitmap.width + word.left, end = at + widthOf(word); at < end; at++, to++) {
        const pixel = pixels[at] ?? 0;
        if (pixel === background || brightness(pixel) > level !== isLight) continue;
        values[to] = Math.max(0, Math.min(255, (distance(pixel, background) - floor) * gain));
      }
    }
  }
  const ink = { values, width, height, isPlain: isPlainAround(line, bitmap) };
  eraseUnderlines(ink);
  return ink;
}

function contrastOf(word: Rect, background: number, bitmap: Bitmap): { contrast: number; isLight: boolean } {
  const { pixels } = bitmap;
  const level = brightness(background);
  let [lighter, darker] = [0, 0];
  // The rim may lie outside the word's highlight.
  const rim = Math.min(widthOf(word), heightOf(word)) > 6 ? 1 : 0;
  for (let y = word.top + rim; y < word.bottom - rim; y++) {
    for (let at = y * bitmap.width + word.left + rim, end = at + widthOf(word) - 2 * rim; at < end; at++) {
      const pixel = pixels[at] ?? 0;
      if (pixel === background) continue;
      const away = distance(pixel, background);
      if (brightness(pixel) > level) lighter = Math.max(lighter, away);
      else darker = Math.max(darker, away);
    }
  }
  return { contrast: Math.max(lighter, darker), isLight: lighter > darker };
}

function isPlainAround(line: Rect, { pixels, width, height }: Bitmap): boolean {
  return [Math.max(0, line.top - 1), Math.min(height - 1, line.bottom)].some((y) => {
    let changes = 0;
    for (let at = y * width + line.left + 1; at < y * width + line.right; at++) {
      changes += Math.min(4, distance(pixels[at] ?? 0, pixels[at - 1] ?? 0));
    }
    return changes <= widthOf(line) / 2;
  });
}

/** An underline is a long stroke low in the line with little on top of it. Descenders that cross it are kept. */
function eraseUnderlines({ values, width, height }: Ink): void {
  const inked = (at: number): boolean => (values[at] ?? 0) > 48;
  for (let y = Math.ceil(0.7 * height); y < height; y++) {
    const strokes: [start: number, end: number][] = [];
    for (let at = y * width, rowEnd = at + width; at < rowEnd; at++) {
      const start = at;
      let covered = 0;
      for (; at < rowEnd && inked(at); at++) if (inked(at - width)) covered++;
      if (at - start > 2 && covered < 0.3 * (at - start)) strokes.push([start, at]);
    }
    if (!strokes.some(([start, end]) => end - start > 1.4 * height)) continue;
    for (const [start, end] of strokes) {
      for (let at = start; at < end; at++) values[at] = Math.min(values[at] ?? 0, values[at - width] ?? 0);
    }
  }
}

function wordsOf(line: Group, { pixels, width }: Bitmap): Rect[] {
  const words: Rect[] = [];
  for (const shape of line.shapes.sort((a, b) => a.left - b.left)) {
    const word = words.at(-1);
    const gap = shape.left - (word?.right ?? 0);
    const changesAt = (y: number): boolean =>
      distance(pixels[y * width + shape.left - gap] ?? 0, pixels[y * width + shape.left - 1] ?? 0) > 40;
    const isNewBackground = gap > 1 && [shape.top, (shape.top + shape.bottom) >> 1, shape.bottom - 1].every(changesAt);
    if (word && gap < WORD_GAP * heightOf(line) && !isNewBackground) enclose(word, shape);
    else words.push({ left: shape.left, top: shape.top, right: shape.right, bottom: shape.bottom });
  }
  return words;
}

/** The colour around a word, unless the word fills a highlight of its own. */
function backgroundOf(word: Rect, bitmap: Bitmap): number {
  const { pixels, width, height } = bitmap;
  const at = (x: number, y: number): number =>
    pixels[Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x))] ?? 0;
  const around: number[] = [];
  for (let step = 0.5; step < SAMPLES; step++) {
    const x = word.left + Math.floor((step * widthOf(word)) / SAMPLES);
    const y = word.top + Math.floor((step * heightOf(word)) / SAMPLES);
    around.push(at(x, word.top - 1), at(x, word.bottom), at(step < SAMPLES / 2 ? word.left - 1 : word.right, y));
  }
  const outer = middleOf(around);
  if (heightOf(word) < 8 || widthOf(word) < 0.45 * heightOf(word)) return outer;
  const inner = flattestColour(word, bitmap);
  if (distance(inner, outer) < 8) return outer;
  let [likeInner, likeOuter] = [0, 0];
  for (let y = word.top; y < word.bottom; y++) {
    for (let x = word.left; x < word.right; x++) {
      if (distance(at(x, y), inner) < 8) likeInner++;
      else if (distance(at(x, y), outer) < 8) likeOuter++;
    }
  }
  // A single heavy letter can be mostly ink, but a long word cannot.
  const lead = widthOf(word) > 2 * heightOf(word) ? 1.7 : 2.5;
  return likeInner > Math.max(lead * likeOuter, 0.3 * widthOf(word) * heightOf(word)) ? inner : outer;
}

/** The colour that most often repeats from one pixel to the next, by majority vote. */
function flattestColour(word: Rect, { pixels, width }: Bitmap): number {
  let [leader, lead] = [0, 0];
  for (let y = word.top; y < word.bottom; y++) {
    for (let at = y * width + word.left + 1, end = y * width + word.right; at < end; at++) {
      const pixel = pixels[at] ?? 0;
      if (pixel !== pixels[at - 1]) continue;
      if (lead === 0) leader = pixel;
      lead += pixel === leader ? 1 : -1;
    }
  }
  return leader;
}

function middleOf(colours: number[]): number {
  const [first = 0] = colours;
  if (colours.every((colour) => colour === first)) return first;
  return colours.sort((a, b) => brightness(a) - brightness(b))[colours.length >> 1] ?? 0;
}
