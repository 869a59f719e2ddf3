import { sleep } from "../../base/deadline";
import { type Box, centre } from "../../base/geometry";
import { type Accessible, optional } from "./accessible";
import type { Placement } from "./placement";

/** A web page, which has coordinates of its own. */
export interface Page {
  source: Accessible;
  /** On screen. */
  box: Box;
  toLocal: Placement;
}

const DEEPEST_HIT = 12;
/** Chromium answers with a guess at first, and asks its renderer meanwhile. No event tells when that has answered. */
const PAUSES_MS = [40, 80, 200, 400];

/** Whether a click in the middle of `box` reaches `target`. No property of the tree shows what a page lays on top. */
export async function reaches(page: Page, target: Accessible, box: Box, signal: AbortSignal): Promise<boolean> {
  const point = centre(page.toLocal(box));
  const [label] = await Promise.all([optional(target.label()), page.source.descendantAt(point, "screen")]);
  for (const pause of PAUSES_MS) {
    await sleep(pause, signal);
    let hit = await page.source.descendantAt(point, "screen");
    for (let depth = 0; hit && depth < DEEPEST_HIT; depth++) {
      if (hit.id === target.id || hit.id === label?.id) return true;
      hit = await optional(hit.parent());
    }
  }
  return false;
}
