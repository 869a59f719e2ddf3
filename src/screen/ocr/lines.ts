import { enclose, heightOf, type Rect, widthOf } from "./bitmap";
import { Sets } from "./sets";

/** Shapes that stand side by side as text does. */
export interface Group extends Rect {
  shapes: Rect[];
}

const SMALLEST_TEXT = 5;
/** In heights of the line. */
const LONGEST_LINE = 60;
const BAND = 16;

export function groupIntoLines(shapes: Rect[], pictureHeight: number): Group[] {
  const alone = shapes.map(groupOf);
  const words = joinNeighbours(alone, pictureHeight, areLetters);
  const phrases = joinNeighbours(words, pictureHeight, areWords);
  const lines = joinNeighbours(absorbMarks(phrases), pictureHeight, areWords);
  return lines
    .flatMap((line) => cutInTwo(line)?.flatMap((half) => groupIntoLines(half, pictureHeight)) ?? withoutDividers(line))
    .filter((line) => heightOf(line) >= SMALLEST_TEXT && widthOf(line) > heightOf(line) / 5)
    .flatMap(inPieces);
}

/** A logo beside two lines, or a descender that touches the next line, ties them together. This parts them. */
function cutInTwo(group: Group): [above: Rect[], below: Rect[]] | undefined {
  const height = heightOf(group);
  const large = group.shapes.filter((shape) => heightOf(shape) >= Math.max(SMALLEST_TEXT, height / 5));
  let [cut, best] = [0, 0];
  const least = Math.max(SMALLEST_TEXT, height >> 2);
  for (let y = group.top + least; y <= group.bottom - least; y++) {
    let [above, below, across] = [0, 0, 0];
    for (const shape of large) {
      if (shape.bottom <= y) above += widthOf(shape);
      else if (shape.top >= y) below += widthOf(shape);
      else across += widthOf(shape);
    }
    const worth = Math.min(above, below) - across / 2;
    if (worth > best) [cut, best] = [y, worth];
  }
  if (best === 0) return undefined;
  const between = (top: number, bottom: number): Rect[] =>
    group.shapes
      .map(({ left, right, ...rows }) => ({
        left,
        top: Math.max(top, rows.top),
        right,
        bottom: Math.min(bottom, rows.bottom),
      }))
      .filter((shape) => heightOf(shape) > 0);
  return [between(group.top, cut), between(cut, group.bottom)];
}

/** Cuts a very long line between words, so that workers share it and Tesseract's limit on width is never met. */
function inPieces(line: Group): Group[] {
  const height = heightOf(line);
  if (widthOf(line) <= LONGEST_LINE * height) return [line];
  const pieces: Group[] = [];
  for (const shape of line.shapes.sort((a, b) => a.left - b.left)) {
    const piece = pieces.at(-1);
    const longest = piece && shape.left - piece.right > height / 2 ? LONGEST_LINE : 2 * LONGEST_LINE;
    if (piece && widthOf(piece) <= longest * height) merge(piece, groupOf(shape));
    else pieces.push(groupOf(shape));
  }
  return pieces;
}

/** Drops carets and the sides of boxes: thin strokes that reach both above and below the text. */
function withoutDividers(line: Group): Group {
  const isThin = (shape: Rect): boolean => widthOf(shape) <= heightOf(shape) / 4;
  const text = gather(line.shapes.filter((shape) => !isThin(shape))) ?? line;
  const margin = heightOf(text) / 8;
  const isDivider = (shape: Rect): boolean => shape.top < text.top - margin && shape.bottom > text.bottom + margin;
  return gather(line.shapes.filter((shape) => !isDivider(shape))) ?? line;
}

function groupOf(shape: Rect): Group {
  return { left: shape.left, top: shape.top, right: shape.right, bottom: shape.bottom, shapes: [shape] };
}

function gather(shapes: Rect[]): Group | undefined {
  const group = shapes[0] && { ...groupOf(shapes[0]), shapes };
  if (group) for (const shape of shapes) enclose(group, shape);
  return group;
}

function merge(group: Group, other: Group): void {
  enclose(group, other);
  for (const shape of other.shapes) group.shapes.push(shape);
}

