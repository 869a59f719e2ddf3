import type { Desktop } from "../desktop/desktop";
import type { Capture } from "./capture";

const BYTE_LIMIT = 40_000_000;
const TITLE_LIMIT = 256;

interface Seen {
  captures: Map<string, Capture>;
  titles: Map<string, string>;
}

function createSeen(): Seen {
  return { captures: new Map(), titles: new Map() };
}

/** The last picture of an area (by `Area.key`) that the agent was shown. The oldest are dropped past 40 MB. */
export function lastSeen(desktop: Desktop, key: string): Capture | undefined {
  return desktop.once(createSeen).captures.get(key);
}

/** Records that the agent has seen `capture`. Returns the title that its window had last time. */
export function markSeen(desktop: Desktop, capture: Capture): string | undefined {
  const { captures, titles } = desktop.once(createSeen);
  const { key, window } = capture.area;
  captures.delete(key);
  let bytes = capture.picture.pixels.length;
  for (const [oldKey, old] of [...captures].reverse()) {
    bytes += old.picture.pixels.length;
    if (bytes > BYTE_LIMIT) captures.delete(oldKey);
  }
  captures.set(key, capture);
  const title = titles.get(key);
  titles.delete(key);
  if (window) titles.set(key, window.title);
  for (const oldKey of titles.keys().take(Math.max(0, titles.size - TITLE_LIMIT))) titles.delete(oldKey);
  return title;
}
