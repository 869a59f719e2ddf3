import { Failure } from "../../base/failure";
import { centre, pointText, sameBox } from "../../base/geometry";
import type { Result } from "../../base/reply";
import type { Edge } from "../controls";
import { type Window, windowText } from "../model";
import { confirm, type Scope, stillOpen } from "./confirm";

type Pair = [Window, Window];

/** The nearest tiled window that lies wholly to that side and faces this one. */
export function neighbour(all: readonly Window[], window: Window, direction: Edge): Window {
  const sideways = direction === "left" || direction === "right";
  const [along, length, across, breadth] = sideways
    ? (["x", "width", "y", "height"] as const)
    : (["y", "height", "x", "width"] as const);
  const sign = direction === "right" || direction === "down" ? 1 : -1;
  const from = centre(window.box);
  const gap = ({ box }: Window): number =>
    sign * (centre(box)[along] - from[along]) - (box[length] + window.box[length]) / 2;
  const offset = ({ box }: Window): number => Math.abs(centre(box)[across] - from[across]);
  const [nearest] = all
    .filter((other) => other.workspaceId === window.workspaceId && !other.floating && !other.minimized)
    .filter((other) => gap(other) >= -1 && offset(other) < (other.box[breadth] + window.box[breadth]) / 2)
    .sort((a, b) => Math.round(gap(a) / 4) - Math.round(gap(b) / 4) || offset(a) - offset(b));
  if (nearest) return nearest;
  throw new Failure(`Nothing was done: ${windowText(window)} has no tiled neighbour in the direction ${direction}.`);
}

/** Sizes and scrolling differ between layouts, so a swap shows as the two having changed sides. */
function exchanged([a, b]: Pair, [newA, newB]: Pair): boolean {
  if (a.workspaceId !== b.workspaceId) return newA.workspaceId === b.workspaceId && newB.workspaceId === a.workspaceId;
  const turn = (axis: "x" | "y"): number => (b.box[axis] - a.box[axis]) * (newB.box[axis] - newA.box[axis]);
  return turn("x") + turn("y") < 0;
}

export function swapWindows(scope: Scope, first: Window, second: Window): Promise<Result> {
  if (first.id === second.id) throw new Failure(`Nothing was done: both are ${windowText(first)}.`);
  const { compositor } = scope.desktop;
  const place = ({ box, workspaceId }: Window): string =>
    first.workspaceId === second.workspaceId ? pointText(box) : `${pointText(box)} of workspace id ${workspaceId}`;
  return confirm<Pair>(scope, {
    subject: `the pair of ${windowText(first)} and ${windowText(second)}`,
    before: [first, second],
    async read() {
      const all = await compositor.windows();
      return [stillOpen(all, first), stillOpen(all, second)];
    },
    holds: (now) => exchanged([first, second], now),
    act: () => compositor.swap(first, second),
    describe: (pair) => `at ${pair.map(place).join(" and ")}`,
    hint: sameBox(first.box, second.box)
      ? "They share one place, as tabs do, so a swap cannot be measured: take a screenshot before trying again."
      : "A fullscreen window or the layout may hold them. See list_windows.",
  });
}
