import { createPicture, type Picture, wordsOf } from "../picture";
import type { Listed } from "./registry";

/** Five rows of three dots each, one octal digit to a row. */
const GLYPHS: Record<string, string> = {
  e: "25743",
  0: "75557",
  1: "26227",
  2: "71747",
  3: "71717",
  4: "55711",
  5: "74717",
  6: "74757",
  7: "71122",
  8: "75757",
  9: "75717",
};
const TAG = 0xffd0006f;
const INK = 0xffffffff;

/** A copy of `picture` with each item framed and tagged, large enough to read once it is shrunk to `shownWidth`. */
export function withMarks(picture: Picture, items: readonly Listed[], shownWidth: number): Picture {
  const { width, height, covers } = picture;
  const marked = createPicture(picture, covers);
  marked.pixels.set(picture.pixels);
  const words = wordsOf(marked);
  const scale = width / covers.width;
  const dot = Math.ceil(2 * Math.max(1, width / shownWidth));
  const fill = (colour: number, x: number, y: number, across: number, down: number): void => {
    const [left, right] = [Math.max(0, x), Math.min(width, x + across)];
    if (right <= left) return;
    for (let row = Math.max(0, y); row < Math.min(height, y + down); row++) {
      words.fill(colour, row * width + left, row * width + right);
    }
  };
  const placed = items.map(({ ref, box }) => ({
    ref,
    x: Math.round((box.x - covers.x) * scale),
    y: Math.round((box.y - covers.y) * scale),
    across: Math.round(box.width * scale),
    down: Math.round(box.height * scale),
  }));
  const edge = dot >> 1;
  for (const { x, y, across, down } of placed) {
    for (const top of [y - edge, y + down]) fill(TAG, x, top, across, edge);
    for (const left of [x - edge, x + across]) fill(TAG, left, y, edge, down);
  }
  for (const { ref, x, y } of placed) {
    const [across, down] = [(ref.length * 4 + 1) * dot, 7 * dot];
    const [left, top] = [Math.max(0, Math.min(x, width - across)), Math.max(0, y - down + 2 * dot)];
    fill(TAG, left, top, across, down);
    for (const [column, row] of dotsOf(ref)) fill(INK, left + (column + 1) * dot, top + (row + 1) * dot, dot, dot);
  }
  return marked;
}

function* dotsOf(text: string): Generator<[column: number, row: number]> {
  for (const [index, character] of [...text].entries()) {
    for (const [row, bits] of [...(GLYPHS[character] ?? "")].entries()) {
      for (let column = 0; column < 3; column++) if (Number(bits) & (4 >> column)) yield [index * 4 + column, row];
    }
  }
}
