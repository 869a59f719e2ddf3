import { type Box, bounds, sameBox } from "../../base/geometry";
import { type Picture, wordsOf } from "../picture";

/** Changed pixels that lie close together. */
export interface Patch {
  /** On screen, in logical units. */
  box: Box;
  /** The share of `box` that changed, up to 1. */
  filled: number;
}

/** The changed pixels of one tile, or of several joined. */
interface Tally {
  left: number;
  top: number;
  right: number;
  bottom: number;
  count: number;
}

const TILE = 16;
const COLOUR = 0xffffff;

export function difference(before: Picture, after: Picture): Patch[] {
  const { width, height, covers } = after;
  if (before.width !== width || before.height !== height || !sameBox(before.covers, covers)) {
    return [{ box: covers, filled: 1 }];
  }
  if (Buffer.compare(before.pixels, after.pixels) === 0) return [];
  // A spare column keeps the last tile of a row from being the neighbour of the next row's first.
  const columns = Math.ceil(width / TILE) + 1;
  const [across, down] = [covers.width / width, covers.height / height];
  return joinNeighbours(changedTiles(before, after, columns), columns).map(({ left, top, right, bottom, count }) => ({
    box: {
      x: covers.x + left * across,
      y: covers.y + top * down,
      width: (right - left) * across,
      height: (bottom - top) * down,
    },
    filled: count / ((right - left) * (bottom - top)),
  }));
}

/** The smallest box of whole units around all of `boxes`. */
export function enclosing(boxes: readonly Box[]): Box {
  const box = bounds(boxes);
  const [x, y] = [Math.floor(box.x), Math.floor(box.y)];
  return { x, y, width: Math.ceil(box.x + box.width) - x, height: Math.ceil(box.y + box.height) - y };
}

function changedTiles(before: Picture, after: Picture, columns: number): Map<number, Tally> {
  const { width, height } = after;
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const tiles = new Map<number, Tally>();
  for (let y = 0; y < height; y++) {
    const row = y * width;
    const [start, end] = [row * 4, (row + width) * 4];
    if (Buffer.compare(before.pixels.subarray(start, end), after.pixels.subarray(start, end)) === 0) continue;
    for (let from = 0; from < width; from += TILE) {
      let count = 0;
      let left = 0;
      let right = 0;
      for (let x = from, to = Math.min(from + TILE, width); x < to; x++) {
        if ((((old[row + x] ?? 0) ^ (now[row + x] ?? 0)) & COLOUR) === 0) continue;
        if (count++ === 0) left = x;
        right = x + 1;
      }
      if (count === 0) continue;
      const index = Math.floor(y / TILE) * columns + from / TILE;
      const run = { left, top: y, right, bottom: y + 1, count };
      const tile = tiles.get(index);
      if (tile) absorb(tile, run);
      else tiles.set(index, run);
    }
  }
  return tiles;
}

function joinNeighbours(tiles: Map<number, Tally>, columns: number): Tally[] {
  const steps = [1, columns - 1, columns, columns + 1].flatMap((step) => [step, -step]);
  const groups: Tally[] = [];
  for (const [first, group] of tiles) {
    tiles.delete(first);
    const members = [first];
    for (const member of members) {
      for (const step of steps) {
        const neighbour = tiles.get(member + step);
        if (!neighbour) continue;
        tiles.delete(member + step);
        members.push(member + step);
        absorb(group, neighbour);
      }
    }
    groups.push(group);
  }
  return groups;
}

function absorb(into: Tally, other: Tally): void {
  into.left = Math.min(into.left, other.left);
  into.top = Math.min(into.top, other.top);
  into.right = Math.max(into.right, other.right);
  into.bottom = Math.max(into.bottom, other.bottom);
  into.count += other.count;
}
