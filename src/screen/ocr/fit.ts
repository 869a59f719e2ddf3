import type { Ink } from "./ink";
import { blankColumns } from "./strip";

/** A word and the columns of its line's ink that it spans. */
export interface InkWord {
  text: string;
  confidence: number;
  left: number;
  right: number;
}

/** How many columns of straying from Tesseract's start one column of gap is worth. */
const GAP_WORTH = 6;
/** In heights of the line. A wider gap is no surer sign of a new word. */
const SPACE = 0.35;

/** Tesseract's boxes can be a letter or more out, or run on to the end of the line. The gaps in the ink are exact. */
export function fitToInk(words: InkWord[], ink: Ink): InkWord[] {
  const blank = blankColumns(ink);
  const gaps = gapsBefore(blank, Math.ceil(0.6 * ink.height));
  const fitted = words.map((word) => ({ ...word }));
  // Tesseract's own order is right to left for some scripts.
  const isReversed = words.length > 1 && /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(words.map(({ text }) => text).join(""));
  const across = isReversed ? fitted.toSorted((a, b) => a.left - b.left) : fitted;
  const starts = bestStarts(across, gaps, ink.height);
  across.forEach((word, index) => {
    const left = starts[index] ?? 0;
    let right = starts[index + 1] ?? ink.width;
    // An icon that was not read may follow the word.
    const wideGap = gaps.findIndex((gap, x) => x > Math.max(left, word.right) && gap >= ink.height / 2);
    if (wideGap >= 0) right = Math.min(right, wideGap);
    while (right > left + 1 && blank[right - 1]) right--;
    Object.assign(word, { left, right: Math.max(right, left + 1) });
  });
  return fitted;
}

/** For each column with ink, how many blank ones precede it, up to `most`. */
function gapsBefore(blank: Uint8Array, most: number): number[] {
  let gap = most;
  return Array.from(blank, (isBlank) => {
    const before = isBlank ? 0 : Math.min(gap, most);
    gap = isBlank ? gap + 1 : 0;
    return before;
  });
}

/** The starting columns, in order, that follow the widest gaps and stray least. */
function bestStarts(words: InkWord[], gaps: number[], height: number): number[] {
  const origins: Int32Array[] = [];
  let scores = new Float64Array(gaps.length);
  let room = 0;
  for (const word of words) {
    const next = new Float64Array(gaps.length);
    const origin = new Int32Array(gaps.length);
    let [best, from] = [room === 0 ? 0 : -1e9, 0];
    gaps.forEach((gap, x) => {
      const score = room === 0 ? 0 : (scores[x - room] ?? best);
      if (score > best) [best, from] = [score, x - room];
      next[x] = best + GAP_WORTH * Math.min(gap, SPACE * height) - Math.abs(x - word.left);
      origin[x] = from;
    });
    origins.push(origin);
    [scores, room] = [next, Math.ceil((word.text.length * height) / 6)];
  }
  let start = scores.reduce((best, score, x) => (score > (scores[best] ?? score) ? x : best), 0);
  const starts: number[] = [];
  for (const origin of origins.reverse()) {
    starts.unshift(start);
    start = origin[start] ?? 0;
  }
  return starts;
}
