import { type Box, bounds, intersection } from "../../base/geometry";
import type { Patch } from "./difference";

/** A small place that has changed. */
interface Spot {
  box: Box;
  /** The part of it that has been painted over again. */
  repainted?: Box;
  /** That part was painted over once more. */
  animated: boolean;
}

const LARGEST_SPINNER = 96;
const SPINNER_GAP = 24;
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
    const fresh = patches.filter(({ box }) => !this.repeats(box));
    return !fresh.every(looksLikeCaret);
  }

  animates(box: Box): boolean {
    return this.spots.some(({ animated, repainted }) => animated && repainted && encloses(repainted, box));
  }

  /** Notes a change of `box`. True when those pixels have changed twice before. */
  private repeats(box: Box): boolean {
    if (!isSmall(box)) return false;
    const spot = this.spots.find((each) => encloses(each.box, box));
    if (!spot) {
      this.extend(box);
      return false;
    }
    const repeated = spot.repainted !== undefined && encloses(spot.repainted, box);
    spot.repainted = bounds([spot.repainted ?? box, box]);
    spot.animated ||= repeated;
    return repeated;
  }

  private extend(box: Box): void {
    const reach = widened(box, SPINNER_GAP);
    const near = this.spots.find((spot) => intersection(spot.box, reach) && isSmall(bounds([spot.box, box])));
    if (near) near.box = bounds([near.box, box]);
    else this.spots = [...this.spots.slice(1 - MOST_SPOTS), { box, animated: false }];
  }
}

export function widened({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

function isSmall({ width, height }: Box): boolean {
  return width <= LARGEST_SPINNER && height <= LARGEST_SPINNER;
}
