import { type Box, bounds, intersection } from "../../base/geometry";
import type { Patch } from "./difference";

/** A small place that has changed, and how often it did so again without growing. */
interface Spot {
  box: Box;
  repeats: number;
}

const LARGEST_SPINNER = 96;
const SPINNER_GAP = 24;
const REPEATS_OF_AN_ANIMATION = 2;
const MOST_SPOTS = 64;

/** A solid bar, block or underline of about one character's size. A lone `l` or `_` looks the same. */
export function looksLikeCaret({ box: { width, height }, filled }: Patch): boolean {
  const upright = height >= 8 && height <= LARGEST_SPINNER && width <= height * 0.7;
  const underline = height <= 3 && width >= 5 && width <= 24;
  return filled >= 0.8 && (upright || underline);
}

export function encloses(outer: Box, inner: Box): boolean {
  const { width, height } = bounds([outer, inner]);
  return width < outer.width + 0.01 && height < outer.height + 0.01;
}

/** Tells progress from animation: typing keeps reaching new pixels, while a spinner repaints the same few. */
export class Motion {
  private spots: Spot[] = [];

  /** Takes what changed from one frame to the next. True when any of it is more than a caret or a spinner. */
  advances(patches: readonly Patch[]): boolean {
    const visited = new Map<Spot, boolean>();
    const placed = patches.map((patch) => ({ patch, spot: this.place(patch.box, visited) }));
    for (const [spot, grew] of visited) spot.repeats = grew ? 0 : spot.repeats + 1;
    return placed.some(({ patch, spot }) => !looksLikeCaret(patch) && !(spot && isAnimated(spot)));
  }

  animates(box: Box): boolean {
    return this.spots.some((spot) => isAnimated(spot) && encloses(spot.box, box));
  }

  private place(box: Box, visited: Map<Spot, boolean>): Spot | undefined {
    if (!isSmall(box)) return undefined;
    const reach = {
      x: box.x - SPINNER_GAP,
      y: box.y - SPINNER_GAP,
      width: box.width + 2 * SPINNER_GAP,
      height: box.height + 2 * SPINNER_GAP,
    };
    const known =
      this.spots.find((spot) => encloses(spot.box, box)) ??
      this.spots.find((spot) => intersection(spot.box, reach) && isSmall(bounds([spot.box, box])));
    const spot = known ?? { box, repeats: 0 };
    visited.set(spot, visited.get(spot) || !known || !encloses(spot.box, box));
    spot.box = bounds([spot.box, box]);
    if (!known) this.spots = [...this.spots.slice(1 - MOST_SPOTS), spot];
    return spot;
  }
}

function isSmall({ width, height }: Box): boolean {
  return width <= LARGEST_SPINNER && height <= LARGEST_SPINNER;
}

function isAnimated({ repeats }: Spot): boolean {
  return repeats >= REPEATS_OF_AN_ANIMATION;
}