/** Sweeps from left to right, comparing each group with those just before it in its rows. */
function joinNeighbours(groups: Group[], pictureHeight: number, areNeighbours: typeof areWords): Group[] {
  groups.sort((a, b) => a.left - b.left);
  const sets = new Sets(groups.length);
  const latest = new Int32Array(pictureHeight).fill(-1);
  // The hole of a large letter is seen later than the letter, but ends sooner.
  const furthest = new Int32Array(pictureHeight).fill(-1);
  groups.forEach((group, index) => {
    for (const seen of [latest, furthest]) {
      let [last, isPassed] = [-1, true];
      for (let y = group.top; y < group.bottom; y++) {
        if (seen[y] !== last) {
          last = seen[y] ?? -1;
          const other = last < 0 ? undefined : groups[last];
          if (other && areNeighbours(other, group)) sets.join(last, index);
          isPassed = !other || seen === latest || other.right <= group.right;
        }
        if (isPassed) seen[y] = index;
      }
    }
  });
  return groups.filter((group, index) => {
    const first = groups[sets.find(index)];
    if (first && first !== group) merge(first, group);
    return first === group;
  });
}

function areLetters(left: Rect, right: Rect): boolean {
  return areAligned(left, right, 0.25);
}

/** An icon or a switch is compact, and stands out both above and below its label. */
function areWords(left: Rect, right: Rect): boolean {
  if (!areAligned(left, right, 1.2)) return false;
  const [tall, short] = heightOf(left) > heightOf(right) ? [left, right] : [right, left];
  const standsOut = Math.min(short.top - tall.top, tall.bottom - short.bottom) > 0.1 * heightOf(tall);
  return !standsOut || widthOf(tall) < 0.45 * heightOf(tall) || widthOf(tall) > 2.4 * heightOf(tall);
}

/** `gap` is in heights of the taller one. */
function areAligned(left: Rect, right: Rect, gap: number): boolean {
  const taller = Math.max(heightOf(left), heightOf(right));
  const shorter = Math.min(heightOf(left), heightOf(right));
  return (
    shorter >= SMALLEST_TEXT - 1 &&
    shorter >= 0.5 * taller &&
    right.left - left.right <= gap * taller &&
    Math.abs(left.top - right.top) <= 0.45 * taller &&
    Math.abs(left.bottom - right.bottom) <= 0.35 * taller
  );
}

/** Gives dots, accents, punctuation and the holes of large letters to the nearest group that they could belong to. */
function absorbMarks(groups: Group[]): Group[] {
  const bands: Group[][] = [];
  const kept: Group[] = [];
  const owned: [Group, Group][] = [];
  for (const group of groups.sort((a, b) => heightOf(b) - heightOf(a))) {
    let owner: Group | undefined;
    let nearest = Number.POSITIVE_INFINITY;
    for (const host of bands[Math.floor((group.top + group.bottom) / 2 / BAND)] ?? []) {
      const away = distanceAsMark(group, host);
      if (away < nearest) [owner, nearest] = [host, away];
    }
    if (owner) owned.push([owner, group]);
    else if (heightOf(group) >= SMALLEST_TEXT - 1) {
      kept.push(group);
      const reach = heightOf(group) / 2;
      const first = Math.max(0, Math.floor((group.top - reach) / BAND));
      for (let band = first; band * BAND <= group.bottom + reach; band++) {
        bands[band] ??= [];
        bands[band]?.push(group);
      }
    }
  }
  for (const [owner, mark] of owned) merge(owner, mark);
  return kept;
}

function distanceAsMark(mark: Group, host: Group): number {
  const size = heightOf(host);
  const across = Math.max(0, mark.left - host.right, host.left - mark.right);
  if (across > size) return Number.POSITIVE_INFINITY;
  const beyond = Math.max(0, host.top - mark.top, mark.bottom - host.bottom);
  const isHole = across === 0 && beyond === 0 && host.shapes.length > 1 && widthOf(mark) < 4 * heightOf(mark);
  const isSmall = heightOf(mark) <= 0.6 * size && beyond <= 0.5 * size;
  const isText = heightOf(mark) > SMALLEST_TEXT && widthOf(mark) > 1.3 * heightOf(mark) && !isHole;
  return (isHole || isSmall) && !isText ? across + 4 * beyond : Number.POSITIVE_INFINITY;
}
