import { sleep } from "../../base/deadline";
import type { Box } from "../../base/geometry";
import type { Queries } from "../../desktop/compositor";
import type { Window } from "../../desktop/model";
import { watchUntil } from "../../desktop/watch";
import type { SwayIpc } from "./ipc";
import { only } from "./quoting";
import { contentBox, type Located, locate, type Node } from "./tree";

/** How long sway itself waits for an application to redraw. */
const TRANSACTION_MS = 200;

/**
 * Sends a floating window to a box, and returns once the application has answered.
 *
 * sway reports the size it asked for, and then adopts whichever size the application draws: its minimum, or a late
 * answer to an earlier request. Only the border is reported as drawn, so a border one unit wider shows when earlier
 * requests are done with, and its return shows when ours is.
 *
 * An application that is at its minimum already draws nothing new, and would be reported at the size asked for. So a
 * window that is to shrink first grows by one unit, from which the application has to come back.
 */
export async function placeFloating(ipc: SwayIpc, queries: Queries, window: Window, wanted: Box): Promise<void> {
  const awaitNode = (holds: (node: Node) => boolean): Promise<{ held: boolean; state: Located }> =>
    watchUntil(queries, {
      read: () => locate(ipc, window),
      holds: ({ node }) => holds(node),
      timeoutMs: 2 * TRANSACTION_MS,
    });
  const { held, state: start } = await awaitNode(borderIsDrawn);
  const { border, current_border_width: usual } = start.node;
  const now = contentBox(start);
  const setBorder = (width: number): string => `${only(window)} border ${border} ${width}`;
  // sway takes a width for a border that the application draws, but only if they agreed on it by xdg-decoration.
  const hasWidth =
    held &&
    (border !== "csd" ||
      (await ipc.run(setBorder(usual)).then(
        () => true,
        () => false,
      )));
  const drawWith = async (width: number, box: Box | undefined): Promise<void> => {
    const commands = box ? [placeCommand(start, box)] : [];
    if (hasWidth) {
      // The box is worked out for the usual border.
      await ipc.run(...(width === usual ? [setBorder(width), ...commands] : [...commands, setBorder(width)]));
      await awaitNode((node) => node.current_border_width === width);
    } else if (box) {
      await ipc.run(...commands);
      // Only time can tell.
      if (wanted.width !== now.width || wanted.height !== now.height) await sleep(TRANSACTION_MS);
    }
  };
  const shrinks = wanted.width < now.width || wanted.height < now.height;
  await drawWith(usual + 1, shrinks ? { ...now, width: now.width + 1, height: now.height + 1 } : undefined);
  await drawWith(usual, wanted);
}

/** False while a window that has just opened or been floated has yet to be drawn so. */
function borderIsDrawn({ border, current_border_width: width, rect, deco_rect, window_rect }: Node): boolean {
  const framed = rect.height + deco_rect.height > window_rect.height;
  return (border !== "none" || width > 0) && framed === (border === "normal" || (border === "pixel" && width > 0));
}

/** sway sizes and moves the frame, which has borders and a title bar around the content. */
function placeCommand(located: Located, box: Box): string {
  const { rect, deco_rect: titleBar } = located.node;
  const content = contentBox(located);
  const width = box.width + rect.width - content.width;
  const height = box.height + rect.height + titleBar.height - content.height;
  const x = box.x + rect.x - content.x;
  const y = box.y + rect.y - titleBar.height - content.y;
  return `${only(located.node)} resize set ${width} px ${height} px, move absolute position ${x} px ${y} px`;
}
