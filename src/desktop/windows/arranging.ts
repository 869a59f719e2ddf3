import { Failure } from "../../base/failure";
import { type Box, boxText, sameBox } from "../../base/geometry";
import { type Result, verdict } from "../../base/reply";
import type { Arrangement } from "../controls";
import type { Desktop } from "../desktop";
import { type Output, type Window, type Workspace, windowText } from "../model";
import { watchUntil } from "../watch";
import { type Scope, stillOpen } from "./confirm";
import { cellBox, fillsCell, fullShape, gridShape, requireCapacity, requireRoom, type Shape, shapeText } from "./grid";
import { DEFAULT_MARGIN, floatAt, inset, stateText } from "./placement";
import { selectWindow } from "./targets";
import {
  destinationText,
  enter,
  type Snapshot,
  selectWorkspace,
  type WorkspaceChoice,
  workspaceText,
} from "./workspaces";

export interface ArrangeRequest extends WorkspaceChoice, Partial<Shape> {
  layout?: Arrangement["layout"];
  /** Window ids or `empty`. */
  order?: string[];
  promote?: string;
}

export interface Arranged {
  held: boolean;
  /** How it was done, as in "2x2 grid, tiled, on workspace 3". */
  summary: string;
  /** The arrangement that was made, which is not the one asked for if that had to be closed up. */
  plan: Arrangement;
  cells: { before: Window; now: Window; fault?: string }[];
}

/** Windows that we floated into cells. They stand in for tiled ones for as long as they stay there. */
const createFloated = (): Map<string, Box> => new Map();

/** The windows that a workspace's layout holds, in reading order. */
export function laidOut(desktop: Desktop, windows: readonly Window[], workspace: Workspace | undefined): Window[] {
  const floated = desktop.once(createFloated);
  const open = new Set(windows.map(({ id }) => id));
  for (const id of floated.keys()) if (!open.has(id)) floated.delete(id);
  const inCell = ({ id, box }: Window): boolean => {
    const cell = floated.get(id);
    return cell !== undefined && fillsCell(box, cell);
  };
  return windows
    .filter((window) => workspace && window.workspaceId === workspace.id && !window.minimized)
    .filter((window) => !window.floating || inCell(window))
    .sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
}

/** Tiles the focused workspace, or floats its windows into the same cells where it cannot, and checks each one. */
async function arrange(scope: Scope, workspace: Workspace, output: Output, plan: Arrangement): Promise<Arranged> {
  const { desktop, signal } = scope;
  const { compositor } = desktop;
  const members = plan.cells.flatMap((window, index) =>
    window ? [{ before: window, cell: cellBox(plan, output.usable, index) }] : [],
  );
  signal.throwIfAborted();
  const tiled = await compositor.tile(workspace, plan);
  const floated = desktop.once(createFloated);
  const floatAll = async (): Promise<void> => {
    for (const { before, cell } of members) {
      await floatAt(scope, stillOpen(await compositor.windows(), before), inset(cell, DEFAULT_MARGIN), output);
      floated.set(before.id, cell);
    }
  };
  const faultOf = (now: Window, cell: Box): string | undefined => {
    if (now.workspaceId !== workspace.id) return "is on another workspace";
    if (now.fullscreen || now.floating === tiled) return `is ${stateText(now)}`;
    return fillsCell(now.box, cell) ? undefined : `should fill ${boxText(cell)}`;
  };
  const { held, state: cells } = await watchUntil(compositor, {
    async read() {
      const all = await compositor.windows();
      return members.map(({ before, cell }) => {
        const now = stillOpen(all, before);
        return { before, now, fault: faultOf(now, cell) };
      });
    },
    holds: (measured) => measured.every(({ fault }) => !fault),
    act: tiled ? undefined : floatAll,
    signal,
  });
  const layout = plan.layout === "grid" ? shapeText(plan) : "master layout";
  const manner = tiled ? "tiled" : `floating because ${compositor.name} cannot tile it`;
  return { held, plan, cells, summary: `${layout} on ${workspaceText(workspace)}, ${manner}` };
}

