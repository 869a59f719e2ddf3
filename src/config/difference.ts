import { diffArrays } from "diff";

/** The changed lines alone, each run under its line number. */
export function changedLines(before: string, after: string): string {
  const { start, removed, added } = differingMiddle(linesOf(before), linesOf(after), (a, b) => a === b);
  let line = start + 1;
  return diffArrays(removed, added)
    .flatMap((run, at, runs) => {
      const heading = runs[at - 1]?.removed ? [] : [`@@ line ${line}`];
      if (!run.added) line += run.count;
      return run.added || run.removed ? [...heading, ...run.value.map((text) => (run.added ? "+" : "-") + text)] : [];
    })
    .join("\n");
}

/** What is left of two lists without the start and the end that they share. */
export function differingMiddle<Item>(
  old: Item[],
  current: Item[],
  equal: (a: Item | undefined, b: Item | undefined) => boolean,
): { start: number; removed: Item[]; added: Item[] } {
  const shorter = Math.min(old.length, current.length);
  let [start, end] = [0, 0];
  while (start < shorter && equal(old[start], current[start])) start++;
  while (start + end < shorter && equal(old.at(-1 - end), current.at(-1 - end))) end++;
  return { start, removed: old.slice(start, old.length - end), added: current.slice(start, current.length - end) };
}

// An edit keeps the byte-order mark and the kind of line break, so neither is a change to show.
function linesOf(text: string): string[] {
  const lines = text
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .split("\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}
