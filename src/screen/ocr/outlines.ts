import { type Bitmap, distance, type Rect } from "./bitmap";
import { Sets } from "./sets";

// Edges show glyphs on any background and in either polarity.

/** Neighbouring pixels that each differ from the pixel to their left or above. `end` is the last of them. */
export interface Run {
  y: number;
  start: number;
  end: number;
  /** The longest stretch of it in one colour: a straight top or bottom edge. */
  straight: number;
}

export interface Outline extends Rect {
  /** Top to bottom, then left to right. */
  runs: Run[];
}

export const EDGE_CONTRAST = 14;

/** Leaves out runs that only differ from the row above: they lie below a shape, and would tie it to the next line. */
export function edgeRuns({ pixels, width, height }: Bitmap): Run[] {
  const runs: Run[] = [];
  for (let y = 0; y < height; y++) {
    const row = y * width;
    const rowEnd = row + width;
    const up = y === 0 ? 0 : width;
    let previous = pixels[row] ?? 0;
    for (let at = row; at < rowEnd; at++) {
      while (at < rowEnd && pixels[at] === previous && pixels[at - up] === previous) at++;
      const start = at;
      let [step, straight] = [-1, 0];
      for (; at < rowEnd; at++) {
        const pixel = pixels[at] ?? 0;
        const stepped = distance(pixel, previous) > EDGE_CONTRAST;
        previous = pixel;
        if (stepped) step = at;
        else if (distance(pixel, pixels[at - up] ?? 0) <= EDGE_CONTRAST) break;
        else straight = Math.max(straight, at - Math.max(step, start));
      }
      if (step >= 0) runs.push({ y, start: start - row, end: at - 1 - row, straight });
    }
  }
  return runs;
}

/** Gathers runs that touch. The outlines come top to bottom. */
export function connect(runs: Run[]): Outline[] {
  const sets = new Sets(runs.length);
  let above = 0;
  runs.forEach((run, index) => {
    let other = runs[above];
    while (other && (other.y < run.y - 1 || (other.y < run.y && other.end < run.start - 1))) other = runs[++above];
    for (let next = above; other && other.y < run.y && other.start <= run.end + 1; other = runs[++next]) {
      sets.join(next, index);
    }
  });
  const outlines: Outline[] = [];
  const places = new Int32Array(runs.length);
  runs.forEach((run, index) => {
    const first = sets.find(index);
    if (first === index) places[index] = outlines.length;
    const outline = outlines[places[first] ?? 0];
    if (!outline) {
      outlines.push({ left: run.start, top: run.y, right: run.end, bottom: run.y + 1, runs: [run] });
      return;
    }
    outline.runs.push(run);
    outline.left = Math.min(outline.left, run.start);
    outline.right = Math.max(outline.right, run.end);
    outline.bottom = run.y + 1;
  });
  return outlines;
}
