import type { Desktop } from "../desktop/desktop";
import type { Capture } from "./capture";
import { discard } from "./picture";

const BYTE_LIMIT = 40_000_000;
const TITLE_LIMIT = 256;

interface Entry {
  capture: Capture;
  /** Someone has been given it through `lastSeen`, and may still be reading it. */
  lent: boolean;
  /** Whoever took it is done with it. */
  handedOver: boolean;
}

function createSeen(): { entries: Map<string, Entry>; titles: Map<string, string> } {
  return { entries: new Map(), titles: new Map() };
}

/** The last picture of an area (by `Area.key`) that the agent was shown. The oldest are dropped past 40 MB. */
export function lastSeen(desktop: Desktop, key: string): Capture | undefined {
  const entry = desktop.once(createSeen).entries.get(key);
  if (entry) entry.lent = true;
  return entry?.capture;
}

/** Records that the agent has seen `capture`. Returns the title that its window had last time. */
export function markSeen(desktop: Desktop, capture: Capture): string | undefined {
  const { entries, titles } = desktop.once(createSeen);
  const { key, window } = capture.area;
  let bytes = capture.picture.pixels.length;
  for (const [oldKey, old] of [...entries].reverse()) {
    if (oldKey !== key) bytes += old.capture.picture.pixels.length;
    if (oldKey !== key && bytes <= BYTE_LIMIT) continue;
    entries.delete(oldKey);
    if (old.handedOver && !old.lent) discard(old.capture.picture);
  }
  entries.set(key, { capture, lent: false, handedOver: false });
  const title = titles.get(key);
  titles.delete(key);
  if (window) titles.set(key, window.title);
  for (const oldKey of titles.keys().take(Math.max(0, titles.size - TITLE_LIMIT))) titles.delete(oldKey);
  return title;
}

/** Says that the caller keeps no reference to a capture that it has shown, so that it can be freed when replaced. */
export function handOver(desktop: Desktop, capture: Capture): void {
  const entry = desktop.once(createSeen).entries.get(capture.area.key);
  if (entry?.capture === capture) entry.handedOver = true;
}
