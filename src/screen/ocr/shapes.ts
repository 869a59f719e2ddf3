import { type Bitmap, distance, heightOf, type Rect, widthOf } from "./bitmap";
import { Sets } from "./sets";

// Finds what may be glyphs by their outlines, which works on any background and in either polarity.

/** Neighbouring pixels that each differ from the pixel to their left or above. `end` is the last of them. */
interface Run {
  y: number;
  start: number;
  end: number;
  /** The longest stretch of it in one colour: a straight top or bottom edge. */
  straight: number;
}

interface Outline extends Rect {
  /** Top to bottom, then left to right. */
  runs: Run[];
}

const EDGE_CONTRAST = 14;
const TALLEST_GLYPH = 400;
/** A straight edge this long, in a frame, belongs to the frame and not to text that touches it. */
const RULE_WIDTH = 16;
const RULE_HEIGHT = 36;

/** Glyphs, touching glyphs and icons, without the borders, bars and grids around them. */
export function findShapes(bitmap: Bitmap): Rect[] {
  const outlines = connect(edgeRuns(bitmap));
  return outlines
    .flatMap((outline, index) => (isFrame(outline, outlines, index) ? shapesTouching(outline, bitmap) : outline))
    .filter((shape) => !isBoundary(shape, bitmap));
}

/** Leaves out runs that only differ from the row above: they lie below a shape, and would tie it to the next line. */
function edgeRuns({ pixels, width, height }: Bitmap): Run[] {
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
function connect(runs: Run[]): Outline[] {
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

function isFrame(outline: Outline, all: Outline[], index: number): boolean {
  const [width, height] = [widthOf(outline), heightOf(outline)];
  const [top] = outline.runs;
  if (!top || height > TALLEST_GLYPH) return true;
  if (height <= 3) return top.straight > 2 * RULE_WIDTH;
  if (top.straight > Math.max(RULE_WIDTH, 1.5 * height)) return true;
  if (height < 12) return false;
  const rule = outline.runs.reduce((longest, run) => Math.max(longest, run.straight), 0);
  if (height > RULE_HEIGHT && (rule > 2 * height || width < height / 16)) return true;
  const hasSidesAt = (y: number): boolean =>
    outline.runs.some((run) => run.y === y && run.start <= outline.left + 1) &&
    outline.runs.some((run) => run.y === y && run.end >= outline.right - 1);
  const hasSides = hasSidesAt(outline.top + (height >> 1));
  const isUnderlined = outline.runs.every((run) => run.straight < rule / 2 || run.y > outline.top + 0.7 * height);
  const isBoxy = rule >= Math.min(width / 2, height) && (!isUnderlined || hasSidesAt(outline.top + (height >> 2)));
  if (!isBoxy && !(hasSides && width >= 0.9 * height)) return false;
  // Large letters have holes too. But B and D are narrow, and the hole of an O fills most of it.
  let inside = 0;
  for (let next = index + 1, other = all[next]; other && other.top < outline.bottom; other = all[++next]) {
    if (other.left <= outline.left || other.right >= outline.right || other.bottom >= outline.bottom) continue;
    if (heightOf(other) <= 4) continue;
    const isCentred = Math.abs(other.top + other.bottom - outline.top - outline.bottom) <= 0.2 * height;
    if (isCentred && heightOf(other) <= 0.5 * height && width >= 0.9 * height) return true;
    if (!isBoxy) continue;
    if (++inside >= 4 || rule > height || (width >= height && top.straight >= Math.max(width / 3, width - height)))
      return true;
  }
  return false;
}

/** What remains of a frame without its straight edges and its corners. */
function shapesTouching(frame: Outline, { pixels, width }: Bitmap): Outline[] {
  const isEdge = (x: number, y: number): boolean =>
    x > 0 && distance(pixels[y * width + x] ?? 0, pixels[y * width + x - 1] ?? 0) > EDGE_CONTRAST;
  const tall = Math.min(RULE_HEIGHT, Math.max(RULE_WIDTH, 0.8 * heightOf(frame)));
  // For each column, the row where its latest unbroken edge ends, and whether that edge is a rule.
  const edgeEnds = new Int32Array(widthOf(frame) + 1);
  const ruled = new Uint8Array(widthOf(frame) + 1);
  function onRule(x: number, { y, start, end: last, straight }: Run): boolean {
    const column = x - frame.left;
    if (y >= (edgeEnds[column] ?? 0)) {
      let end = y;
      // The lines of a grid interrupt each other's edges.
      for (let next = y; next < frame.bottom && next <= end + 2 && isEdge(x, y); next++)
        if (isEdge(x, next)) end = next + 1;
      edgeEnds[column] = end;
      ruled[column] = Number(end - y >= (straight > 4 && (x === start || x === last) ? 12 : tall));
    }
    return ruled[column] === 1;
  }
  const kept: Run[] = [];
  for (const run of frame.runs) {
    const straight = run.straight > Math.min(RULE_WIDTH, widthOf(frame) / 4);
    let piece: Run | undefined;
    for (let x = run.start; x <= run.end; x++) {
      if (onRule(x, run) || (straight && !isEdge(x, run.y))) piece = undefined;
      else if (piece) piece.end = x;
      else {
        piece = { y: run.y, start: x, end: x, straight: 0 };
        kept.push(piece);
      }
    }
  }
  const isRounded = [frame.runs[0], frame.runs.at(-1)].some(
    (run) => run && run.start > frame.left + 1 && Math.abs(run.start - frame.left - (frame.right - run.end)) <= 2,
  );
  return connect(kept).filter((shape) => {
    const atSide = shape.left <= frame.left + 2 || shape.right >= frame.right - 2;
    const atCorner = isRounded && atSide && (shape.top <= frame.top + 1 || shape.bottom >= frame.bottom - 1);
    return (
      heightOf(shape) > 2 &&
      heightOf(shape) <= TALLEST_GLYPH &&
      !(atCorner && (widthOf(shape) < heightOf(frame) || widthOf(shape) > widthOf(frame) - 4))
    );
  });
}

/** A thin shape with different colours on its two sides is where one background meets another. */
function isBoundary(shape: Rect, { pixels, width }: Bitmap): boolean {
  if (widthOf(shape) > 2) return false;
  const row = ((shape.top + shape.bottom) >> 1) * width;
  const before = pixels[row + Math.max(0, shape.left - 2)] ?? 0;
  const after = pixels[row + Math.min(width - 1, shape.right + 1)] ?? 0;
  return widthOf(shape) === 0 || (heightOf(shape) > 12 && distance(before, after) > 4 * EDGE_CONTRAST);
}