/** Like `arrange`, but where a cell can be left empty neither by tiling nor by floating, it tiles a full grid. */
export async function arrangeOrCloseUp(
  scope: Scope,
  workspace: Workspace,
  output: Output,
  plan: Arrangement,
): Promise<Arranged> {
  try {
    return await arrange(scope, workspace, output, plan);
  } catch (error) {
    const cells = plan.cells.filter(Boolean);
    if (!(error instanceof Failure) || cells.length === plan.cells.length) throw error;
    const arranged = await arrange(scope, workspace, output, {
      ...plan,
      ...fullShape(cells.length, output.usable),
      cells,
    });
    const instead = `instead of a ${shapeText(plan)} with empty cells (${error.message})`;
    return { ...arranged, summary: `${arranged.summary}, ${instead}` };
  }
}

export const MISFIT_HINT = "An application may refuse so small a size: try fewer cells.";

export async function arrangeWorkspace(scope: Scope, state: Snapshot, request: ArrangeRequest): Promise<Result> {
  const destination = selectWorkspace(state, request);
  const cells = orderedCells(scope.desktop, state.windows, destination.existing, request);
  if (!cells.some(Boolean)) {
    throw new Failure(
      `Nothing was done: ${destinationText(destination)} has no tiled window. order takes floating ones.`,
    );
  }
  const plan = planFor(cells, destination.output.usable, request);
  const workspace = await enter(scope, state.workspaces, destination);
  const shapeIsOurs = !request.columns && !request.rows && cells.every(Boolean);
  const layOut = shapeIsOurs ? arrangeOrCloseUp : arrange;
  const { held, summary, cells: measured } = await layOut(scope, workspace, destination.output, plan);
  const moved = measured.some(({ before, now }) => !sameBox(before.box, now.box) || before.floating !== now.floating);
  const lines = measured.map(
    ({ before, now, fault }) =>
      `${windowText(now)} was ${boxText(before.box)}; now ${boxText(now.box)}${fault ? `, but ${fault}` : ""}`,
  );
  const status = held ? (moved ? "confirmed" : "unchanged") : "not_confirmed";
  return verdict(status, [`${summary}.`, ...lines, ...(held ? [] : [MISFIT_HINT])].join("\n"));
}

/** Those in `order`, then the rest as they lie, with the promoted one first. */
function orderedCells(
  desktop: Desktop,
  windows: Window[],
  workspace: Workspace | undefined,
  { order = [], promote }: ArrangeRequest,
): Arrangement["cells"] {
  const member = (id: string): Window => {
    const window = selectWindow(desktop, windows, { window_id: id });
    if (workspace && window.workspaceId === workspace.id) return window;
    throw new Failure(`Nothing was done: ${windowText(window)} is on another workspace. Move it first.`);
  };
  const listed = order.map((id) => (id === "empty" ? undefined : member(id)));
  const repeated = listed.find((window, index) => window && listed.indexOf(window) < index);
  if (repeated) throw new Failure(`Nothing was done: order names ${windowText(repeated)} twice.`);
  const cells = [...listed, ...laidOut(desktop, windows, workspace).filter((window) => !listed.includes(window))];
  if (promote === undefined) return cells;
  const promoted = member(promote);
  return [promoted, ...cells.filter((window) => window !== promoted)];
}

function planFor(cells: Arrangement["cells"], area: Box, request: ArrangeRequest): Arrangement {
  const { layout = "grid" } = request;
  if (layout === "master" && (request.columns ?? request.rows)) {
    throw new Failure("Nothing was done: columns and rows belong to the grid layout.");
  }
  const shape =
    layout === "grid"
      ? gridShape(cells.length, area, request)
      : { columns: Math.min(cells.length, 2), rows: Math.max(cells.length - 1, 1) };
  requireCapacity(shape, cells.length, `the ${cells.length} needed`);
  requireRoom(shape, area);
  const length = layout === "grid" ? shape.columns * shape.rows : cells.length;
  return { layout, ...shape, cells: Array.from({ length }, (_, index) => cells[index]) };
}
