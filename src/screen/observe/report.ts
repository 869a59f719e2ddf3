import { centre, pointText } from "../../base/geometry";
import { windowText } from "../../desktop/model";
import { aimOf, itemDetails, itemText } from "./items";
import type { Listed } from "./registry";

/** What the agent has been told of a target, by reference. */
export type Told = Map<string, Listed>;

export interface Report {
  lines: string[];
  told: Told;
  /** Only differences are listed. */
  isUpdate: boolean;
}

interface Entry {
  item: Listed;
  line: string;
}

const MOST_CHARACTERS = 16_000;
const MOST_NAMED_DEPARTURES = 8;

/** Lists `items`, or how they differ from `before`. What does not fit counts as untold, so the next call brings it. */
export function report(items: readonly Listed[], before: Told | undefined, byWindow: boolean): Report {
  const present = new Set(items.map(({ ref }) => ref));
  const gone = [...(before?.values() ?? [])].filter(({ ref }) => !present.has(ref));
  const told: Told = new Map(before?.entries().filter(([ref]) => present.has(ref)));
  const isUpdate = before !== undefined && (told.size > 0 || gone.length === 0);
  const entries = items.flatMap((item): Entry | [] => {
    const line = isUpdate ? update(item, told.get(item.ref)) : fullLine(item);
    return line ? { item, line } : [];
  });

  const lines = isUpdate ? departures(gone) : [];
  let room = MOST_CHARACTERS - lines.join("\n").length;
  for (const [index, { item, line }] of entries.entries()) {
    const startsWindow = byWindow && (index === 0 || entries[index - 1]?.item.window?.id !== item.window?.id);
    const added = startsWindow ? [`In ${windowText(item.window)}:`, line] : [line];
    room -= added.join("\n").length + 1;
    if (room < 0) {
      lines.push(`Cut here: ${entries.length - index} more follow. Call observe again for them, or give a region.`);
      break;
    }
    lines.push(...added);
    told.set(item.ref, item);
  }
  return { lines, told, isUpdate };
}

function placeOf(item: Listed): string {
  return pointText(centre(aimOf(item)));
}

function fullLine(item: Listed): string {
  return `${item.ref} ${itemDetails(item)} ${placeOf(item)}`;
}

function update(item: Listed, old: Listed | undefined): string | undefined {
  if (!old) return `+ ${fullLine(item)}`;
  if (itemDetails(old) !== itemDetails(item)) return `~ ${fullLine(item)}`;
  const [from, to] = [centre(aimOf(old)), centre(aimOf(item))];
  return Math.hypot(to.x - from.x, to.y - from.y) > 2 ? `~ ${item.ref} now at ${placeOf(item)}` : undefined;
}

function departures(gone: readonly Listed[]): string[] {
  if (gone.length > MOST_NAMED_DEPARTURES) return [`- ${ranges(gone.map(({ ref }) => Number(ref.slice(1))))}`];
  return gone.map((item) => `- ${item.ref} ${itemText(item, 40)}`);
}

function ranges(numbers: readonly number[]): string {
  const all = new Set(numbers);
  const sorted = numbers.toSorted((a, b) => a - b);
  const ends = sorted.filter((number) => !all.has(number + 1));
  return sorted
    .filter((number) => !all.has(number - 1))
    .map((start, index) => (start === ends[index] ? `e${start}` : `e${start}-e${ends[index]}`))
    .join(" ");
}
