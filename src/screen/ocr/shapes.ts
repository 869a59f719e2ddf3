import { type Bitmap, distance, heightOf, type Rect, widthOf } from "./bitmap";
import { connect, EDGE_CONTRAST, edgeRuns, type Outline, type Run } from "./outlines";

const TALLEST_GLYPH = 400;
const SHORTEST_FRAME = 12;
/** Above this, the stems of heavy letters are as wide as highlighted words. */
const TALLEST_HIGHLIGHT = 44;
/** A straight edge this long, in a frame, belongs to the frame and not to text that touches it. */
const RULE_WIDTH = 16;
const RULE_HEIGHT = 36;

/** Glyphs, touching glyphs and icons, without the borders, bars and grids around them. */
export function findShapes(bitmap: Bitmap): Rect[] {
  const outlines = connect(edgeRuns(bitmap));
  return outlines
    .flatMap((outline, index) =>
      isFrame(outline, outlines, index, bitmap) ? shapesTouching(outline, bitmap) : outline,
    )
    .filter((shape) => !isBoundary(shape, bitmap));
}

function isFrame(outline: Outline, all: Outline[], index: number, bitmap: Bitmap): boolean {
  const [width, height] = [widthOf(outline), heightOf(outline)];
  const topRule = outline.runs[0]?.straight ?? 0;
  if (height <= 3) return topRule > 2 * RULE_WIDTH;
  if (height > TALLEST_GLYPH || topRule > Math.max(RULE_WIDTH, 1.5 * height)) return true;
  if (height < SHORTEST_FRAME) return false;
  const rule = outline.runs.reduce((longest, run) => Math.max(longest, run.straight), 0);
  if (height > RULE_HEIGHT && (rule > 2 * height || isUprightRule(outline))) return true;
  if (height <= TALLEST_HIGHLIGHT && outline.runs.some((run) => topsHighlight(run, outline, bitmap))) return true;
  // What is left is as small as a word or a large letter, and is a frame only by what it holds.
  const isUnderlined = outline.runs.every((run) => run.straight < rule / 2 || run.y > outline.top + 0.7 * height);
  const isBox = rule >= Math.min(width / 2, height) && (!isUnderlined || hasSides(outline, 0.25));
  const isRing = width >= 0.9 * height && hasSides(outline, 0.5);
  if (!isBox && !isRing) return false;
  const contents = contentsOf(outline, all, index);
  const labels = contents.filter((shape) => !isHole(shape, outline, bitmap));
  const isCentred = (shape: Rect): boolean =>
    heightOf(shape) <= height / 2 && Math.abs(shape.top + shape.bottom - outline.top - outline.bottom) <= height / 5;
  if (width >= 0.9 * height && labels.some(isCentred)) return true;
  const isButton = rule > height || (width >= height && topRule >= Math.max(width / 3, width - height));
  return isBox && (contents.length >= 4 || (isButton && labels.length > 0));
}

function runsAt(outline: Outline, share: number): Run[] {
  const y = outline.top + Math.floor(share * heightOf(outline));
  return outline.runs.filter((run) => run.y === y);
}

function hasSides(outline: Outline, share: number): boolean {
  const runs = runsAt(outline, share);
  return runs.some(({ start }) => start <= outline.left + 1) && runs.some(({ end }) => end >= outline.right - 1);
}

/** A long thin line, perhaps with a few letters touching it. */
function isUprightRule(outline: Outline): boolean {
  const [width, height] = [widthOf(outline), heightOf(outline)];
  if (width >= height / 3) return false;
  const thinRows = [0.1, 0.3, 0.5, 0.7, 0.9]
    .map((share) => runsAt(outline, share))
    .filter((runs) => (runs.at(-1)?.end ?? 0) - (runs[0]?.start ?? 0) <= Math.min(3, width / 3));
  return width < height / 16 || thinRows.length >= 2;
}

/** Whether a straight edge is the top of a filled block with glyphs in it, as reversed text in a terminal is. */
function topsHighlight({ y, start, end, straight }: Run, outline: Outline, { pixels, width }: Bitmap): boolean {
  if (straight <= RULE_WIDTH) return false;
  const fill = pixels[y * width + ((start + end) >> 1)] ?? 0;
  const rows = Array.from({ length: SHORTEST_FRAME + 2 }, (_, row) => y + row);
  const isSide = (x: number): boolean =>
    rows.filter((row) => distance(pixels[row * width + x] ?? 0, fill) < 40).length >= SHORTEST_FRAME - 1;
  const holdsGlyphs = outline.runs.some((run) => run.y === y + 8 && run.end > start + 4 && run.start < end - 4);
  return holdsGlyphs && [start, start + 1].some(isSide) && [end - 1, end - 2].some(isSide);
}

