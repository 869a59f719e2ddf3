import type { Arrangement } from "../../desktop/controls";
import type { Window } from "../../desktop/model";
import { only } from "./quoting";

/** The underscore keeps it out of title bars. */
const MARK = "_umbriel_mcp";

/** Commands that rebuild a workspace's tree as this arrangement. Undefined with empty cells, which sway closes up. */
export function tilingCommands({ layout, columns, rows, cells }: Arrangement): string[] | undefined {
  const windows = cells.filter((cell) => cell !== undefined);
  if (windows.length < (layout === "grid" ? columns * rows : cells.length)) return undefined;
  const [outer, inner] = layout === "grid" ? ["v", "h"] : ["h", "v"];
  const groups =
    layout === "grid"
      ? Array.from({ length: rows }, (_, row) => windows.slice(row * columns, (row + 1) * columns))
      : [windows.slice(0, 1), windows.slice(1)];
  const heads = groups.flatMap((group) => group.slice(0, 1));
  return [
    // Floating a window takes it out of the tree, and the old containers go with their last window.
    ...windows.map((window) => `${only(window)} fullscreen disable, floating enable`),
    ...heads.slice(0, 1).map((first) => `${only(first)} floating disable`),
    ...lineUp(heads, outer),
    ...groups.flatMap((group) => lineUp(group, inner)),
    `unmark ${MARK}`,
  ];
}

/** Splits the first window, which is tiled, and tiles each of the others after the one before. */
function lineUp([first, ...others]: Window[], direction: string): string[] {
  if (!first || others.length === 0) return [];
  const mark = `mark --add ${MARK}`;
  return [
    `${only(first)} split ${direction}, ${mark}`,
    ...others.map((window) => `${only(window)} floating disable, move container to mark ${MARK}, ${mark}`),
  ];
}
