import type { Box } from "../base/geometry";
import type { Output, Window, Workspace } from "./model";

/** A number is a `Workspace.index`; a string is a name. */
export interface WorkspaceTarget {
  workspace: number | string;
  output?: string;
}

export type Edge = "left" | "right" | "up" | "down";

/** The size that changes when this edge moves. */
export function sideOf(edge: Edge): "width" | "height" {
  return edge === "left" || edge === "right" ? "width" : "height";
}

/** Windows in cells, row by row; `undefined` leaves a cell empty. In `master` the first has the left half. */
export interface Arrangement {
  layout: "grid" | "master";
  columns: number;
  rows: number;
  cells: (Window | undefined)[];
}

/** A user's action text, parsed. Policy judges these fields, and `send` sends exactly what was judged. */
export interface Action {
  /** The action as it will be sent. */
  text: string;
  /** `safe` is for known actions only; whatever might start a program is `runs-program`. */
  effect: "safe" | "runs-program" | "closes-window" | "kills-window" | "quits-session" | "turns-off-output";
  /** For a close or kill: the window, or undefined when the text does not name exactly one. */
  windowId?: string;
  /** For `turns-off-output`: the output, or undefined for all of them. */
  output?: string;
  send(): Promise<void>;
}

export interface ActionHelp {
  group: string;
  usage: string;
  description: string;
}

/**
 * Each method sends its request once and proves nothing: callers confirm by reading state. A method touches the given
 * window or none, and throws a `Failure` that says so when this compositor, or this build of it, cannot do the job.
 */
export interface Controls {
  /** Runs a shell command in the compositor's own environment. */
  spawn(command: string): Promise<void>;
  focus(window: Window, warpPointer: boolean): Promise<void>;
  close(window: Window): Promise<void>;
  kill(window: Window): Promise<void>;
  setFloating(window: Window, floating: boolean): Promise<void>;
  setFullscreen(window: Window, fullscreen: boolean): Promise<void>;
  setPinned(window: Window, pinned: boolean): Promise<void>;
  /** Moves one edge outwards by `delta`, a fraction of the output's size. */
  resize(window: Window, edge: Edge, delta: number): Promise<void>;
  /** For a compositor that may be unable to `place`: fails if so, before the window is floated for nothing. */
  requirePlacing?(window: Window): Promise<void>;
  /** Puts a floating window's content at `box`, which lies on `output`. */
  place(window: Window, box: Box, output: Output): Promise<void>;
  swap(first: Window, second: Window): Promise<void>;
  switchWorkspace(target: WorkspaceTarget): Promise<void>;
  /** Focus follows the window. */
  moveToWorkspace(window: Window, target: WorkspaceTarget): Promise<void>;
  /** Sets the focused workspace's layout, and returns the name under which `Workspace.layout` will report it. */
  setLayout(mode: string): Promise<string>;
  /** Tiles a workspace's windows. Returns false, having changed nothing, when it cannot tile this arrangement. */
  tile(workspace: Workspace, arrangement: Arrangement): Promise<boolean>;
  overviewOpen(): Promise<boolean>;
  setOverview(open: boolean): Promise<void>;
  parseAction(text: string): Promise<Action>;
  listActions(): Promise<ActionHelp[]>;
}