/** The inside of an O or a B is two edges, with the colour that surrounds the letter between them alone. */
function isHole(shape: Outline, letter: Rect, { pixels, width }: Bitmap): boolean {
  const runs = runsAt(shape, 0.5);
  const row = (shape.top + (heightOf(shape) >> 1)) * width;
  const inside = pixels[row + ((shape.left + shape.right) >> 1)] ?? 0;
  const differsAt = (x: number): boolean => distance(inside, pixels[row + Math.max(0, x)] ?? 0) > EDGE_CONTRAST;
  const isSimple = runs.length <= 2 && runs.every(({ start, end }) => end - start <= 3);
  return isSimple && differsAt(shape.left - 1) && !differsAt(letter.left - 1);
}

function contentsOf(outline: Outline, all: Outline[], index: number): Outline[] {
  const contents: Outline[] = [];
  for (let next = index + 1, other = all[next]; other && other.top < outline.bottom; other = all[++next]) {
    const isInside = other.left > outline.left && other.right < outline.right && other.bottom < outline.bottom;
    if (isInside && heightOf(other) > 4) contents.push(other);
  }
  return contents;
}

/** What remains of a frame without its straight edges and its corners. */
function shapesTouching(frame: Outline, { pixels, width }: Bitmap): Outline[] {
  const isEdge = (x: number, y: number): boolean =>
    x > 0 && distance(pixels[y * width + x] ?? 0, pixels[y * width + x - 1] ?? 0) > EDGE_CONTRAST;
  const tall = Math.min(RULE_HEIGHT, Math.max(RULE_WIDTH, 0.8 * heightOf(frame)));
  // For each column, the row where its latest unbroken edge ends, and whether a rule has run down it.
  const edgeEnds = new Int32Array(widthOf(frame) + 1);
  const ruled = new Uint8Array(widthOf(frame) + 1);
  function onRule(x: number, { y, start, end: last, straight }: Run): boolean {
    const column = x - frame.left;
    if (!ruled[column] && y >= (edgeEnds[column] ?? 0)) {
      let end = y;
      // The lines of a grid interrupt each other's edges.
      for (let next = y; next < frame.bottom && next <= end + 2 && isEdge(x, y); next++) {
        if (isEdge(x, next)) end = next + 1;
      }
      edgeEnds[column] = end;
      ruled[column] = Number(end - y >= (straight > 4 && (x === start || x === last) ? SHORTEST_FRAME : tall));
    }
    return ruled[column] === 1;
  }
  const ruleWidth = Math.min(RULE_WIDTH, widthOf(frame) / 4);
  const ruledRows = new Set(frame.runs.filter((run) => run.straight > ruleWidth).map((run) => run.y));
  const kept: Run[] = [];
  for (const run of frame.runs) {
    // Glyphs that touch a rule break it into short runs.
    const isRule = run.straight > 3 && ruledRows.has(run.y);
    let piece: Run | undefined;
    for (let x = run.start; x <= run.end; x++) {
      if (onRule(x, run) || isRule) piece = undefined;
      else if (piece) piece.end = x;
      else {
        piece = { y: run.y, start: x, end: x, straight: 0 };
        kept.push(piece);
      }
    }
  }
  const isRounded = [frame.runs[0], frame.runs.at(-1)].some((run) => {
    const insets = run ? [run.start - frame.left, frame.right - run.end] : [0];
    return Math.min(...insets) > 1 && Math.max(...insets) <= heightOf(frame) / 2 + 2;
  });
  const hasCorners = isRounded && !isUprightRule(frame);
  return connect(kept).filter((shape) => {
    const atSide = shape.left <= frame.left + 2 || shape.right >= frame.right - 2;
    const atCorner = hasCorners && atSide && (shape.top <= frame.top + 4 || shape.bottom >= frame.bottom - 4);
    return (
      heightOf(shape) > 2 &&
      heightOf(shape) <= TALLEST_GLYPH &&
      !(atCorner && (widthOf(shape) < heightOf(frame) || widthOf(shape) > widthOf(frame) - 4))
    );
  });
}

/** A thin shape with different colours on its two sides is where one background meets another. */
function isBoundary(shape: Rect, { pixels, width }: Bitmap): boolean {
  if (widthOf(shape) === 0) return true;
  if (widthOf(shape) > 2 || heightOf(shape) <= 12) return false;
  // In three rows, since the stem of an H has its bar on one side.
  return [0.2, 0.5, 0.8].every((share) => {
    const row = (shape.top + Math.floor(share * heightOf(shape))) * width;
    const before = pixels[row + Math.max(0, shape.left - 2)] ?? 0;
    return distance(before, pixels[row + Math.min(width - 1, shape.right + 1)] ?? 0) > 4 * EDGE_CONTRAST;
  });
}
