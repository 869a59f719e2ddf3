import type { Box } from "../../base/geometry";

/** Boxes are in logical screen units, and may be fractional. */
export interface Word {
  text: string;
  /** 0 to 100. */
  confidence: number;
  box: Box;
}

/** A label, a button or a line of prose: a wide gap starts another. */
export interface TextLine {
  text: string;
  box: Box;
  words: Word[];
}

export function textOf(words: readonly Word[]): string {
  return words.map((word) => word.text).join(" ");
}

/** Lines that stand side by side, as rows from top to bottom, each from left to right. */
export function inRows<Line extends { box: Box }>(lines: readonly Line[]): Line[][] {
  const middle = ({ box }: Line): number => box.y + box.height / 2;
  const rows: Line[][] = [];
  for (const line of lines.toSorted((a, b) => middle(a) - middle(b))) {
    const row = rows.at(-1);
    const first = row?.[0];
    if (first && middle(line) - middle(first) < Math.min(first.box.height, line.box.height) / 2) row.push(line);
    else rows.push([line]);
  }
  return rows.map((row) => row.sort((a, b) => a.box.x - b.box.x));
}
