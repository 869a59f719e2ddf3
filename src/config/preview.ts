import { structuredPatch } from "diff";

/** The changed lines alone, each run under its line number. */
export function changedLines(before: string, after: string): string {
  const { hunks } = structuredPatch("", "", visible(before), visible(after), "", "", { context: 0 });
  return hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines]).join("\n");
}

// An edit keeps the byte-order mark and the kind of line break, so neither is a change to show.
function visible(text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return plain === "" || plain.endsWith("\n") ? plain : `${plain}\n`;
}
