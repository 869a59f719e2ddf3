import * as v from "valibot";
import { Failure } from "../base/failure";
import { sideOf } from "../desktop/controls";
import { windowText } from "../desktop/model";
import { openGrid, planText, prepareGrid } from "../desktop/windows/agent-grid";
import { AGENTS } from "../desktop/windows/agent-plan";
import { arrangeWorkspace } from "../desktop/windows/arranging";
import { confirmWindow } from "../desktop/windows/confirm";
import { MOST_TRACKS } from "../desktop/windows/grid";
import { CORNERS, POSITIONS, placeText, placeWindow } from "../desktop/windows/placement";
import { neighbour, swapWindows } from "../desktop/windows/swapping";
import { selectWindow } from "../desktop/windows/targets";
import { snapshot } from "../desktop/windows/workspaces";
import { withLaunchApproval } from "./approval-launch";
import { coordinate, count, described, flag, integer, name } from "./schemas";
import { defineTool, type Tool } from "./tool";
import { scopeOf, targetWindow, windowTarget, workspaceTarget } from "./window-target";

const MOST_AGENTS = 64;
const MOST_CELLS = MOST_TRACKS ** 2;

const direction = v.picklist(["left", "right", "up", "down"]);
const track = v.optional(integer(1, MOST_TRACKS));
const optionalName = v.optional(name);
const agent = v.optional(v.picklist(AGENTS));
const gridEntries = {
  ...workspaceTarget,
  workspace: v.optional(workspaceTarget.workspace),
  columns: track,
  rows: track,
};

const resize = defineTool({
  name: "resize_window",
  description: "Move one edge of a window (default: focused) outwards by delta, a fraction of the output.",
  profile: "no-exec",
  effect: "control",
  input: {
    ...windowTarget,
    edge: direction,
    delta: v.pipe(
      v.number(),
      v.minValue(-0.9),
      v.maxValue(0.9),
      v.check((delta) => delta !== 0, "must not be 0"),
    ),
  },
  async run({ edge, delta, ...target }, call) {
    const { window, ...scope } = await targetWindow(call, target);
    if (window.fullscreen)
      throw new Failure(`Nothing was done: ${windowText(window)} is fullscreen. Use toggle_fullscreen.`);
    const side = sideOf(edge);
    return confirmWindow(scope, window, {
      holds: ({ box }) => (box[side] - window.box[side]) * delta > 0,
      act: () => scope.desktop.compositor.resize(window, edge, delta),
      describe: placeText,
      hint: "It may be at a limit of its size, or have no neighbour at that edge. place_window sets an exact box.",
    });
  },
});

const place = defineTool({
  name: "place_window",
  description:
    "Float a window at a position (corner: a quarter, edge: a half, unless sized) or at screen x, y. " +
    "pin shows it on all workspaces.",
  profile: "no-exec",
  effect: "control",
  input: {
    ...windowTarget,
    position: v.optional(v.picklist(POSITIONS)),
    x: v.optional(coordinate),
    y: v.optional(coordinate),
    width: v.optional(coordinate),
    height: v.optional(coordinate),
    margin: v.optional(count),
    output: optionalName,
    pin: flag,
  },
  check({ position, x, y, width, height, output, pin }) {
    if ((position ?? x ?? y ?? width ?? height ?? output ?? pin) === undefined) {
      throw new Failure("Give position, x and y, a size, output or pin. Nothing was done.");
    }
    if (position && (x ?? y) !== undefined) throw new Failure("Give position or x and y, not both. Nothing was done.");
  },
  async run({ window_id, match, ...placement }, call) {
    const { window, ...scope } = await targetWindow(call, { window_id, match });
    return placeWindow(scope, window, await scope.desktop.compositor.outputs(), placement);
  },
});

const swap = defineTool({
  name: "swap_windows",
  description: "Exchange a window (default: focused) with another, or with its neighbour in a direction.",
  profile: "no-exec",
  effect: "control",
  input: { ...windowTarget, other_id: optionalName, other_match: optionalName, direction: v.optional(direction) },
  check({ other_id, other_match, direction }) {
    if ([other_id, other_match, direction].filter(Boolean).length !== 1) {
      throw new Failure("Give one of other_id, other_match and direction. Nothing was done.");
    }
  },
  async run({ other_id, other_match, direction, ...target }, call) {
    const other = { window_id: other_id, match: other_match };
    const { window, windows, ...scope } = await targetWindow(call, target);
    const second = direction ? neighbour(windows, window, direction) : selectWindow(scope.desktop, windows, other);
    return swapWindows(scope, window, second);
  },
});

const arrange = defineTool({
  name: "arrange_windows",
  description: "Show a workspace (default: focused) and lay its tiled windows out as a grid or master and stack.",
  profile: "no-exec",
  effect: "control",
  input: {
    layout: v.optional(v.picklist(["grid", "master"])),
    ...gridEntries,
    order: v.optional(
      described(v.pipe(v.array(name), v.maxLength(MOST_CELLS)), 'Window ids or "empty", row by row; the rest follow'),
    ),
    promote: v.optional(described(name, "Id to put first")),
  },
  async run(request, call) {
    const scope = await scopeOf(call);
    return arrangeWorkspace(scope, await snapshot(scope.desktop), request);
  },
});

const placement = v.strictObject({
  agent,
  position: v.optional(v.picklist(CORNERS)),
  row: track,
  column: track,
  cwd: optionalName,
});

const agentGrid = defineTool({
  name: "agent_grid",
  description:
    "Open terminals running coding agents in a grid (default 2x2 on next_empty): " +
    "agent in every cell or count of them, or sparse placements. omp is Oh My Pi.",
  profile: "full",
  effect: "control",
  destructive: true,
  input: {
    agent,
    count: v.optional(integer(1, MOST_AGENTS)),
    placements: v.optional(v.pipe(v.array(placement), v.minLength(1), v.maxLength(MOST_AGENTS))),
    ...gridEntries,
    cwd: optionalName,
    dry_run: flag,
    focus_workspace: v.optional(v.boolean(), true),
  },
  async run({ dry_run, focus_workspace: stay, ...request }, call) {
    const grid = await prepareGrid(await call.desktop(), request);
    if (dry_run) return `Dry run, nothing was started: ${planText(grid)}`;
    return withLaunchApproval(call, planText(grid), async (approved) => {
      const scope = await scopeOf(approved);
      // The desktop may have changed while the user was deciding.
      return openGrid(scope, call.options.confirmLaunch ? await prepareGrid(scope.desktop, request) : grid, stay);
    });
  },
});

export const layoutTools: Tool[] = [resize, place, swap, arrange, agentGrid];
